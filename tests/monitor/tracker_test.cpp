#include "models/monitor/tracker.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/random.h"
#include "models/monitor/follower.h"

namespace telltale {
namespace {

/// Figure 9 of the paper: a, b, perhaps c, d, and round again or not. A frame lasts a second.
StateGraph branching() {
  StateGraph graph{"p",
                   {{"a", true, false, {1}},
                    {"b", false, false, {2, 3}},
                    {"c", false, false, {3}},
                    {"d", false, true, {0}}},
                   2.5};
  for (State& state : graph.states) {
    state.shortest_s = 6;
    state.typical_s = 10;
    state.possible_above = -1;
    state.sure_above = 1;
  }
  return graph;
}

/// Each core is a letter a frame: a state, in capitals if only possible, or '.' for none.
std::vector<Alert> alerts_of(const std::vector<std::string>& cores) {
  const StateGraph graph = branching();
  Tracker tracker(graph);
  for (size_t frame = 0; frame < std::ranges::max(cores, {}, &std::string::size).size(); ++frame) {
    std::vector<float> scores(4, -5);
    for (const std::string& core : cores) {
      const char letter = frame < core.size() ? core[frame] : '.';
      if (letter >= 'a') scores[letter - 'a'] = 5;
      if (letter >= 'A' && letter <= 'D')
        scores[letter - 'A'] = std::max(scores[letter - 'A'], 0.0F);
    }
    tracker.add(frame, frame + 1, scores);
  }
  tracker.close_view();
  return tracker.alerts();
}

/// Ten frames of each letter.
std::string slowly(std::string_view letters) {
  std::string frames;
  for (const char letter : letters) frames.append(10, letter);
  return frames;
}

TEST(Tracker, LegalPathsLapsesDoubtsAndEdgesRaiseNothing) {
  for (const std::string& run :
       {slowly(".abdabcd.."), slowly("cdab"), slowly(".aBcd.."),
        slowly(".a") + "..bb..bbbb" + slowly("d.."), slowly("..") + "cc" + slowly(".."),
        slowly(".") + "c.c.c.c.c.c.c.c" + slowly("..")}) {
    EXPECT_TRUE(alerts_of({run}).empty()) << run;
  }
}

TEST(Tracker, NamesTheStatesRoundUnknownCode) {
  const std::vector<Alert> alerts = alerts_of({slowly(".ab.cd..")});
  ASSERT_EQ(alerts.size(), 1);
  EXPECT_EQ(alerts[0].kind, Alert::Kind::kUnknownCode);
  EXPECT_EQ(alerts[0].from, 1);
  EXPECT_EQ(alerts[0].to, 2);
  EXPECT_EQ(alerts[0].begin_s, 30);
  EXPECT_EQ(alerts[0].end_s, 40);
}

TEST(Tracker, NamesAnIllegalTransition) {
  const std::vector<Alert> alerts = alerts_of({slowly(".acd..")});
  ASSERT_EQ(alerts.size(), 1);
  EXPECT_EQ(alerts[0].kind, Alert::Kind::kIllegalTransition);
  EXPECT_EQ(alerts[0].from, 0);
  EXPECT_EQ(alerts[0].to, 2);
}

TEST(Tracker, AProgramMustStartEndAndStayAsItsGraphSays) {
  EXPECT_EQ(alerts_of({slowly(".bcd..")}).size(), 1);
  EXPECT_EQ(alerts_of({slowly(".abc..")}).size(), 1);
  const std::vector<Alert> brief = alerts_of({slowly(".a") + "bbbb" + slowly("d..")});
  ASSERT_EQ(brief.size(), 1);
  EXPECT_EQ(brief[0].kind, Alert::Kind::kCutShort);
  EXPECT_EQ(brief[0].to, 1);
}

TEST(Tracker, ASecondCopyDoesNotHideASkippedState) {
  EXPECT_FALSE(alerts_of({slowly("..acd.."), "....." + slowly(".abcd..")}).empty());
}

TEST(Follower, TellsOfAnAlertThatCameBeforeItsProgramCounted) {
  const Monitor monitor{{FramePlan::Kind::kLevels}, {{branching()}, {branching()}}, 1, 2.5};
  size_t told = 0;
  Follower follower(monitor, {.on_alert = [&](const Alert&) { ++told; }});
  // The second program skips a state while the first has been tracked for longer.
  const std::array programs{slowly(".abcdabd................"), slowly("........acdabcdabcdabd..")};
  for (size_t frame = 0; frame < programs[0].size(); ++frame) {
    StateScores scores;
    for (const std::string& program : programs) {
      std::vector<float>& of_state = scores.of_program.emplace_back(4, -5);
      if (program[frame] != '.') of_state[program[frame] - 'a'] = 5;
    }
    follower.add(frame, frame + 1, scores);
  }
  const Followed followed = follower.finish();
  ASSERT_EQ(followed.alerts.size(), 1);
  EXPECT_EQ(followed.alerts[0].program, 1);
  EXPECT_EQ(told, 1);
}

RC_GTEST_PROP(Tracker, CopiesOnLegalWalksNeverAlert, (uint32_t seed)) {
  const StateGraph graph = branching();
  Random random(seed);
  std::vector<std::string> cores(1 + random.below(3));
  for (std::string& core : cores) {
    core.assign(random.below(30), '.');
    for (size_t state = 0;;
         state = graph.states[state].next[random.below(graph.states[state].next.size())]) {
      core.append(7 + random.below(10), static_cast<char>('a' + state));
      if (state == 3 && random.below(2) == 0) break;
    }
    core.append(20, '.');
  }
  RC_ASSERT(alerts_of(cores).empty());
}

}  // namespace
}  // namespace telltale
