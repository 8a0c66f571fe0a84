#include "watch/watcher.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <fstream>

#include "base/error.h"
#include "base/random.h"
#include "formats/live/writer.h"
#include "formats/read.h"
#include "report/finding.h"
#include "support/files.h"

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

/// Simulated events: a tick every 4 ms.
class Script {
 public:
  live::Log log{"run", {.code_channels = {"code.flush"}, .sample_hz = 250}};

  void start(int32_t pid) { log.events.emplace_back(live::Process{now_ns_, {"name \"\n", pid}}); }
  void honest(int32_t pid, int ticks) { add(pid, ticks, code(1, "honest", 0)); }
  void flush(int32_t pid, int ticks) { add(pid, ticks, code(2, "flusher", 1)); }
  void unreadable(int32_t pid, int ticks) { add(pid, ticks, {.id = 3, .mix = {0}}); }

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
  void add(int32_t pid, int ticks, const live::Code& at) {
    const auto shared = std::make_shared<const live::Code>(at);
    for (int i = 0; i < ticks; ++i) {
      log.events.emplace_back(
          live::Tick{now_ns_ += 4'000'000, pid, pid, 0, 4'000'000, false, shared});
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
  script.log.events.emplace_back(live::End{});
  const Finding watched = script.watch();

  const testing::Scratch scratch;
  LiveWriter writer(scratch.path("r"), script.log.header, "run");
  for (const live::Event& event : script.log.events) writer.write(event);
  const Recording stored = read_recordings(scratch.path("r")).runs.at(0);
  const Model model = flush_model();
  RC_ASSERT(finding_json(watch_log(model, *stored.columns().live_log, {"run"})) ==
            finding_json(watched));
  const Judgement judged = Judge(model)(stored);
  RC_ASSERT(judged.verdict == watched.verdict);
  RC_ASSERT(judged.score == watched.score);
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
