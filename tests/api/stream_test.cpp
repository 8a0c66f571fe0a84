#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <map>
#include <random>

#include "api/as_scan.h"
#include "support/simulated.h"

namespace telltale::testing {
namespace {

const std::vector<std::string> kChannels{"instructions", "cache-misses", "branch-misses"};

struct DrawnRun {
  std::vector<double> end_s;
  std::vector<std::vector<double>> rows;
};

/// Runs like those that the models learnt from, but finer, coarser, ragged, or with gaps and holes.
DrawnRun draw_run(std::mt19937& random) {
  const auto one_of = [&](std::vector<double> values) { return values[random() % values.size()]; };
  const auto share = [&] { return random() / double(std::mt19937::max()); };
  const double row_us =
      one_of({100'000, 100'000, 100'000, 10'000, 33'000, 70'000, 130'000, 300'000});
  const double jitter = one_of({0, 0.01, 0.3});
  const double missing = one_of({0, 0, 0, 0.05, 0.6, 1});
  const double holes = one_of({0, 0, 0, 0.03});
  const double bursts = one_of({0, 0, 0.03, 0.2});
  const size_t rows =
      2 * (1 + random() % 90);  // An even number, so that the median gap is one gap.

  DrawnRun run;
  std::vector<double> lengths_us;
  int burst = 0;
  for (size_t row = 0; row < rows; ++row) {
    lengths_us.push_back(std::round(row_us * (1 + jitter * (share() - 0.5))) *
                         (share() < holes ? 40 : 1));
    if (share() < bursts) burst = burst != 0 ? 0 : 1 + random() % 2;
    const auto around = [&](double rate) { return std::round(rate * row_us * (8 + 4 * share())); };
    run.rows.push_back({around(1), share() < missing ? kMissing : around(burst == 1 ? 0.05 : 0.001),
                        around(burst == 2 ? 0.2 : 0.01)});
  }
  // A table does not say when its first row began, and is read as if that row were typical.
  std::vector<double> gaps(lengths_us.begin() + 1, lengths_us.end());
  std::ranges::sort(gaps);
  lengths_us[0] = gaps[gaps.size() / 2];
  double now_us = 0;
  for (const double length_us : lengths_us) run.end_s.push_back((now_us += length_us) / 1e6);
  return run;
}

class StreamAndScan : public Shell {
 protected:
  /// Returns how often each verdict was given.
  std::map<Verdict, int> compare(const std::string& model_path, bool has_times = true) {
    std::mt19937 random(7);
    std::vector<DrawnRun> runs(80);
    std::string table =
        fmt::format("run,{}instructions,cache-misses,branch-misses\n", has_times ? "time," : "");
    for (size_t i = 0; i < runs.size(); ++i) {
      runs[i] = draw_run(random);
      for (size_t row = 0; row < runs[i].rows.size(); ++row) {
        table += fmt::format("r{}", i) + (has_times ? fmt::format(",{}", runs[i].end_s[row]) : "");
        for (const double value : runs[i].rows[row])
          table += std::isnan(value) ? "," : fmt::format(",{}", value);
        table += '\n';
      }
    }
    scratch.write("drawn.csv", table);
    const std::string scan = "telltale scan --json drawn.csv -m '" + model_path + "'";
    const auto findings = sh(scan).lines();
    std::map<std::string, std::vector<nlohmann::json>> windows;
    for (auto& line : sh(scan + " --windows").lines()) windows[line["run"]].push_back(line);

    const Model model = Model::load(model_path);
    std::map<Verdict, int> verdicts;
    for (size_t i = 0; i < runs.size(); ++i) {
      SCOPED_TRACE(fmt::format("{}, run r{}", model_path, i));
      ++verdicts[follow(model, runs[i], has_times, findings.at(i), windows[fmt::format("r{}", i)])];
    }
    return verdicts;
  }

  std::string train(const std::string& flags, const std::string& filter = "cat") {
    scratch.write("all.csv",
                  Simulation{.programs = 12, .label_each_row = true, .two_behaviours = true}.csv());
    const Outcome outcome =
        sh(filter + " <all.csv >runs.csv && telltale train runs.csv -o model " + flags);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return scratch.path("model");
  }

 private:
  static Verdict follow(const Model& model, const DrawnRun& run, bool has_times,
                        const nlohmann::json& printed,
                        const std::vector<nlohmann::json>& printed_windows) {
    std::vector<Window> windows;
    Stream stream(model, kChannels,
                  {.on_window = [&](const Window& one) { windows.push_back(one); }});
    for (size_t row = 0; row < run.rows.size(); ++row) {
      const auto alarm =
          has_times ? stream.add(run.end_s[row], run.rows[row]) : stream.add(run.rows[row]);
      EXPECT_TRUE(!alarm || alarm->verdict == Verdict::kMalicious);
      if (row % 17 == 0) stream.finding();  // Asking must change nothing.
    }
    expect_finding(printed, stream.finding());
    const Finding finding = stream.finish();
    expect_finding(printed, finding);

    EXPECT_EQ(windows.size(), printed_windows.size());
    for (size_t i = 0; i < std::min(windows.size(), printed_windows.size()); ++i) {
      expect_place(printed_windows[i], windows[i].place);
      // Only with hindsight is a run too coarse, or a channel that starts late not lacking.
      if (finding.verdict != Verdict::kUnknown && windows[i].verdict != Verdict::kUnknown)
        expect_number(printed_windows[i], "score", windows[i].score);
    }
    if (!windows.empty() && finding.verdict != Verdict::kUnknown)
      expect_number(printed_windows.back(), "score", windows.back().score);
    return finding.verdict;
  }
};

TEST_F(StreamAndScan, AgreeOnEveryStoredModel) {
  for (const std::string form : {"1-trees", "1-linear", "1-kernel", "2-rules", "2-tables",
                                 "2-gaussians", "2-perceptron", "2-lstm"}) {
    EXPECT_EQ(compare(stored("format-" + form + ".model")).size(), 3) << form;
  }
}

TEST_F(StreamAndScan, AgreeOnOverlappingWindowsAndBehaviours) {
  EXPECT_EQ(compare(train("--for live --window 16 --kind boosted")).size(), 3);
  EXPECT_EQ(compare(train("--for live --window 4 --kind logistic")).size(), 3);
}

TEST_F(StreamAndScan, AgreeOnSequences) {
  EXPECT_EQ(compare(train("--for live --window 4 --kind lstm")).size(), 3);
}

TEST_F(StreamAndScan, AgreeWithoutTimes) {
  EXPECT_EQ(compare(train("--for live --window 8 --kind tree", "cut -d, -f1-4,6-"), false).size(),
            3);
}

class LiveStream : public ::testing::Test {
 protected:
  const Model model = Model::load(stored("format-1-trees.model"));
};

TEST_F(LiveStream, RaisesOneAlarmForEachIncidentOnTheCallersClock) {
  Stream stream(model, {"cpu/cache-misses/"}, {.start_s = 1000});
  std::vector<double> alarms_s;
  for (int row = 1; row <= 300; ++row) {
    const double now_s = 1000 + 0.1 * row;
    const auto alarm = stream.add(now_s, {row % 100 >= 50 && row % 100 < 70 ? 50'000.0 : 1000.0});
    if (!alarm) continue;
    alarms_s.push_back(now_s);
    EXPECT_GE(alarm->score, 0.5);
    EXPECT_EQ(alarm->reasons.at(0).feature, "mean cache-misses/s");
    EXPECT_DOUBLE_EQ(alarm->where.at(0).end_s, now_s);
  }
  const auto soon_after = [](double start_s) { return ::testing::DoubleNear(start_s + 0.3, 0.31); };
  EXPECT_THAT(alarms_s,
              ::testing::ElementsAre(soon_after(1005), soon_after(1015), soon_after(1025)));
  EXPECT_EQ(stream.finish().where.size(), 3);
}

TEST_F(LiveStream, NeedsNoMoreMemoryAsItGoesOn) {
  std::mt19937 random(1);
  Stream stream(model, {"cache-misses"});
  double now_s = 0;
  const auto bytes_after = [&](int rows) {
    for (int row = 0; row < rows; ++row)
      stream.add(now_s += 0.09 + 2e-8 * (random() % 1'000'000),
                 {row % 100 < 20 ? 50'000.0 : 1000.0});
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
  };
  const double early = bytes_after(20'000);
  EXPECT_NEAR(bytes_after(200'000), early, 10'000);
  EXPECT_EQ(stream.finish().where.size(), 100);
}

TEST_F(LiveStream, RefusesAtOnceWhatCouldNeverBeJudged) {
  EXPECT_THAT([&] { Stream(model, {"cache-miss"}); }, refuses("the model needs: cache-misses"));
  EXPECT_THAT(([&] {
                Stream(model, {"cycles", "cache-misses", "cpu-cycles"});
              }),
              refuses("'cycles' twice"));
  EXPECT_THAT([&] { Stream(model, {"cache-misses"}).add({1}); }, refuses("has no times"));
  EXPECT_THAT([&] { Stream(Model::builtin(), {"cache-misses"}); }, refuses("timer samples"));
  EXPECT_EQ(Stream(model, {"cache-misses"}).finish().why_unknown, "the stream has no rows");
}

TEST_F(LiveStream, GoesOnAfterABadRow) {
  Stream stream(model, {"cache-misses"});
  Stream unharmed(model, {"cache-misses"});
  for (int row = 1; row <= 20; ++row) {
    for (Stream* each : {&stream, &unharmed}) each->add(0.1 * row, {100.0 * row});
    EXPECT_THAT(([&] { stream.add(9, {1, 2}); }), refuses("has 2 values for 1 channels"));
    EXPECT_THAT(([&] { stream.add(9, {HUGE_VAL}); }), refuses("infinite value of cache-misses"));
    EXPECT_THAT(([&] { stream.add(0.1 * row, {1}); }),
                refuses(fmt::format("row {} of the stream begins", row + 1)));
    EXPECT_THAT([&] { stream.add({1}); }, refuses("has no time"));
  }
  EXPECT_EQ(stream.finish().score, unharmed.finish().score);
  EXPECT_THAT(([&] { stream.add(9, {1}); }), refuses("after finish"));
}

TEST_F(LiveStream, IsNotUsedFromItsOwnCallback) {
  std::optional<Stream> stream;
  stream.emplace(model, kChannels,
                 StreamOptions{.on_window = [&](const Window&) { stream->finding(); }});
  const auto feed = [&] {
    for (int row = 1; row < 9; ++row) stream->add(0.1 * row, {1, 1, 1});
  };
  EXPECT_THAT(feed, refuses("in the middle of a row"));
}

}  // namespace
}  // namespace telltale::testing
