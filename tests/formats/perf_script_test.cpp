#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "formats/reading.h"

namespace telltale::testing {
namespace {

/// A line as perf's builtin-script.c pads it.
std::string sample_line(std::string_view program, double time, uint64_t period,
                        std::string_view event, std::string_view site = "main+0x10 (/bin/app)",
                        uint64_t address = 0x401000) {
  return fmt::format("{:>16} {:5} [001] {:12.6f}: {:10} {:>14}:  {:16x} {}\n", program, 77, time,
                     period, event, address, site);
}

auto facts_of(const Recording& run) {
  std::vector<std::tuple<double, double, uint32_t, uint32_t, uint32_t, int32_t>> facts;
  for (const Sample& s : run.log().samples)
    facts.emplace_back(s.time_s, s.weight, s.channel, s.frame, s.thread, s.cpu);
  return std::tuple(facts, channel_names(run), run.log().sites.size(), run.log().threads.size());
}

RC_GTEST_PROP(PerfScript, AProgramMayBeCalledAnything, ()) {
  const auto piece = rc::gen::element<std::string>(" ", "1", "2.5:", "1.000000:", ":", "[3]",
                                                   "cs:", "#", "a", "/", ",", "K", "(", "-1");
  std::string name;
  for (const std::string& each : *rc::gen::container<std::vector<std::string>>(piece)) name += each;
  name = name.substr(0, 15);
  RC_PRE(!name.empty() && !name.starts_with(' ') && !name.ends_with(' '));
  const auto read_as = [](std::string_view program) {
    return run_of(sample_line(program, 5.25, 100, "cycles") +
                  sample_line(program, 5.5, 7, "branches"));
  };
  const Recording run = read_as(name);
  RC_ASSERT(facts_of(run) == facts_of(read_as("plain")));
  RC_ASSERT(run.log().threads.at(0).program == name);
}

TEST(PerfScript, ProbesLeaveOnlyMarkers) {
  const std::string probe =
      "  other  9 [000]  {}: probe_app:main: (18834)\n\t  18834 main (/bin/other)\n\n";
  const std::string first = sample_line("app", 10.5, 100, "cycles");
  const std::string second = sample_line("app", 11.25, 7, "branches");
  const Recording probed = run_of(fmt::format(fmt::runtime(probe), "9.500000") + first + second +
                                  fmt::format(fmt::runtime(probe), "12.500000"));
  EXPECT_EQ(facts_of(probed), facts_of(run_of(first + second)));
  EXPECT_EQ(probed.duration_s(), 0.75);
  ASSERT_EQ(probed.log().markers.size(), 2);
  EXPECT_EQ(probed.log().markers[0].time_s, -1);
  EXPECT_THAT(refusal_of(fmt::format(fmt::runtime(probe), "9.500000")), HasSubstr("only probes"));
}

TEST(PerfScript, SortsSamplesAndMergesSpellings) {
  const Recording run =
      run_of(sample_line("a", 2.5, 1, "cpu-cycles") + sample_line("a", 2, 20, "cpu_core/cycles/P"));
  EXPECT_EQ(total(run, "cycles"), 21);
  EXPECT_EQ(run.log().samples.at(0).weight, 20);
  EXPECT_EQ(run.log().samples.at(1).time_s, 0.5);
  EXPECT_EQ(run.log().frames.size(), 1);
}

TEST(PerfScript, KernelModeComesFromAddressOrModule) {
  const auto in_kernel = [](uint64_t address, std::string_view site) {
    return chain_of(run_of(sample_line("kworker", 1, 1, "cycles", site, address)), 0)
        .at(0)
        .in_kernel;
  };
  EXPECT_TRUE(in_kernel(0xffffffff81000000, "[unknown] ([unknown])"));
  EXPECT_TRUE(in_kernel(0xc0201000, "f ([kernel.kallsyms])"));
  EXPECT_TRUE(in_kernel(0x1000, "f (/lib/modules/6.1/ext4.ko.xz)"));
  EXPECT_FALSE(in_kernel(0xf7001000, "vmlinux (/tmp/app (deleted))"));
  EXPECT_FALSE(in_kernel(0x1000, "[kernel.kallsyms] (/bin/app)"));
}

TEST(PerfScript, ReadsChainsWithSourceLines) {
  const Recording run = run_of(
      "app 7 1.000000:  5 cycles: \n\t  401a (anonymous namespace)::f(int)+0x1a (inlined)\n  "
      "f.cc:12\n"
      "\t  4020 main+0x20 (/bin/my app (deleted))\n  ??:0\n\n");
  const std::vector<Site> chain = chain_of(run, 0);
  ASSERT_EQ(chain.size(), 2);
  EXPECT_EQ(std::tie(chain[0].symbol, chain[0].inlined, chain[0].file, chain[0].line),
            std::make_tuple("(anonymous namespace)::f(int)", true, "f.cc", 12));
  EXPECT_EQ(std::tie(chain[1].module, chain[1].file), std::make_tuple("/bin/my app (deleted)", ""));
}

TEST(PerfScript, APayloadIsNotAnAddress) {
  const Reading reading = read_text(
      "  a  7 [000] 1.000000: sched:sched_switch: 12 prev=b 8 2.000000: x: [120] ==> (c)\n"
      "  a  7 [000] 1.500000: PERF_RECORD_LOST lost 5\n"
      "  a  7 [000] 2.000000: sched:sched_switch: prev=a ffffffff81000010 __schedule+0x10 "
      "([kernel.kallsyms])\n");
  const Recording run = only_run(reading);
  EXPECT_EQ(total(run, "sched:sched_switch"), 2);
  EXPECT_EQ(channel(run, "sched:sched_switch").unit, "samples");
  EXPECT_THAT(chain_of(run, 0), IsEmpty());
  EXPECT_EQ(chain_of(run, 1).at(0).symbol, "__schedule");
  EXPECT_THAT(text_of(reading.warnings), HasSubstr("lost"));
}

TEST(PerfScript, ACutLineIsReportedAndNotUsed) {
  const std::string first = sample_line("a", 1, 100, "cycles");
  const std::string second = sample_line("a", 2, 23456, "cycles:u");
  for (size_t size = 1; size + 1 < second.size(); ++size) {
    const Recording run = run_of(first + second.substr(0, size));
    EXPECT_EQ(run.log().samples.size(), 1);
    EXPECT_THAT(run.columns().cut_short, HasSubstr("f:2: "));
  }
}

TEST(PerfScript, RefusesAnEndlessChain) {
  std::string text = "app 7 1.000000:  5 cycles: \n";
  for (int i = 0; i < 9000; ++i) text += "\t  4020 main (/bin/app)\n";
  EXPECT_THAT(refusal_of(text), HasSubstr("deeper than 8192"));
}

/// Runs the installed perf on a short loop of its own, with all that perf stores inside `scratch`.
bool run_perf(const Scratch& scratch, std::string_view arguments) {
  const std::string command =
      fmt::format("cd '{}' && HOME=. perf {} 2>/dev/null", scratch.path(""), arguments);
  return std::system(command.c_str()) == 0;
}
constexpr std::string_view kLoop = "sh -c 'i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done'";

TEST(PerfData, AgreesWithEveryChoiceOfFields) {
  const Scratch scratch;
  if (!run_perf(scratch,
                fmt::format("record -B -N -g -e cpu-clock:u -c 500000 -o data -- {}", kLoop))) {
    GTEST_SKIP() << "perf cannot record here";
  }
  const Reading reading = read_recordings(scratch.path("data"));
  EXPECT_EQ(reading.format, "perf-data");
  const size_t samples = only_run(reading).log().samples.size();
  EXPECT_EQ(total(only_run(reading), "cpu-clock:u"), 500000.0 * samples);

  for (const char* fields :
       {"--header", "-G", "-F +pid,+misc", "-F comm,tid,event,ip,sym,dso", "-G -F ip,sym",
        "-F time,period,event", "-G -F comm,period,event,ip", "-G -F tid,time,ip,sym"}) {
    ASSERT_TRUE(run_perf(scratch, fmt::format("script -i data {} > text", fields)));
    EXPECT_EQ(only_run(read_recordings(scratch.path("text"))).log().samples.size(), samples)
        << fields;
  }
  std::filesystem::resize_file(scratch.path("data"), 600);
  EXPECT_THAT(refusal_of_path(scratch.path("data")), HasSubstr("cut short"));
}

TEST(PerfData, ReadsStoredCounts) {
  const Scratch scratch;
  if (!run_perf(scratch, "stat record -e page-faults:u -o data -- true"))
    GTEST_SKIP() << "perf cannot count here";
  EXPECT_GT(total(only_run(read_recordings(scratch.path("data"))), "page-faults:u"), 0);
}

TEST(PerfData, SaysWhenPerfIsAbsentOrFails) {
  const Scratch scratch;
  const std::string data =
      scratch.write("data", std::string("PERFILE2\x10") + std::string(200, '\0'));
  const char* old_path = std::getenv("PATH");
  const std::string saved = old_path != nullptr ? old_path : "";
  setenv("PATH", scratch.path("").c_str(), 1);
  EXPECT_THAT(refusal_of_path(data), HasSubstr("needs the perf command"));
  std::filesystem::permissions(scratch.write("perf", "#!/bin/sh\necho too new >&2; exit 1\n"),
                               std::filesystem::perms::owner_all);
  EXPECT_THAT(refusal_of_path(data), HasSubstr("perf cannot read the file: too new"));
  setenv("PATH", saved.c_str(), 1);
}

}  // namespace
}  // namespace telltale::testing
