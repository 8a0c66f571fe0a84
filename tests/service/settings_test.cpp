#include <gmock/gmock.h>

#include "sensors/process_info.h"
#include "service/settings_file.h"
#include "support/files.h"

namespace telltale::testing {
namespace {

std::string complaint_about(const std::string& text) {
  try {
    parse_settings(text, "c.toml");
  } catch (const Error& error) {
    return error.what() + (" | " + error.hint());
  }
  return "accepted";
}

TEST(SettingsFile, NamesTheLineAndTheCause) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"\nmodle = 'm'", "c.toml:2: unknown key 'modle' | here, use one of: model, host"},
           {"model = m", "c.toml:1: "},
           {"[watch]\nall = 'yes'", "c.toml:2: all: expected true or false"},
           {"[watch]\nall = true\npid = 3", "c.toml:1: more than one thing to watch"},
           {"[watch]\npid = 7e72", "c.toml:2: pid: expected a whole number"},
           {"[watch]\npid = 1.5", "c.toml:2: pid: expected a whole number"},
           {"[keep]\nmost_mb = nan", "c.toml:2: most_mb: expected a number"},
           {"[[output]]\n[[output]]\nformat = 'cef'", "c.toml:3: format: unknown format 'cef'"},
           {"[[output]]\nto = 'https://a:b@x'", "c.toml:2: to: findings cannot go to 'https://'"},
           {"[[output]]\nto = 'udp://x'", "does not end in a port"},
           {"[[exception]]\nbehaviour = 'scanning'",
            "c.toml:1: the exception would cover everything"},
           {"[[exception]]\ncgroup = '/'",
            "c.toml:2: cgroup: the exception would cover everything"},
           {"[[exception]]\nexecutable = 'nmap'",
            "c.toml:2: executable: 'nmap' is not an absolute"},
           {"[[exception]]\ncgroup = 'a'\nexpires = '01/02/2027'",
            "c.toml:3: expires: expected a date"},
           {"[[exception]]\ncgroup = 'a'\nexpiry = 2027-01-02", "c.toml:3: unknown key 'expiry'"},
           {"[metrics]\nlisten = '1,2'", "c.toml:2: listen: "},
           {"[fleet]\ngroup = 'a.>'", "c.toml:2: group: 'a.>' cannot name a group"},
           {"[fleet]\nkey = 'k'", "c.toml:1: there is a key, but no certificate"},
           {"[fleet]\npassword_file = 'p'", "c.toml:1: there is a password_file, but no user"},
           {"[fleet]\nservers = 'nats://:4222'", "c.toml:2: servers: a server's URL has no host"},
           {"[fleet]\nservers = 'nats://me:secret'", "servers: a server's URL does not end in a"},
           {"[fleet]\nservers = ['tls://me:a/b@[::1]', '[::1]:1', 'nats://hub:1/']", "accepted"},
           {"host = 'a'\nHost = 'b'", "it is given twice"},
           {"a = " + std::string(100'000, '['), "c.toml:1: "},
           {"a" + std::string(100'000, '.'), "c.toml:1: the line has over 1000 dots"}}) {
    EXPECT_THAT(complaint_about(text), ::testing::HasSubstr(expected));
  }
}

TEST(SettingsFile, ReadsAsPeopleSaveIt) {
  const Settings settings = parse_settings(
      "\xef\xbb\xbfModel = 'm'\r\n\r\n[Output]\r\nFormat = 'OCSF'\r\nto = 'logs/../o'\r\n"
      "[metrics]\r\nlisten = 9000\r\n[fleet]\r\nservers = 'hub'\r\n",
      "/etc/t/c.toml");
  EXPECT_EQ(settings.model, "/etc/t/m");
  EXPECT_EQ(settings.outputs.at(0).format->name, "ocsf");
  EXPECT_EQ(settings.outputs.at(0).place, "/etc/t/o");
  EXPECT_EQ(settings.metrics, "127.0.0.1:9000");
  EXPECT_EQ(settings.fleet.access.servers, std::vector<std::string>{"hub"});
}

TEST(SettingsFile, OfThePackageWatchesAllAndListensOnLoopback) {
  const Settings settings = read_settings(source_path("packaging/telltale.toml"));
  EXPECT_EQ(settings.target, Target::all_cpus());
  EXPECT_EQ(settings.metrics, "127.0.0.1:9635");
}

TEST(ExceptionRules, CoverWhatTheyNameUntilTheyExpire) {
  const auto covers = [](const std::string& rule, const Json& places, int64_t unix_s = 0) {
    const Notice notice{{{"behaviour", "scanning"}, {"where", places}}};
    return is_excepted(parse_settings("[[exception]]\n" + rule, "c").exceptions, notice,
                       unix_s * 1'000'000'000);
  };
  const Json place{{"executable", "/opt/a/scan"}, {"cgroup", "/system.slice/a\\x2db.service/1"}};
  const Json one = Json::array({place});
  EXPECT_TRUE(covers("executable = '/opt/a/scan'", one));
  EXPECT_TRUE(covers("executable = '/opt/*/scan'\nbehaviour = 'Scanning'", one));
  EXPECT_TRUE(covers("cgroup = 'system.slice/a\\x2db.service/'", one));
  EXPECT_TRUE(covers("cgroup = '/sys/fs/cgroup/system.slice'", one));
  EXPECT_FALSE(covers("executable = '/opt/*'", one));
  EXPECT_FALSE(covers("cgroup = '/system'", one));
  EXPECT_FALSE(covers("executable = '/opt/a/scan'\ncgroup = '/user.slice'", one));
  EXPECT_FALSE(covers("executable = '/opt/a/scan'\nbehaviour = 'flooding'", one));
  EXPECT_FALSE(covers("cgroup = '*'", Json::array({place, {{"executable", "/gone"}}})));
  EXPECT_FALSE(covers("cgroup = '*'", Json::array()));
  for (const std::string when : {"2027-01-15T08:00:00Z", "'2027-01-15 09:00:00+01:00'"}) {
    EXPECT_TRUE(covers("cgroup = '*'\nexpires = " + when, one, 1'799'999'999));
    EXPECT_FALSE(covers("cgroup = '*'\nexpires = " + when, one, 1'800'000'000));
  }
}

TEST(Cgroups, AreThoseOfSystemdOrElseOfAnyHierarchy) {
  EXPECT_EQ(cgroup_in("0::/a.slice/b:c\n"), "/a.slice/b:c");
  EXPECT_EQ(cgroup_in("4:memory:/m\n1:name=systemd:/s\n0::/\n"), "/s");
  EXPECT_EQ(cgroup_in("5:pids:/\n4:memory:/m\n0::/u\n"), "/u");
  EXPECT_EQ(cgroup_in("5:pids:/\n4:memory:/m\n0::/\n"), "/m");
}

}  // namespace
}  // namespace telltale::testing
