#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sys/un.h>

#include "report/alerts/formats.h"
#include "service/served.h"

namespace telltale::testing {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

class Alerts : public Served {};

/// What OCSF requires of a Detection Finding and of each object in it, from its schema files.
void expect_ocsf(const json& event) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> required{
      {"",
       {"activity_id", "category_uid", "class_uid", "finding_info", "metadata", "severity_id",
        "time", "type_uid"}},
      {"/metadata", {"product", "version"}},
      {"/metadata/product", {"vendor_name", "name"}},
      {"/finding_info", {"uid", "title"}},
      {"/finding_info/analytic", {"type_id", "name"}},
      {"/finding_info/attacks/0", {"technique"}},
      {"/finding_info/attacks/0/technique", {"uid"}},
      {"/device", {"type_id", "hostname"}},
      {"/evidences/0", {"process"}},
      {"/evidences/0/process", {"pid"}},
      {"/evidences/0/process/file", {"name", "type_id"}},
      {"/evidences/0/process/container", {"uid"}}};
  for (const auto& [path, keys] : required) {
    if (!event.contains(json::json_pointer(path)) && !path.empty()) continue;
    for (const std::string& key : keys) {
      const json value = event[json::json_pointer(path)].value(key, json());
      const bool is_number =
          key.ends_with("_id") || key.ends_with("_uid") || key == "time" || key == "pid";
      EXPECT_TRUE(is_number ? value.is_number_integer() : value.is_string() || value.is_object())
          << path << '/' << key << " in " << event;
    }
  }
  EXPECT_EQ(event["class_uid"], 2004);
  EXPECT_EQ(event["category_uid"], 2);
  EXPECT_EQ(event["type_uid"], 100 * 2004 + event["activity_id"].get<int>());
}

std::string received(const Descriptor& socket) {
  std::string text(1 << 16, '\0');
  text.resize(std::max<ssize_t>(0, ::recv(socket.get(), text.data(), text.size(), MSG_DONTWAIT)));
  return text;
}

TEST_F(Alerts, GiveOneFindingInEveryFormat) {
  write_model("m", "scanning");
  write_recording("r", {{.who = {"probe", -1, -1, "/opt/probe", std::string(64, 'c'), "/pod"}}});
  const Outcome outcome = run(
      "telltale watch -m m --replay r --json --output OCSF:o --output falco:f --output syslog:s");
  ASSERT_EQ(outcome.code, 1) << outcome.err;
  const json own = outcome.json();
  EXPECT_EQ(own["attack"], json::array({"T1046"}));
  EXPECT_EQ(own["host"], "simulated-host");
  EXPECT_EQ(own["model"], sh("head -1 m | cut -d' ' -f3 | tr -d '\\n'").out);
  const std::string time = own["time"];
  const int64_t unix_ms = std::stoll(sh("date +%s%3N -d " + time).out);
  EXPECT_NEAR(unix_ms, 1'800'000'000'000 + 1000 * own["alarm_s"].get<double>(), 1);

  const json ocsf = lines_of("o").at(0);
  expect_ocsf(ocsf);
  EXPECT_EQ(ocsf["time"], unix_ms);
  EXPECT_EQ(ocsf["finding_info"]["uid"], own["id"]);
  EXPECT_EQ(ocsf["finding_info"]["attacks"][0]["tactic"]["uid"], "TA0007");
  EXPECT_EQ(ocsf["evidences"][0]["process"]["file"]["name"], "probe");
  EXPECT_EQ(ocsf["evidences"][0]["process"]["container"]["uid"], std::string(64, 'c'));

  const json falco = lines_of("f").at(0);
  EXPECT_EQ(falco["priority"], "Critical");
  EXPECT_EQ(falco["time"], time);
  EXPECT_EQ(falco["output_fields"]["proc.pid"], 101);
  EXPECT_EQ(falco["output_fields"]["container.id"], "cccccccccccc");
  EXPECT_EQ(falco["tags"], json::array({"telltale", "T1046", "mitre_discovery"}));
  EXPECT_EQ(read("s"), "<26>1 " + time + " simulated-host telltale - scanning - " + outcome.out);
}

TEST_F(Alerts, OfBlindnessAreOcsfToo) {
  const Outcome outcome = run("telltale watch --output ocsf --replay " +
                              source_path("tests/data/format-1.tt").string());
  EXPECT_EQ(outcome.code, 3);
  expect_ocsf(outcome.json());
  EXPECT_EQ(outcome.json()["severity_id"], 3);
}

TEST_F(Alerts, ReachSockets) {
  const LoopbackSocket udp(SOCK_DGRAM);
  const LoopbackSocket tcp(SOCK_STREAM);
  ::listen(tcp.socket.get(), 1);
  const Descriptor local(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  scratch.path("log").copy(address.sun_path, sizeof address.sun_path - 1);
  ASSERT_EQ(::bind(local.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);

  write_recording("r", {{}});
  const Outcome outcome = run(fmt::format(
      "telltale watch --replay r --json --output syslog:udp://127.0.0.1:{} --output syslog:log "
      "--output jsonl:tcp://127.0.0.1:{}",
      udp.port, tcp.port));
  ASSERT_EQ(outcome.code, 1) << outcome.err;
  EXPECT_THAT(received(udp.socket),
              ContainsRegex("^<26>1 2027-01-15T08:00:00.[0-9]{6}Z simulated-host "));
  EXPECT_THAT(received(local),
              ContainsRegex("^<26>Jan 1[45] ..:..:00 telltale\\[[0-9]+\\]: \\{\"id\""));
  EXPECT_EQ(received(Descriptor(::accept(tcp.socket.get(), nullptr, nullptr))), outcome.out);
}

TEST_F(Alerts, KeepAHostileNameAsText) {
  const std::string name = "\033]0;x\a\n<13>\"\u009b\u202e=1";
  write_recording("r", {{.who = {name, -1, -1, "/" + name, name, name}}});
  for (const AlertFormat& format : alert_formats()) {
    const Outcome outcome = run(
        fmt::format("telltale watch --replay r --host $'h\\n \\033' --output {}:-", format.name));
    EXPECT_EQ(outcome.code, 1) << outcome.err;
    EXPECT_THAT(outcome.out, MatchesRegex(format.name == "text" ? "[ -~\n]*" : "[ -~]*\n"))
        << format.name;
    EXPECT_THAT(outcome.out, Not(HasSubstr("\n<13>")));
  }
}

RC_GTEST_PROP(AlertFormats, TakeAnyTypeUnderAnyKey, ()) {
  const std::vector<Json> values{nullptr,
                                 -1,
                                 2.5,
                                 true,
                                 "",
                                 "x",
                                 Json::array({1}),
                                 Json::object(),
                                 "9999-99-99",
                                 "2027-01-01T00:00:00.1e99Z"};
  const auto fill = [&](std::initializer_list<const char*> keys) {
    Json object = Json::object();
    for (const char* key : keys) object[key] = *rc::gen::elementOf(values);
    return object;
  };
  Json finding = fill({"time", "host", "model", "run", "score", "behaviour", "trouble", "where"});
  finding.update({{"id", "1"}, {"verdict", "malicious"}});
  if (*rc::gen::arbitrary<bool>())
    finding["where"] = Json::array({fill({"pid", "program", "executable", "container", "line"})});
  const Notice notice = Notice::parse(finding.dump());
  for (const AlertFormat& format : alert_formats()) {
    const std::string line = format.encode(notice, false);
    RC_ASSERT(line.find('\n') == line.size() - 1);
  }
  expect_ocsf(json::parse(ocsf_line(notice, false)));
}

TEST_F(Alerts, KeepTheRecordingOfTheirOwnProcessWithinABound) {
  write_recording("r", {{.channel = "", .seconds = 100, .who = {"bystander"}}, {}, {}, {}});
  scratch.write("kept/finding-mine.tt", "a user's");
  const Outcome outcome = run("telltale watch --replay r --json --keep kept");
  ASSERT_EQ(outcome.lines().size(), 3U) << outcome.err;
  const json finding = outcome.lines()[1];
  const std::string kept = finding["recording"];
  const json explained = sh("telltale explain --json " + kept).json();
  EXPECT_EQ(explained["verdict"], "malicious");
  EXPECT_EQ(explained["where"][0]["pid"], finding["where"][0]["pid"]);
  EXPECT_EQ(sh("telltale watch --json --replay " + kept).json()["id"], finding["id"]);
  EXPECT_EQ(sh("grep -c bystander " + kept + "; stat -c %a " + kept).out, "0\n600\n");

  scratch.write("c", "[keep]\nfolder = 'kept'\nmost_mb = 0.001\n");
  EXPECT_EQ(run("telltale watch --replay r -c c > /dev/null; ls kept | wc -l; cat kept/*mine*").out,
            "2\na user's");
}

}  // namespace
}  // namespace telltale::testing
