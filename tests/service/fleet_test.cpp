#include <set>

#include "fleet/link.h"
#include "fleet/spool.h"
#include "service/served.h"
#include "service/server/assessment.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// With a real nats-server on loopback, which `serve` starts.
class Fleet : public Served {
 protected:
  Outcome with_server(const std::string& script) {
    return run(R"sh(
      at="--server nats://127.0.0.1:$port"
      serve() {
        : > server.err; nats-server -a 127.0.0.1 -p $port -js -sd store "$@" 2> server.err & server=$!
        await 'grep -q "Server is ready" server.err'
      }
      crash() { kill -9 "$@"; wait "$@"; } 2> /dev/null
    )sh" + script);
  }

  std::multiset<std::string> ids_in(const std::string& name) const {
    std::multiset<std::string> ids;
    for (const auto& finding : lines_of(name)) ids.insert(finding["id"].get<std::string>());
    return ids;
  }
};

TEST_F(Fleet, Of200AgentsLosesAndRepeatsNothingWhenAnyPartIsKilled) {
  write_recording("r", std::vector<Actor>(5, {.seconds = 1}));
  const Outcome outcome = with_server(R"sh(
    for n in $(seq 200); do telltale watch --replay r --host agent$n --json; done > expected
    for n in $(seq 40); do telltale watch --replay r --host device$n --json; done >> expected
    agent() { telltale watch --replay r --speed 1 --host agent$1 --state s$1 $at > /dev/null 2>> agents.log & agents[$1]=$!; }
    work() { telltale work $at > /dev/null 2>> work.err & worker=$!; }
    serve
    telltale collect $at --output jsonl:collected 2> collect.err &
    for n in $(seq 200); do agent $n; done
    for n in $(seq 40); do telltale send r --host device$n --state d$n $at > /dev/null; done
    work; await '[ $(lines collected device) -gt 0 ]'; crash $worker; work
    await '[ $(lines collected) -gt 200 ]'
    crash $server; sleep 1
    for n in $(seq 1 4 200); do crash ${agents[n]}; agent $n; done
    serve; await '[ $(lines collected) -gt 700 ]'
    crash $server; serve
    wait ${agents[@]}
    telltale work $at --drain > /dev/null
    await '[ $(lines collected) -ge 1200 ]'
    telltale collect $at --name audit --drain --json > stored
    find s*/spool d*/spool -name '*.parcel' | wc -l)sh");
  ASSERT_EQ(outcome.out, "0\n") << outcome.err;
  ASSERT_EQ(ids_in("expected").size(), 1200U);
  EXPECT_TRUE(ids_in("collected") == ids_in("expected")) << ids_in("collected").size();
  EXPECT_TRUE(ids_in("stored") == ids_in("expected")) << ids_in("stored").size();
}

TEST_F(Fleet, ASpoolOutlivesItsAgentAndItsServer) {
  write_recording("r", {{}, {}, {.channel = "", .seconds = 200}});
  write_recording("quiet", {{.channel = ""}});
  const Outcome outcome = with_server(R"sh(
    telltale watch --replay r --speed 1 $at --json > told 2> err &
    await '[ $(ls state/telltale/spool | wc -l) = 2 ] && grep -q "cannot connect" err'; crash $!
    stat -c %a state/telltale/spool state/telltale/spool/* | uniq
    serve; telltale watch --replay quiet $at
    telltale collect $at --drain --json > collected; telltale collect $at --drain | wc -l
    grep -v trouble told | cmp - collected)sh");
  EXPECT_EQ(outcome.out, "700\n600\n0\n") << outcome.err;
  EXPECT_EQ(outcome.code, 0);
}

TEST_F(Fleet, ACollectorKeepsWhatItIsWritingAndAfterAKillRepeatsNothing) {
  write_recording("r", {{}, {}, {}});
  const Outcome outcome = with_server(R"sh(
    serve; telltale watch --replay r $at --json > told
    telltale collect $at --name full --drain > /dev/full; echo "full $?"
    mkfifo unread; telltale collect $at --output jsonl:out --output jsonl:unread & first=$!
    await '[ $(lines out malicious) = 3 ]'
    telltale collect $at --duration 6 | wc -l
    crash $first; grep malicious out | head -c -9 | put out
    telltale collect $at --drain --output jsonl:out
    sed 3d out | cmp - told)sh");
  EXPECT_EQ(outcome.out, "full 2\n0\n") << outcome.err;
  EXPECT_EQ(outcome.code, 0);
}

TEST_F(Fleet, AServerWithoutJetStreamIsNamedAndASilentOneIsLeft) {
  const Outcome outcome = with_server(R"sh(
    serve --js=false; telltale collect $at --drain 2>&1 | grep -c 'FINDINGS: .\|with JetStream'
    crash $server; serve; echo 1 > small; mkfifo large
    timeout 70 telltale send $at small large & sender=$!
    await '[ -d store/jetstream/*/streams/TELLTALE_RECORDINGS ]'; kill -STOP $server
    head -c 1000000 /dev/urandom > large; wait $sender; echo "exit $?")sh");
  EXPECT_THAT(outcome.out, ::testing::MatchesRegex("2\nsent [01] messages?\nexit 2\n"))
      << outcome.err;
}

TEST_F(Fleet, AgentsTakeALargeModelRememberItAndRefuseOneThatCannotWatch) {
  write_model("large", "deployed", 3'000'000);
  write_recording("r", std::vector<Actor>(300, {.seconds = 0.3}));
  write_recording("one", {{}});
  const Outcome outcome =
      with_server("whole=" + source_path("tests/data/format-1-linear.model").string() + R"sh(
    serve
    telltale watch --replay r --speed 1 $at --json --metrics $port2 > out 2> err &
    telltale watch --replay r --speed 1 $at --group others --json > others 2> others.err &
    await 'grep -q cache-timing out'
    telltale deploy $at large > /dev/null; await 'grep -q deployed out'
    head -c 5000 large > cut; telltale deploy $at cut; echo "cut $?"
    telltale deploy $at $whole > /dev/null; await 'grep -q "refused the fleet.s model" out'
    n=$(lines out deployed); await '[ $(lines out deployed) -gt $n ]'
    echo "others $(lines others deployed)"
    health() { metric 'healthy{part="settings"}'; }
    echo "healthy $(health)"; telltale deploy $at large > /dev/null; await '[ $(health) = 1 ]'
    telltale send one $at --host device > /dev/null
    telltale work $at --drain | grep -c deployed
    crash $server
    telltale watch --replay r --speed 1 $at --json > again 2> /dev/null &
    await 'grep -q malicious again'; lines again cache-timing)sh");
  EXPECT_EQ(outcome.out, "cut 2\nothers 0\nhealthy 0\n1\n0\n") << outcome.err;
}

TEST_F(Fleet, WorkersScoreAnyFormatAsScanDoesAndOpenNoFileForADevice) {
  const std::string table = source_path("tests/data/simulated.csv");
  scratch.write("manifest.csv", "path,label\n" + table + ",benign\n");
  scratch.write("junk", std::string("\0\1\2", 3));
  const Outcome outcome = with_server(fmt::format(R"sh(
    serve; telltale train {0} -o m --kind tree > /dev/null
    telltale scan -m m --json {0} | grep -v '"benign"' > scanned
    telltale send $at --host cam.1 {0} manifest.csv junk
    head -c 2000000 /dev/urandom > huge; telltale send $at huge > /dev/null; echo "huge $?"
    telltale work $at -m m --drain > /dev/null; telltale collect $at --drain --json > collected)sh",
                                                  table));
  EXPECT_EQ(outcome.out, "sent 3 messages\nhuge 2\n") << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("raise max_payload"));
  const auto scanned = lines_of("scanned");
  const auto collected = lines_of("collected");
  ASSERT_EQ(collected.size(), scanned.size() + 3);
  ASSERT_GT(scanned.size(), 0U);
  for (size_t i = 0; i < scanned.size(); ++i) {
    EXPECT_EQ(collected[i + 1]["host"], "cam.1");
    for (const char* key : {"run", "verdict", "score"})
      EXPECT_EQ(collected[i + 1][key], scanned[i][key]);
  }
  EXPECT_THAT(read("collected"), HasSubstr("a manifest file is not read from another host"));
  EXPECT_EQ(collected.back()["verdict"], "unknown");
}

TEST_F(Fleet, ADeviceSendsWhatItRunsInPieces) {
  if (!may_watch()) GTEST_SKIP() << "no right to use perf events";
  const Outcome outcome = with_server(R"sh(
    serve; telltale send $at --piece 1 -F 2000 -- flush-reload-asm-O2 2.5 > /dev/null
    telltale work $at --drain > /dev/null; telltale collect $at --drain --json | grep malicious)sh");
  const auto findings = outcome.lines();
  ASSERT_GE(findings.size(), 2U) << outcome.err;
  EXPECT_EQ(findings[1]["where"][0]["symbol"], "flush_reload_asm");
  EXPECT_LT(findings[0]["time"], findings[1]["time"]);
}

TEST_F(Fleet, UsesTlsAndPasswordsAndNeedsFewPermissions) {
  write_recording("r", {{}});
  write_model("m", "deployed");
  const Outcome outcome = with_server(R"sh(
    certify() {
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=$1 \
        -addext subjectAltName=DNS:localhost -keyout $1.key -out $1.pem "${@:2}" 2> /dev/null
    }
    certify ca; certify stranger; for who in hub client; do certify $who -CA ca.pem -CAkey ca.key; done
    cat > server.conf <<END
      tls { cert_file: hub.pem, key_file: hub.key, ca_file: ca.pem, verify: true }
      authorization { users: [
        {user: admin, password: s3cret}
        {user: web-7, password: s3cret, permissions: {
          publish: ["telltale.findings.web-7", "\$JS.API.STREAM.MSG.GET.TELLTALE_MODELS"]
          subscribe: ["_INBOX.web-7.>", "telltale.models.>"]}}]}
END
    serve -c server.conf; echo s3cret > right; echo wrong > wrong
    as() {
      printf "host = 'web-7'\n[fleet]\nservers = 'tls://${4:-localhost}:$port'\nuser = '$1'\npassword_file = '${2:-right}'
              ca = '${3:-ca}.pem'\ncertificate = 'client.pem'\nkey = 'client.key'" > c
    }
    as admin wrong; telltale collect -c c --drain; echo "password $?"
    as admin right stranger; telltale collect -c c --drain; echo "authority $?"
    as admin right ca 127.0.0.1; telltale collect -c c --drain; echo "name $?"
    telltale collect --server nats://admin:s3cret@127.0.0.1:$port --drain; echo "plain $?"
    as admin; telltale collect -c c --drain; telltale deploy -c c m > /dev/null
    as web-7; telltale watch -c c --replay r --speed 0.005 > /dev/null
    as admin; telltale collect -c c --drain | cut -d' ' -f3-7)sh");
  EXPECT_EQ(outcome.out,
            "password 2\nauthority 2\nname 2\nplain 2\nweb-7  Malicious behaviour: deployed\n")
      << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("Authorization Violation"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("s3cret")));
}

TEST_F(Served, AWorkerBoundsWhatItUnpacksAndWhatItTells) {
  ASSERT_EQ(run(R"sh(
    seq 1 300000 > noise; (cat noise; yes 1 | head -c 64M) | gzip -1 > huge
    (echo unheard,of; yes 5,7 | head -10003) > rows)sh")
                .code,
            0);
  const telltale::Setup setup{.model = model_at(source_path("tests/data/format-1-trees.model"))};
  const auto findings_in = [&](const std::string& name) {
    return assess({.parcel = {.name = name, .body = read(name)}}, "device", setup).findings;
  };
  EXPECT_EQ(findings_in("huge").at(0)["reason"], "huge: it unpacks to over 64 MiB");
  const std::vector<Notice> findings = findings_in("rows");
  EXPECT_EQ(findings.size(), 10'001U);
  EXPECT_EQ(findings.back()["reason"], "left out 3 findings");
}

TEST(ReceivedFindings, MayNotBeSoWideThatReadingThemTakesMinutes) {
  const auto with = [](const char* open, const char* part, size_t parts, const char* close) {
    std::string text = std::string(R"({"id":"a","verdict":"malicious","where":)") + open;
    for (size_t i = 0; i < parts; ++i)
      text += (i > 0 ? "," : "") + fmt::format(fmt::runtime(part), i);
    return Notice::parse(text + close + "}");
  };
  EXPECT_EQ(with("[", R"({{"pid":{}}})", kMostPlacesSent, "]").places().size(), kMostPlacesSent);
  EXPECT_THROW(with("[", "{{}}", 300'000, "]"), Error);
  EXPECT_THROW(with("[", "{}", 100'000, "]"), Error);
  EXPECT_THROW(with("{", R"("{}":{{}})", 1000, "}"), Error);
}

TEST(Spools, AreBoundedKeepTheirOrderAndTellOfDamage) {
  const Scratch scratch;
  fleet::Spool spool(scratch.path("spool"));
  for (const char* id : {"c", "b", "a"})
    spool.add({"s", id, "", std::string("\n\0body", 6)}, 3 * 4096);
  EXPECT_THROW(spool.add({"s", "d"}, 3 * 4096), Error);

  fleet::Spool reopened(scratch.path("spool"));
  EXPECT_EQ(reopened.front()->id, "c");
  EXPECT_EQ(reopened.front()->body, std::string("\n\0body", 6));
  reopened.pop();
  EXPECT_EQ(spool.front()->id, "b");
  for (const auto& file : std::filesystem::directory_iterator(scratch.path("spool")))
    std::filesystem::resize_file(file, file.file_size() - 1);
  EXPECT_THROW(spool.front(), fleet::Undeliverable);
}

TEST(Spools, UseMemoryUntilTheDiskRecovers) {
  const Scratch scratch;
  fleet::Spool spool(scratch.write("a-file", ""));
  spool.add({"s", "id", "", "body"}, 4096);
  spool.retry_disk();
  EXPECT_EQ(spool.size().only_in_memory, 1U);
  EXPECT_EQ(spool.front()->body, "body");

  std::filesystem::remove(scratch.path("a-file"));
  spool.retry_disk();
  EXPECT_EQ(spool.size().only_in_memory, 0U);
  EXPECT_EQ(spool.size().fault, "");
  EXPECT_EQ(fleet::Spool(scratch.path("a-file")).front()->body, "body");
}

}  // namespace
}  // namespace telltale::testing
