#pragma once

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "cli/shell.h"
#include "code/mix.h"
#include "formats/live/writer.h"
#include "models/model_file.h"
#include "watch/builtin_model.h"

namespace telltale::testing {

/// A socket on a loopback port that the kernel chose.
struct LoopbackSocket {
  explicit LoopbackSocket(int type) : socket(::socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(::bind(socket.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    ::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
    port = ntohs(address.sin_port);
  }

  Descriptor socket;
  int port = 0;
};

/// A simulated process, which runs from its start to its end with nothing else.
struct Actor {
  std::string channel = "code.reach.cache_probe";
  double seconds = 0.02;
  Thread who{"loop", -1, -1, "/opt/loop", "", "/jobs/a"};
  int samples = 200;
};

/// Scripts that start services. Whatever they leave running is killed.
class Served : public Shell {
 protected:
  /// `await CONDITION` waits for it. `$port` and `$port2` are free.
  Outcome run(const std::string& script) {
    const std::string ports = fmt::format("port={} port2={}\n", LoopbackSocket(SOCK_STREAM).port,
                                          LoopbackSocket(SOCK_STREAM).port);
    scratch.write("script", ports + R"sh(
      servers=$(dirname "$(which telltale)")/servers/usr
      export XDG_STATE_HOME=$PWD/state PATH=$servers/bin:$servers/sbin:$PATH:/usr/sbin
      trap 'kill -9 $(jobs -p) 2>/dev/null' EXIT
      await() {
        for _ in $(seq 1200); do eval "$1" 2>/dev/null && return; sleep 0.05; done
        echo "timed out: $1" >&2; tail -n 5 ./*err >&2; exit 90
      }
      put() { cat > "$1.new" && mv "$1.new" "$1"; }
      lines() { cat "$1" 2>/dev/null | grep -c "${2:-.}"; }
      metric() { curl -s --noproxy '*' "127.0.0.1:$port2/metrics" | grep -F "telltale_$1 " | grep -v '^#' | cut -d' ' -f2; }
    )sh" + script);
    return sh("timeout 240 bash script");
  }

  void write_recording(const std::string& name, const std::vector<Actor>& actors) const {
    const live::Header header{.code_channels = {kMixChannels.begin(), kMixChannels.end()},
                              .sample_hz = 1000,
                              .sees_kernel = true,
                              .monotonic_start_ns = 5'000'000'000,
                              .unix_start_ns = 1'800'000'000'000'000'000,
                              .host = "simulated-host"};
    LiveWriter writer(scratch.path(name), header, "simulated");
    int64_t now_ns = 0;
    for (int32_t pid = 100; Actor actor : actors) {
      actor.who.pid = ++pid;
      auto code = std::make_shared<live::Code>(
          live::Code{.id = static_cast<uint64_t>(pid),
                     .site = {.address = 4096, .module = actor.who.executable, .symbol = "spin"},
                     .decoded = true,
                     .mix = std::vector<float>(kMixChannels.size())});
      if (!actor.channel.empty())
        code->mix.at(std::ranges::find(kMixChannels, actor.channel) - kMixChannels.begin()) = 1;
      writer.write(live::Process{now_ns, actor.who});
      const int64_t period_ns = std::llround(actor.seconds * 1e9 / actor.samples);
      for (int i = 0; i < actor.samples; ++i)
        writer.write(live::Tick{now_ns += period_ns, pid, pid, 0, period_ns, false, code});
      writer.write(live::Exit{now_ns, pid});
    }
    writer.write(live::End{now_ns});
  }

  /// The built-in model, calling all that it finds by this name.
  void write_model(const std::string& name, const std::string& behaviour,
                   size_t padding = 0) const {
    Model model = builtin_model();
    model.behaviours = {{behaviour}};
    model.provenance.features.append(padding, ' ');
    scratch.write(name, encode_model(model));
  }

  std::vector<nlohmann::json> lines_of(const std::string& name) const {
    return Outcome{.out = read(name)}.lines();
  }

  bool may_watch() { return sh("telltale scan -- true").err.find("paranoid") == std::string::npos; }
};

}  // namespace telltale::testing
