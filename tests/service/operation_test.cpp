#include <sys/un.h>

#include <future>

#include "service/outputs/outlet.h"
#include "service/served.h"

namespace telltale::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Operation : public Served {};

TEST_F(Operation, ARealPrometheusScrapesTheMetrics) {
  write_recording("r", {{}, {}, {.channel = "", .seconds = 200, .samples = 4000}});
  const Outcome outcome = run(R"sh(
    telltale watch --replay r --speed 1 --metrics $port2 > /dev/null &
    echo "scrape_configs: [{job_name: t, scrape_interval: 200ms, static_configs: [{targets: ['127.0.0.1:$port2']}]}]" > p.yml
    prometheus --config.file p.yml --storage.tsdb.path db --web.listen-address 127.0.0.1:$port 2> p.err &
    ask() { curl -s --noproxy '*' 127.0.0.1:$port/api/v1/query --data-urlencode "query=$1"; }
    await 'ask "telltale_malicious_findings_total{behaviour=\"cache-timing\"} == 2" | grep -q value'
    await 'ask "min(telltale_healthy) == 1 and sum(telltale_lost_records_total) == 0" | grep -q value'
    curl -s --noproxy '*' 127.0.0.1:$port2/metrics > metrics
    grep telltale_ metrics | promtool check metrics
    grep -c "^ *[0-9]*: 0100007F:$(printf %04X $port2) 00000000:0000 0A" /proc/net/tcp)sh");
  EXPECT_EQ(outcome.out, "1\n") << outcome.err;
  EXPECT_EQ(outcome.err.find("telltale_"), std::string::npos) << outcome.err;
  EXPECT_THAT(read("metrics"), HasSubstr("telltale_findings_total{severity=\"medium\"} 0"));
  EXPECT_THAT(read("metrics"), HasSubstr("findings_total{activity=\"hashing\"} 0"));
  EXPECT_THAT(read("metrics"), Not(HasSubstr("loop\"")));  // No process is named.
}

TEST_F(Operation, FollowsSettingsAsKubernetesAndEditorsReplaceThem) {
  write_recording("r", std::vector<Actor>(600, {.seconds = 0.3}));
  const Outcome outcome = run(R"sh(
    for host in one two; do mkdir ..$host; echo "host = '$host'" > ..$host/c; done
    ln -s ..one ..data; ln -s ..data/c c
    telltale watch -c c --replay r --speed 1 --json > out 2> err &
    seen() { await "grep -q 'host.:.$1' out"; }
    seen one
    ln -s ..two ..next; mv -T ..next ..data; seen two
    mv c c~; echo "host = 'three'" > c; seen three
    echo "host = 'four'" > c; seen four)sh");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(read("out"), Not(HasSubstr("refused")));
}

TEST_F(Operation, TellsSystemdThatItIsReadyAndAlive) {
  const Descriptor systemd(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  scratch.path("notify").copy(address.sun_path, sizeof address.sun_path - 1);
  ASSERT_EQ(::bind(systemd.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  write_recording("r", {{.channel = "", .seconds = 1}});
  auto watched = std::async([&] {
    return run(
        "NOTIFY_SOCKET=$PWD/notify WATCHDOG_USEC=1000000 telltale watch --replay r --speed 1");
  });
  const timeval patience{.tv_sec = 60};
  ::setsockopt(systemd.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  std::string told;
  for (std::array<char, 256> text{}; told.find("STOPPING") == std::string::npos; text = {}) {
    ASSERT_GT(::recv(systemd.get(), text.data(), text.size() - 1, 0), 0) << told;
    told += text.data() + std::string(" ");
  }
  EXPECT_THAT(told, ContainsRegex("^STATUS=replaying .* READY=1 (WATCHDOG=1 ){2,}STOPPING=1"));
  EXPECT_EQ(watched.get().code, 0);
}

TEST_F(Operation, TheUnitsAreSoundAndTheirCapabilitiesSuffice) {
  const std::string units = source_path("packaging/systemd");
  const Outcome verified = run("for unit in " + units + R"sh(/*.service; do
      sed "s|/usr/bin/telltale|$(which telltale)|" $unit > $(basename $unit)
    done; systemd-analyze verify --man=no ./telltale.service ./telltale-fleet@work.service)sh");
  EXPECT_EQ(verified.code, 0);
  EXPECT_THAT(verified.err, Not(HasSubstr("telltale")));

  // One user watches a cgroup in which another runs a program that only it can read.
  const Outcome outcome = run(R"sh(
    group=$(awk '$3 == "cgroup2" { print $2; exit }' /proc/mounts)/telltale-test-$$
    [ -e "${group%/*}/cgroup.procs" ] && mkdir "$group" "$group/quiet" "$group/loud" || exit 77
    trap 'kill -9 $(jobs -p) 2>/dev/null; wait; rmdir $group/quiet $group/loud $group' EXIT
    caps=$(sed -n 's/^AmbientCapabilities=//p' telltale.service | tr 'A-Z ' 'a-z,' | sed 's/cap_/+/g')
    chmod 755 .; cp $(which telltale) .; install -m 700 -o 65533 $(which flush-reload-asm-O2) private
    settings() { printf "[watch]\ncgroup = '$group'\n$1\n[[exception]]\ncgroup = '*/quiet'\n" | put c; }
    settings
    setpriv --reuid=65534 --regid=65534 --clear-groups --bounding-set=-all,$caps --inh-caps=$caps \
      --ambient-caps=$caps ./telltale watch -c c --json > out 2> err &
    await 'grep -q "watching\|paranoid" err'; grep -q paranoid err && exit 77
    flush() { sh -c "echo \$\$ > $group/$1/cgroup.procs; exec setpriv --reuid=65533 ./private 0.7"; }
    flush quiet; flush loud; await 'grep -q malicious out'
    settings 'sample_hz = 251'; await 'grep -q took err'
    flush loud; await '[ $(lines out malicious) = 2 ]'
    kill %1; wait %1)sh");
  if (outcome.code == 77) GTEST_SKIP() << "no cgroup can be made, or only root may watch it";
  ASSERT_EQ(outcome.code, 1) << outcome.err;
  for (const auto& finding : lines_of("out")) {
    EXPECT_EQ(finding["where"][0]["symbol"], "flush_reload_asm");
    EXPECT_THAT(finding["where"][0]["cgroup"].get<std::string>(), HasSubstr("/loud"));
  }
}

TEST_F(Operation, ATerminalShowsProcessesAndScoresAndIsGivenBack) {
  write_recording("r", {{.seconds = 100, .who = {"bad\033[2Jname"}, .samples = 40'000}});
  const Outcome outcome = run(R"sh(
    export TERM=xterm; t() { tmux -S socket "$@"; }
    t new-session -d -x 100 -y 30 'telltale watch --replay r --speed 1; echo ended; seq 25; sleep 60'
    trap 't kill-server' EXIT
    await 't capture-pane -p | grep -q "malicious  *bad"'; t capture-pane -p > during
    pkill -TERM -P $(t display -p '#{pane_pid}') -x telltale
    await 't capture-pane -p | grep -qx 25'; t capture-pane -p > after)sh");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(read("during"), ContainsRegex("^malicious  0...  simulated"));
  EXPECT_THAT(
      read("during"),
      ContainsRegex(R"(101 +[0-9]+% +[01]\... +malicious +bad\\x1b\[2Jname +cache-timing)"));
  EXPECT_THAT(read("after"), HasSubstr("ended\n1\n2\n"));
  EXPECT_THAT(read("after"), Not(HasSubstr("SCORE")));
}

TEST_F(Operation, ASuspendedWatcherGivesTheTerminalBackAndTakesItAgain) {
  write_recording("r", {{.seconds = 100, .samples = 40'000}});
  const Outcome outcome = run(R"sh(
    export TERM=xterm; t() { tmux -S socket "$@"; }
    t new-session -d -x 100 -y 30 'HISTFILE= bash --norc'; trap 't kill-server' EXIT
    shows() { await "t capture-pane -p | grep -q '$1'"; }
    t send-keys 'telltale watch --replay r --speed 1' Enter
    for round in 1 2; do
      shows SCORE; t send-keys C-z; shows Stopped; t send-keys 'seq 101 140' Enter; shows '^140'
      t capture-pane -p | grep -o 'SCORE\|^115'; t send-keys fg Enter
    done)sh");
  EXPECT_EQ(outcome.out, "115\n115\n") << outcome.err;
  EXPECT_EQ(outcome.code, 0);
}

TEST(Outlets, AreBoundedAndKeepRoomForWhatIsUrgent) {
  struct Blocked : Sink {
    explicit Blocked(std::shared_future<void> signal) : release(std::move(signal)) {}
    void write(const Message& /*message*/) override { release.wait(); }
    std::shared_future<void> release;
  };
  std::promise<void> release;
  Outlet outlet("blocked", std::make_unique<Blocked>(release.get_future()));
  for (const bool is_urgent : {false, true}) {
    for (int i = 0; i < 10; ++i)
      outlet.put({.text = std::string(1 << 20, 'x'), .is_urgent = is_urgent});
    EXPECT_EQ(outlet.status().queued, is_urgent ? 8U : 4U);
  }
  release.set_value();
  ASSERT_TRUE(outlet.wait_until_empty(std::chrono::seconds(30)));
  EXPECT_EQ(outlet.status().written, 8U);
  EXPECT_EQ(outlet.status().dropped, 12U);
}

}  // namespace
}  // namespace telltale::testing
