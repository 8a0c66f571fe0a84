#include "watch/watcher.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <fstream>

#include "base/error.h"
#include "base/random.h"
#include "code/mix.h"
#include "formats/live/writer.h"
#include "formats/read.h"
#include "recording/pairing.h"
#include "recording/trace.h"
#include "report/finding.h"
#include "support/files.h"
#include "watch/explain_subject.h"
#include "watch/starvation.h"

namespace telltale {
namespace {

using ::testing::HasSubstr;

/// Malicious when more than a twentieth of a window's samples flush.
Model flush_model(const std::string& channel = "code.flush") {
  FeaturePlan plan{{Grid::Kind::kSampleGroups}, {4, 1}};
  plan.graph.output(plan.graph.add(Op::kMean, {plan.graph.input({channel, View::kLevel})}));
  const Tree tree{{.left = 1, .threshold = 0.05}, {.value = -9}, {.value = 9}};
  return {.plan = plan,
          .needs = {.coverage = {1}},
          .detector = Form(TreeEnsemble({tree}, 1)),
          .test = {.alarm_level = 10, .most_against = 0.5, .window_weight = 0.25},
          .behaviours = {{"cache-timing"}},
          .typical = {0}};
}

/// The same, confirmed where the register "key" holds more than 100.
Model cascade_model() {
  FeaturePlan plan{{Grid::Kind::kRows}, {}};
  plan.graph.output(plan.graph.add(Op::kMean, {plan.graph.input({"key", View::kSmallValue})}));
  const Tree tree{{.left = 1, .threshold = 100}, {.value = -3}, {.value = 3}};
  Model model = flush_model();
  model.second_stage =
      std::make_shared<const Model>(Model{.plan = plan,
                                          .needs = {.coverage = {1}},
                                          .detector = Form(TreeEnsemble({tree}, 1)),
                                          .typical = {0}});
  return model;
}

/// Simulated events: a tick every 4 ms.
class Script {
 public:
  live::Log log{"run", {.code_channels = {"code.flush"}, .sample_hz = 250}};

  void start(int32_t pid) { log.events.emplace_back(live::Process{now_ns_, {"name \"\n", pid}}); }
  void honest(int32_t pid, int ticks) { add(pid, ticks, code(1, "honest", 0)); }
  void flush(int32_t pid, int ticks) { add(pid, ticks, code(2, "flusher", 1)); }
  void unreadable(int32_t pid, int ticks) { add(pid, ticks, {.id = 3, .mix = {0}}); }

  /// Ticks of a close look, 0.1 ms apart.
  void flush_traced(int32_t pid, int ticks, uint64_t key) {
    log.header.registers = {"key", "wide"};
    add(pid, ticks, code(2, "flusher", 1), {key, UINT64_MAX - 1});
  }
  void sleep(int64_t seconds) {
    log.events.emplace_back(live::Counts{now_ns_ += seconds * 1'000'000'000});
  }
  Recording stored() const {
    const testing::Scratch scratch;
    LiveWriter writer(scratch.path("r"), log.header, "run");
    for (const live::Event& event : log.events) writer.write(event);
    writer.write(live::End{now_ns_});
    return read_recordings(scratch.path("r")).runs.at(0);
  }

  Finding watch(const Model& model = flush_model()) {
    told.clear();
    return watch_log(model, log, {.run = "run", .on_finding = [this](const Finding& one) {
                                    told.push_back(one);
                                  }});
  }
  std::vector<Finding> told;

 private:
  static live::Code code(uint64_t id, const char* symbol, float flush) {
    return {.id = id,
            .site = {.address = id, .symbol = symbol},
            .function_start = id,
            .decoded = true,
            .mix = {flush}};
  }
  void add(int32_t pid, int ticks, const live::Code& at,
           const std::vector<uint64_t>& registers = {}) {
    const int64_t period_ns = registers.empty() ? 4'000'000 : 100'000;
    const auto shared = std::make_shared<const live::Code>(at);
    for (int i = 0; i < ticks; ++i) {
      log.events.emplace_back(live::Tick{
          now_ns_ += period_ns, pid, pid, 0, period_ns, false, shared, {}, {}, {}, registers});
    }
  }

  int64_t now_ns_ = 0;
};

TEST(Watcher, BlamesTheRightProcessAndTheSmallLoopAmongHonestWork) {
  Script script;
  script.start(7);
  script.start(8);
  for (int i = 0; i < 100; ++i) {
    script.honest(7, 20);
    script.honest(8, 18);
    script.flush(8, 2);
  }
  const Finding verdict = script.watch();
  EXPECT_EQ(script.told.size(), 1U);
  ASSERT_EQ(verdict.where.size(), 1U);
  EXPECT_EQ(verdict.where[0].thread->pid, 8);
  EXPECT_EQ(verdict.where[0].site->symbol, "flusher");
  EXPECT_EQ(verdict.behaviour, "cache-timing");
}

TEST(Watcher, GivesOneFindingForEachIncidentAndForgivesABlip) {
  Script script;
  script.start(7);
  for (const int flushes : {16, 1000, 3000}) {
    script.flush(7, flushes);
    script.honest(7, 2000);
  }
  const Finding verdict = script.watch();
  EXPECT_EQ(script.told.size(), 2U);
  ASSERT_EQ(verdict.where.size(), 2U);
  EXPECT_NEAR(verdict.where[0].start_s, 5016 * 0.004, 0.13);  // The longer comes first.
  EXPECT_NEAR(verdict.where[0].end_s, 8016 * 0.004, 0.13);
}

TEST(Watcher, DoesNotCarryEvidenceOverToANewProcessWithTheSameId) {
  Script script;
  for (int i = 0; i < 10; ++i) {
    script.start(7);
    script.flush(7, 40);
  }
  EXPECT_THAT(script.watch().blindness.reason, HasSubstr("too few samples came to confirm it"));
}

TEST(Watcher, AsksForACloserLookOnlyUntilItIsSure) {
  Script script;
  script.start(7);
  script.honest(7, 800);
  script.flush(7, 800);
  std::vector<bool> requests;
  watch_log(flush_model(), script.log,
            {.on_suspicion = [&](int32_t, bool on) { requests.push_back(on); }});
  EXPECT_EQ(requests, (std::vector{true, false}));
}

TEST(Watcher, ReportsWhatItCouldNotSeeAndNeverCallsThatBenign) {
  Script script;
  script.start(7);
  script.honest(7, 1000);
  script.log.events.emplace_back(live::Trouble{1, "lost", 3, "3 records were lost"});
  EXPECT_EQ(script.watch().verdict, Verdict::kBenign);
  EXPECT_EQ(script.told.at(0).trouble, "lost");

  EXPECT_THAT(script.watch(flush_model("code.other")).blindness.reason, HasSubstr("code.other"));

  Script lossy = script;
  lossy.log.events.emplace_back(live::Trouble{2, "lost", 500, "500 records were lost"});
  EXPECT_EQ(lossy.watch().verdict, Verdict::kUnknown);

  script.unreadable(7, 300);
  EXPECT_EQ(script.watch().verdict, Verdict::kUnknown);
  EXPECT_EQ(script.told.back().trouble, "blind");
  script.flush(7, 200);
  EXPECT_EQ(script.watch().verdict, Verdict::kMalicious);
}

RC_GTEST_PROP(Watcher, AgreesWithItsRecordingAndWithTheJudgeOfStoredRuns, (uint64_t seed)) {
  Random random(seed);
  Script script;
  script.start(7);
  for (int i = 0; i < 6; ++i) {
    script.honest(7, 2 + static_cast<int>(random.below(400)));
    script.flush(7, static_cast<int>(random.below(random.below(4) == 0 ? 120 : 10)));
  }
  script.honest(7, 2000);
  const Finding watched = script.watch();

  const Recording stored = script.stored();
  const Model model = flush_model();
  RC_ASSERT(finding_json(watch_log(model, *stored.columns().live_log, {"run"})) ==
            finding_json(watched));
  const Judgement judged = Judge(model)(stored);
  RC_ASSERT(judged.verdict == watched.verdict);
  RC_ASSERT(judged.score == watched.score);
}

TEST(Cascade, LetsTheTraceConfirmOrDenyAsTheJudgeOfStoredRunsDoes) {
  const Model model = cascade_model();
  for (const auto& [key, expected] :
       {std::pair(1234, Confirmation::kConfirmed), std::pair(7, Confirmation::kDenied)}) {
    Script script;
    script.start(7);
    script.honest(7, 500);
    script.flush_traced(7, 3000, key);
    const Finding watched = script.watch(model);
    EXPECT_EQ(watched.confirmation, expected);
    EXPECT_EQ(script.told.size(), expected == Confirmation::kConfirmed ? 1U : 0U);

    const Recording stored = script.stored();
    EXPECT_EQ(finding_json(watch_log(model, *stored.columns().live_log, {"run"})),
              finding_json(watched));
    const Finding judged = explain(model, stored, Judge(model)(stored), 5);
    EXPECT_EQ(judged.confirmation, expected);
    EXPECT_EQ(judged.verdict, watched.verdict);
    EXPECT_EQ(judged.score, watched.score);
    const Explanation explained =
        explain_subject(model, {.name = "run", .log = stored.columns().live_log}, {});
    for (const Finding& finding : {watched, judged, explained.finding})
      EXPECT_TRUE(is_missing(finding.why->reasons.at(0).value)) << "a register's value got out";
  }
}

TEST(Cascade, LetsAnAlarmStandWhenNoTraceComes) {
  const Model model = cascade_model();
  Script script;
  script.start(7);
  script.flush(7, 160);
  script.flush_traced(7, 16, 7);
  std::vector<Finding> told;
  Watcher watcher(model, script.log.header,
                  {.on_finding = [&](const Finding& one) { told.push_back(one); }});
  for (const live::Event& event : script.log.events) watcher.add(event);
  EXPECT_TRUE(told.empty());
  script.sleep(2);
  watcher.add(script.log.events.back());
  ASSERT_EQ(told.size(), 1U);
  EXPECT_EQ(told[0].confirmation, Confirmation::kNoTrace);
  EXPECT_EQ(watcher.finish().verdict, Verdict::kMalicious);
}

TEST(Cascade, LooksAgainAtAnIncidentThatGoesOnAfterADenial) {
  Script script;
  script.start(7);
  script.flush_traced(7, 3000, 7);
  script.flush(7, 800);
  EXPECT_EQ(script.watch(cascade_model()).verdict, Verdict::kBenign);
  script.flush_traced(7, 3000, 1234);
  EXPECT_EQ(script.watch(cascade_model()).confirmation, Confirmation::kConfirmed);
  EXPECT_EQ(script.told.size(), 1U);
}

TEST(Recording, PairsAProcessWithItsRegistersByTimeAndKeepsEveryBit) {
  Script script;
  script.sleep(5);
  script.start(7);
  script.honest(7, 248);  // 0.992 s
  script.flush_traced(7, 800, 1);
  const Recording run = script.stored();
  EXPECT_TRUE(paired_rows(run, 0, 0.99).empty());
  EXPECT_EQ(paired_rows(run, 1.00205, 1.01205), (std::vector{RowSpan{100, 200}}));
  run.pairing()->trace.trace()->signals.at(1).values.each_stretch(
      0, 800, [](size_t, size_t, Words value) {
        EXPECT_EQ(value[0], UINT64_MAX - 1);
        return true;
      });
}

TEST(ExplainLog, PutsTheBurstAndItsFunctionFirstInTheRecordingsOwnTime) {
  Script script;
  script.start(6);
  script.honest(6, 500);
  script.start(7);
  script.honest(7, 1000);
  for (int i = 0; i < 100; ++i) {  // From 6 s to 8 s.
    script.flush(7, 1);
    script.honest(7, 4);
  }
  script.honest(7, 1000);
  const Explanation found = explain_subject(
      flush_model(), {.name = "run", .log = std::make_shared<live::Log>(script.log)}, {});
  EXPECT_EQ(found.finding.score, script.watch().score);
  const Place& first = found.finding.where.at(0);
  EXPECT_NEAR(first.start_s, 6, 0.15);
  EXPECT_NEAR(first.end_s, 8, 0.15);
  EXPECT_EQ(first.thread->pid, 7);
  EXPECT_EQ(first.site->symbol, "flusher");
  EXPECT_EQ(found.functions.at(0).site.symbol, "flusher");
}

TEST(Leads, AreUnresolvedIfTheFewSamplesThatCameWereInAProbe) {
  live::Code walk{.mix = std::vector<float>(kMixChannels.size())};
  const live::Tick honest{.code = std::make_shared<live::Code>(walk)};
  walk.mix[mix_channel("code.reach.timed_walk")] = 1;
  const live::Tick probing{.code = std::make_shared<live::Code>(walk)};
  Leads leads;
  for (int i = 0; i < 20; ++i) leads.add(honest);
  leads.add(probing);
  EXPECT_FALSE(leads.is_unresolved());
  for (int i = 0; i < 20; ++i) leads.add(probing);
  EXPECT_TRUE(leads.is_unresolved());
  for (int i = 0; i < 200; ++i) leads.add(probing);
  EXPECT_FALSE(leads.is_unresolved());
}

TEST(Starvation, IsWaitingAllTheTimeForManyShortTurns) {
  constexpr int64_t kMs = 1'000'000;
  EXPECT_TRUE(is_starved({}, {1 * kMs, 99 * kMs, 30}, 100 * kMs));
  EXPECT_FALSE(is_starved({}, {1 * kMs, 15 * kMs, 30}, 100 * kMs)) << "it mostly sleeps";
  EXPECT_FALSE(is_starved({}, {25 * kMs, 75 * kMs, 8}, 100 * kMs)) << "it shares a core";
  EXPECT_FALSE(is_starved({}, {1 * kMs, 99 * kMs, 1}, 100 * kMs)) << "it has low priority";
}

TEST(Recording, WithoutSocketCallsOrEventNamesImpliesThem) {
  const testing::Scratch scratch;
  const std::string path =
      scratch.write("r", R"({"telltale-recording":1,"run":"r","sample_hz":250,"sees_kernel":true,)"
                         R"("code_channels":["code.syscall.send"],"events":[],)"
                         R"("sample_events":[{"name":"cycles","unit":""}]}
["trouble",0,"blind",0,"cycles is not counted",""]
["process",0,7,"old","",""]
["code",1,"",1,0,2,0,"","",0,true,[0,1]]
["tick",1,7,7,0,1,true,1,[null]]
["end",2]
)");
  const auto log = read_recordings(path).runs.at(0).columns().live_log;
  EXPECT_EQ(std::get<live::Trouble>(log->events.at(0)).event, "cycles");
  EXPECT_EQ(std::get<live::Tick>(log->events.at(2)).call.kind, live::SocketCall::Kind::kSend);
}

TEST(Recording, ThatIsCutOrDamagedIsRefusedOrMarked) {
  Script script;
  script.start(7);
  script.flush(7, 9);
  script.log.events.emplace_back(live::End{});
  const testing::Scratch scratch;
  LiveWriter writer(scratch.path("r"), script.log.header, "run");
  for (const live::Event& event : script.log.events) writer.write(event);
  std::string text;
  std::getline(std::ifstream(scratch.path("r")), text, '\0');

  size_t read_in_part = 0;
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    std::string damaged = text;
    damaged[size] = '7';
    for (const std::string& content : {text.substr(0, size), damaged}) {
      try {
        const Recording run = read_recordings(scratch.write("bad", content)).runs.at(0);
        const live::Log& log = *run.columns().live_log;
        const Verdict verdict = watch_log(flush_model(), log, {}).verdict;
        if (content.size() == text.size()) continue;
        EXPECT_EQ(verdict, Verdict::kUnknown) << size;
        ++read_in_part;
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), HasSubstr("bad"));
      }
    }
  }
  EXPECT_GT(read_in_part, text.size() / 2);
}

}  // namespace
}  // namespace telltale
