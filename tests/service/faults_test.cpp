#include <set>

#include "service/served.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;

/// Real stand-ins on the real kernel. `start` watches a shell that runs each line given to `order`.
class Faults : public Served {
 protected:
  void SetUp() override {
    if (!may_watch()) GTEST_SKIP() << "no right to use perf events";
  }

  Outcome watch(const std::string& script) {
    return run(R"sh(
      mkfifo orders; exec 7<>orders
      start() { telltale watch "$@" -- sh -c 'exec 7>&-; . ./orders' 2> err 7>&- & watcher=$!; }
      order() { echo "$1" >&7; }
      flush() { order "flush-reload-asm-O2 ${1:-0.6} $2"; }
      stop() { order exit; wait $watcher; echo "exit $?"; }
    )sh" + script);
  }
};

TEST_F(Faults, ACorruptModelOrBadSettingsAreRefusedAndTheNextGoodOnesTaken) {
  write_model("first", "first");
  write_model("second", "second");
  const Outcome outcome = watch(R"sh(
    cp first m; echo "model = 'm'" > c
    start -c c --output jsonl:out --metrics $port2
    flush; await '[ $(lines out first) = 1 ]'
    head -c 999 second | put m; await 'grep -q "cut short" out'
    echo "unhealthy $(metric 'healthy{part="settings"}')"
    flush; await '[ $(lines out first) = 2 ]'
    echo "model = 'second'; oops" | put c; await 'grep -q "c:1" out'
    flush; await '[ $(lines out first) = 3 ]'
    echo "model = 'second'" | put c; kill -HUP $watcher; await 'grep -q took err'
    flush; await '[ $(lines out behaviour.:.second) = 1 ]'
    echo "healthy $(metric 'healthy{part="settings"}') refused $(metric 'reloads_total{result="refused"}')"
    stop)sh");
  EXPECT_EQ(outcome.out, "unhealthy 0\nhealthy 1 refused 2\nexit 1\n") << outcome.err;
  EXPECT_THAT(read("err"), HasSubstr("warning: refused the new settings, and went on as before"));
}

TEST_F(Faults, ReloadsLeaveNoGapAndRepeatNothing) {
  write_model("a", "a");
  write_model("b", "b");
  const Outcome outcome = watch(R"sh(
    cp a m; echo "model = 'm'" > c
    start -c c --json > out
    await 'grep -q watching err'
    order 'for i in 1 2 3 4 5 6; do flush-reload-asm-O2 0.7; done; touch over'
    until [ -e over ]; do for m in a b; do put m < $m; kill -HUP $watcher; sleep 0.1; done; done
    stop; [ $(lines err took) -gt 8 ])sh");
  ASSERT_EQ(outcome.code, 0) << outcome.err << read("err");
  std::multiset<int> pids;
  for (const auto& finding : lines_of("out")) pids.insert(finding["where"][0]["pid"].get<int>());
  EXPECT_EQ(pids.size(), 6U) << read("out");
  EXPECT_EQ(std::set(pids.begin(), pids.end()).size(), 6U);
}

TEST_F(Faults, AnIncidentThatOutlastsItsExceptionIsTold) {
  const Outcome outcome = watch(R"sh(
    rule() { printf "[[exception]]\nexecutable = '%s'\n%s\n" $(which flush-reload-asm-O2) "$1" | put c; }
    rule; start -c c --json --metrics $port2 > out
    order 'flush-reload-asm-O2 50 0.5 & echo $! > pid'
    await '[ $(metric excepted_findings_total) = 1 ]'
    echo "told $(lines out)"
    rule "expires = $(date -u -d '+2 seconds' +%FT%TZ)"
    await 'grep -q malicious out'; kill $(cat pid); stop)sh");
  EXPECT_EQ(outcome.out, "told 0\nexit 1\n") << outcome.err;
  EXPECT_THAT(read("err"), HasSubstr("c:1: the exception has expired"));
}

TEST_F(Faults, AStalledReaderHoldsUpNothingAndLosesNothing) {
  const Outcome outcome = watch(R"sh(
    mkfifo pipe; exec 8<>pipe
    dd if=/dev/zero of=pipe oflag=nonblock bs=1 2> /dev/null
    start --json --output jsonl:out > pipe
    flush; await 'grep -q "standard output: its reader has stalled" out'
    flush; await '[ $(lines out cache-timing) = 2 ]'
    stdbuf -o0 tr -d '\0' <&8 > read & await 'grep -q "works again" err'
    await '[ $(lines read cache-timing) = 2 ]'; stop)sh");
  EXPECT_EQ(outcome.out, "exit 1\n") << outcome.err;
}

TEST_F(Faults, AQueueOverflowsAndASignalEndsTheWatchWhileBothStreamsAreStalled) {
  const Outcome outcome = watch(R"sh(
    mkfifo pipe; exec 8<>pipe
    telltale watch $(yes -- --output=ocsf | head -2500) --output line:out \
      -- sh -c '. ./orders > /dev/null' > pipe 2>&1 & watcher=$!
    flush; await 'grep -q stalled out'; flush; await 'grep -q "its queue is full" out'
    flush; await '[ $(lines out cache-timing) = 3 ]'
    kill $watcher; wait $watcher; echo "exit $?")sh");
  EXPECT_EQ(outcome.out, "exit 2\n") << outcome.err;
}

TEST_F(Faults, AClosedStandardOutputIsAnErrorAndSpoilsNoFile) {
  const Outcome outcome = run("telltale watch --json --record r -- flush-reload-asm-O2 0.6 >&-");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("standard output: cannot write"));
  EXPECT_THAT(read("r"), ::testing::Not(HasSubstr("verdict")));
}

TEST_F(Faults, AFullDiskIsToldAndOutlasted) {
  const Outcome outcome = watch(R"sh(
    mkdir disk; mount -t tmpfs -o size=256k none disk || exit 77
    trap 'kill -9 $(jobs -p) 2>/dev/null; umount -l disk' EXIT
    start --json --output jsonl:disk/out --keep disk/kept --record disk/all > out
    flush; await 'grep -q cache-timing disk/out'
    cat /dev/zero > disk/filler
    for n in 2 3 4 5; do flush; await "[ \$(lines out cache-timing) = $n ]"; done
    await 'grep -q "disk/out: cannot write: No space left on device" out'
    await 'grep -q "cannot keep recordings: .*No space" out && grep -q "goes on unrecorded" out'
    rm disk/filler; await '[ $(lines disk/out cache-timing) = 5 ]'
    stop; cp disk/out copy; telltale scan disk/all > /dev/null; echo "the part $?")sh");
  if (outcome.code == 77) GTEST_SKIP() << "no right to mount a small disk";
  EXPECT_EQ(outcome.out, "exit 2\nthe part 1\n") << outcome.err;
  EXPECT_GE(lines_of("copy").size(), 5U);  // Each line parses: none is torn.
}

TEST_F(Faults, ALogIsFollowedThroughRotationAndAReaderThatLeavesEndsTheWatch) {
  const Outcome outcome = watch(R"sh(
    start --output jsonl:out
    flush; await '[ $(lines out) = 1 ]'; mv out old
    flush; await '[ $(lines out) = 1 ]'; stop
    telltale watch --json -- sh -c 'while :; do flush-reload-asm-O2 0.4; done' | head -1 | wc -l)sh");
  EXPECT_EQ(outcome.out, "exit 1\n1\n") << outcome.err;
}

TEST_F(Served, APipeInThePlaceOfAModelOrASecretHoldsUpNothing) {
  write_recording("r", {{.channel = "", .seconds = 200, .samples = 4000}});
  write_model("m", "first");
  const Outcome outcome = run(R"sh(
    echo "model = 'm'" > c; telltale watch -c c --replay r --speed 1 2> err &
    await 'grep -q replaying err'; mkfifo pipe; ln -f pipe m.new; mv m.new m
    await 'grep -q "refused the new model.*/m: it is not a regular file" err'
    printf "[fleet]\nservers = '127.0.0.1:$port'\ntoken_file = 'pipe'" | put c
    await 'grep -q "refused the new settings.*/pipe: it is not a regular file" err')sh");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST_F(Served, FindingsThatAReloadAbandonsAreALoss) {
  write_recording("r", {{}, {.channel = "", .seconds = 200, .samples = 4000}});
  const Outcome outcome = run(R"sh(
    echo "output.to = '/dev/full'" > c; telltale watch -c c --replay r --speed 1 2> err &
    await 'grep -q "No space" err'; echo "output.to = 'out'" | put c
    await 'grep -q "1 finding could not be written" out'; kill $!; wait $!)sh");
  EXPECT_EQ(outcome.code, 2) << outcome.err;
}

TEST_F(Served, AMonitorFromTheSettingsEndsWithItsReader) {
  const Outcome outcome = run("model=" + source_path("tests/data/format-3-monitor.model").string() +
                              R"sh(
    telltale simulate -o sim --programs savat --runs 1 --tests 2 --cores 1 --sample-rate 150k >&2
    echo "model = '$model'" > c
    while cat sim/test/0002.sigmf-data; do :; done |
      telltale watch -c c --json --format cs16 --sample-rate 150k - | head -1)sh");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["model"], "18435ff1");
}

TEST_F(Served, AnOutputThatNeverWorksEndsInAnError) {
  write_recording("r", {{}});
  const Outcome outcome = run("telltale watch --replay r --json > /dev/full");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("standard output: 1 finding could not be written"));
}

}  // namespace
}  // namespace telltale::testing
