#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "formats/reading.h"

namespace telltale::testing {
namespace {

enum Layout { kHuman, kComma, kSemicolon, kSpace, kColon, kBars, kJson, kLayoutCount };

struct Locale {
  char decimal_mark;
  std::string_view group_mark;
};
constexpr Locale kLocales[] = {{'.', ""}, {'.', ","}, {',', "."}, {',', "\u202f"}, {'.', "\u2019"}};

const std::vector<std::vector<std::string>> kPlaces = {{""},
                                                       {"CPU0", "CPU1", "CPU12"},
                                                       {"S0-D0-C0", "S1-D0-C17"},
                                                       {"S0-D0-L3-ID0"},
                                                       {"N0", "N1"},
                                                       {"a-1,b 7-26412", "say \"x\"-9", "12-13"}};
const std::vector<std::pair<std::string, std::string>> kEvents = {
    {"cpu-cycles:u", "cycles:u"},
    {"cpu/event=0x2e,umask=0x41/", "cpu/event=0x2e,umask=0x41/"},
    {"sched:sched_switch", "sched:sched_switch"}};

/// Writes intervals of counts as the `fprintf` calls in perf's stat-display.c do.
struct Printer {
  Layout layout;
  Locale locale;
  size_t places;
  bool has_cgroup;

  std::string decimal(std::string text) const {
    std::ranges::replace(text, '.', locale.decimal_mark);
    return text;
  }

  std::string grouped(uint64_t count) const {
    std::string text = std::to_string(count);
    for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, locale.group_mark);
    return text;
  }

  std::string line(double time, const std::string& place, const std::string& event,
                   uint64_t count) const {
    const bool has_size = place.starts_with('S') || place.starts_with('N');
    if (layout == kHuman) {
      return fmt::format("{:16.9f} {:>16} {} {:>18}      {:32} {}  ({}%)\n", time, place,
                         has_size ? "   2" : "", grouped(count), event, has_cgroup ? "web" : "",
                         decimal("49.50"));
    }
    if (layout == kJson) {
      const std::string where =
          place.empty() ? ""
          : place.starts_with("CPU")
              ? R"("cpu" : ")" + place.substr(3) + "\", "
              : (has_size ? R"("core" : ")" : R"("thread" : ")") + place + "\", ";
      return fmt::format(
          R"({{"interval" : {:.9f}, {}"counter-value" : "{}{}", "unit" : "", "event" : "{}", )"
          R"({}"event-runtime" : 495, "pcnt-running" : {}}})"
          "\n",
          time, where, count, decimal(".000000"), event, has_cgroup ? R"("cgroup" : "web", )" : "",
          decimal("49.50"));
    }
    std::vector<std::string> fields = {fmt::format("{:16.9f}", time)};
    if (!place.empty()) fields.push_back(place);
    if (has_size) fields.emplace_back("2");
    fields.insert(fields.end(), {std::to_string(count), "", event});
    if (has_cgroup && layout != kColon) fields.emplace_back("web");
    fields.insert(fields.end(), {"495", decimal("49.50"), "2", "M/sec"});
    constexpr const char* kSeparators[] = {"", ",", ";", " ", ":", "||"};
    return fmt::format("{}\n", fmt::join(fields, kSeparators[layout]));
  }
};

struct Printed {
  std::string text = "# started on Mon Jan  1 00:00:00 2024\n\n";
  std::vector<std::vector<double>> sums{kEvents.size()};  ///< By event, then interval.
};

Printed arbitrary_intervals() {
  const auto below = [](size_t limit) {
    return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, limit));
  };
  const Printer printer{static_cast<Layout>(below(kLayoutCount)),
                        kLocales[below(std::size(kLocales))], below(kPlaces.size()), below(2) == 0};
  Printed printed;
  for (size_t row = 1, rows = 2 + below(3); row <= rows; ++row) {
    for (size_t event = 0; event < kEvents.size(); ++event) {
      double& sum = printed.sums[event].emplace_back();
      for (const std::string& place : kPlaces[printer.places]) {
        const uint64_t count = below(uint64_t{2} << below(48));
        sum += count;
        printed.text += printer.line(row * 0.25, place, kEvents[event].first, count);
      }
    }
  }
  return printed;
}

RC_GTEST_PROP(PerfStat, ReadsBackEveryLayoutAndLocale, ()) {
  const Printed printed = arbitrary_intervals();
  RC_LOG() << printed.text;
  const Reading reading = read_text(printed.text);
  RC_ASSERT(reading.runs.size() == 1U && reading.skipped.empty());
  for (size_t event = 0; event < kEvents.size(); ++event) {
    RC_ASSERT(values(reading.runs[0], kEvents[event].second) == printed.sums[event]);
    RC_ASSERT(channel(reading.runs[0], kEvents[event].second).running_percent == 49.5);
  }
}

RC_GTEST_PROP(PerfStat, ACutLineIsReportedAndGivesNoWrongCount, ()) {
  const Printed printed = arbitrary_intervals();
  const size_t second_row = printed.text.rfind('\n', printed.text.find("0.500000000")) + 1;
  const std::string text = printed.text.substr(
      0, *rc::gen::resize(100, rc::gen::inRange(second_row, printed.text.size())));
  RC_PRE(text.back() != '\n' && printed.text[text.size()] != '\n');
  RC_LOG() << text;
  const Recording run = run_of(text);
  RC_ASSERT(!run.columns().cut_short.empty());
  for (size_t event = 0; event < kEvents.size(); ++event) {
    const std::vector<double> found = values(run, kEvents[event].second);
    for (size_t row = 0; row < found.size(); ++row) {
      RC_ASSERT(is_missing(found[row]) || found[row] == printed.sums[event][row]);
    }
  }
}

constexpr std::string_view kBlock = R"(
 Performance counter stats for 'ls':

          1,001.50 msec task-clock                #    0.996 CPUs utilized
         7,654,321      cycles:u                  #    3.334 GHz
         1,234,567      instructions              #    0.16  insn per cycle
                                                  #    0.27  stalled cycles per insn  (66.50%)

       1.250000000 seconds time elapsed

       0.900000000 seconds user
)";

TEST(PerfStat, ABlockIsOneRow) {
  const Reading reading =
      read_text("starting 2 workers\n" + std::string(kBlock) + "   40   cycles\n");
  const Recording run = only_run(reading);
  EXPECT_EQ(reading.format, "perf-stat");
  EXPECT_THAT(channel_names(run), ElementsAre("task-clock", "cycles:u", "instructions"));
  EXPECT_EQ(total(run, "task-clock"), 1001.5);
  EXPECT_EQ(channel(run, "task-clock").unit, "ms");
  EXPECT_EQ(channel(run, "instructions").running_percent, 66.5);
  EXPECT_THAT(copy_of(run.end_s()), ElementsAre(1.25));
  EXPECT_EQ(reading.skipped.at(0).count, 2);
}

TEST(PerfStat, ABlockCutAnywhereBeforeItsElapsedTimeIsNeverWhole) {
  const Recording whole = run_of(kBlock);
  for (size_t size = 0; size < kBlock.find("elapsed"); ++size) {
    try {
      const Recording run = run_of(kBlock.substr(0, size));
      EXPECT_NE(run.columns().cut_short, "") << size;
      for (const std::string& name : channel_names(run))
        EXPECT_EQ(total(run, name), total(whole, name));
    } catch (const Error& error) {
      EXPECT_LT(size, kBlock.find("cycles")) << error.what();
    }
  }
}

TEST(PerfStat, ALostLineEndIsNoCut) {
  EXPECT_EQ(run_of(kBlock.substr(0, kBlock.size() - 1)).columns().cut_short, "");
  const Recording run = run_of("5,,cycles,9,100.00,,\n7,,branches,9,100.00,1.2,M/sec");
  EXPECT_EQ(run.columns().cut_short, "");
  EXPECT_EQ(total(run, "branches"), 7);
}

TEST(PerfStat, FindsCountsAfterALongLog) {
  std::string log;
  for (int i = 0; i < 10000; ++i) log += "12:00 still working, 5\n";
  EXPECT_EQ(total(run_of(log + std::string(kBlock)), "cycles:u"), 7654321);
}

TEST(PerfStat, AnIdleTaskIsZeroButAStarvedCounterIsMissing) {
  const Recording run = run_of(
      "1.000000000,<not counted>,,cycles,0,100.00,,\n1.000000000,<not "
      "counted>,,branches,0,100.00,,\n"
      "2.000000000,50,,cycles,10,50.00,,\n2.000000000,<not counted>,,branches,0,100.00,,\n"
      "3.000000000,<not counted>,,cycles,0,0.00,,\n");
  EXPECT_THAT(values(run, "cycles"), ElementsAre(0, 50, IsNan()));
  EXPECT_THAT(values(run, "branches"), ElementsAre(IsNan(), IsNan(), IsNan()));
  EXPECT_EQ(channel(run, "branches").why_missing, "not counted");
}

TEST(PerfStat, HybridCountsAddUpOnlyForAWholeSystem) {
  const auto cycles = [](std::string_view text) { return total(run_of(text), "cycles"); };
  // 900 cycles in 3/4 of the run and 100 in the rest, each scaled to the whole.
  EXPECT_EQ(cycles("1200,,cpu_core/cycles/,750,75.00,,\n400,,cpu_atom/cycles/,250,25.00,,\n"),
            1000);
  EXPECT_EQ(cycles("1200,,cpu_core/cycles/,800,100.00,,\n400,,cpu_atom/cycles/,800,100.00,,\n"),
            1600);
  EXPECT_EQ(cycles("1200,,cpu_core/cycles/,300,25.00,,\n400,,cpu_atom/cycles/,200,25.00,,\n"),
            1600);
  EXPECT_EQ(cycles("1200,,cpu_core/cycles/,200,25.00,,\n400,,cpu_atom/cycles/,200,25.00,,\n"
                   "0.01,msec,cpu-clock,1600,100.00,,\n"),
            1600);
  EXPECT_EQ(
      cycles(
          " Performance counter stats for 'system wide':\n"
          "   1,200      cpu_core/cycles/   (25.00%)\n     400      cycles [cpu_atom]   (25.00%)\n"
          "   1.0 seconds time elapsed\n"),
      1600);
}

TEST(PerfStat, SplitsAppendedRuns) {
  const std::string untimed = "5,,cycles,9,100.00,,\n6,,branches,9,100.00,,\n";
  const Reading twice = read_text(untimed + untimed);
  ASSERT_EQ(twice.runs.size(), 2);
  EXPECT_TRUE(twice.runs[1].run().ends_with("/f#2"));
  const std::string timed = "1.000000000,5,,cycles,9,100.00,,\n2.000000000,6,,cycles,9,100.00,,\n";
  EXPECT_EQ(read_text(timed + timed).runs.size(), 2);
  EXPECT_EQ(read_text(timed + "# started on Monday\n" + untimed).runs.size(), 2);
}

TEST(PerfStat, CountsNothingTwice) {
  EXPECT_EQ(
      total(run_of("5,,cycles,9,50.00,,\n1,,cs,9,50.00,,\n6,,cpu-cycles,9,50.00,,\n"), "cycles"),
      5);
  const std::string timed = "1.000000000,5,,cycles,9,100.00,,\n1.250000000,6,,cycles,9,100.00,,\n";
  for (const std::string_view summary :
       {{"11,,cycles,18,100.00,,\n"}, {"   summary,11,,cycles,18,100.00,,\n"}, kBlock}) {
    EXPECT_EQ(total(run_of(timed + std::string(summary)), "cycles"), 11);
  }
}

TEST(PerfStat, ReadsOldVersions) {
  const Recording human = run_of(
      " Performance counter stats for 'ls':\n\n          1.234567      task-clock (msec)   #  0.9 "
      "CPUs utilized\n"
      "           456,789 cycles      #  1.0 GHz   [80.00%]\n\n       0.002 seconds time "
      "elapsed\n");
  EXPECT_EQ(total(human, "task-clock"), 1.234567);
  EXPECT_EQ(channel(human, "cycles").running_percent, 80);
  EXPECT_EQ(total(run_of("0.512345,,task-clock\n123,,cycles\n"), "task-clock"), 0.512345);
}

TEST(PerfStat, ProbesAreNoChannels) {
  EXPECT_THAT(channel_names(run_of("5,,cycles,9,100.00,,\n1,,probe_x:main,9,100.00,,\n")),
              ElementsAre("cycles"));
}

TEST(PerfStat, RefusesMetricsWithoutCounts) {
  EXPECT_THAT(
      refusal_of(
          " Performance counter stats for 'ls':\n\n   GHz   insn per cycle\n   3.1    0.52\n\n"
          "   0.1 seconds time elapsed\n"),
      HasSubstr("no counts"));
}

TEST(Simpleperf, ReadsThreadsAndCommas) {
  const Recording threads = run_of(
      "Performance counter statistics:\n\n# thread_name  pid  tid   count  event_name  # count / "
      "runtime\n"
      "  Render Thread  7  8   1,000  cpu-cycles  # 1 GHz\n  main  7  7   234  cpu-cycles  # 1 "
      "GHz\n\n"
      "Total test time: 2.5 seconds.\n");
  EXPECT_EQ(total(threads, "cycles"), 1234);
  const Recording commas = run_of(
      "Performance counter "
      "statistics,\n1234,cpu-cycles,1.5,GHz,(50%),\n2.500000(ms),task-clock,0.1,cpus used,\n"
      "Total test time,2.500000,seconds,\n");
  EXPECT_EQ(channel(commas, "cycles").running_percent, 50);
  EXPECT_EQ(total(commas, "task-clock"), 2.5);
  EXPECT_EQ(commas.duration_s(), 2.5);
}

}  // namespace
}  // namespace telltale::testing
