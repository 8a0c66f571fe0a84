#include "sensors/process_info.h"

#include <fmt/core.h>

#include "sensors/kernel/fields.h"

namespace telltale {
namespace {

constexpr size_t kIdDigits = 64;
constexpr std::string_view kLxcPrefix = "lxc.payload.";

/// The id in `ID`, `docker-ID.scope`, `cri-containerd-ID.scope`, `crio-ID`, `libpod-ID.scope` or
/// `SLICE:cri-containerd:ID`.
std::string_view id_in(std::string_view folder) {
  // The monitor of a container runs outside it.
  if (folder.find("-conmon-") != folder.npos) return {};
  if (folder.ends_with(".scope")) folder = folder.substr(0, folder.rfind('.'));
  const std::string_view id = folder.substr(folder.find_last_of("-:") + 1);
  const bool is_id = id.size() == kIdDigits && id.find_first_not_of("0123456789abcdef") == id.npos;
  return is_id ? id : std::string_view();
}

/// The outermost, since a container can name the cgroups inside it as it likes.
std::string_view container_on(std::string_view path) {
  for (std::string_view parent; !path.empty();) {
    const std::string_view folder = take_field(path, '/');
    if (parent == "lxc" || parent == "lxc.payload") return folder;
    if (folder.starts_with(kLxcPrefix)) return folder.substr(kLxcPrefix.size());
    if (const std::string_view id = id_in(folder); !id.empty()) return id;
    parent = folder;
  }
  return {};
}

}  // namespace

std::string container_in(std::string_view cgroup_file) {
  while (!cgroup_file.empty()) {
    const std::string_view container = container_on(take_field(cgroup_file, '\n'));
    if (!container.empty()) return std::string(container);
  }
  return {};
}

std::string cgroup_in(std::string_view cgroup_file) {
  // The unified hierarchy, which names no controllers, comes last.
  std::string_view chosen;
  while (!cgroup_file.empty()) {
    std::string_view path = take_field(cgroup_file, '\n');
    take_field(path, ':');
    const std::string_view controllers = take_field(path, ':');
    const bool is_preferred = controllers.empty() || controllers == "name=systemd";
    if (chosen.size() <= 1 || (is_preferred && path.size() > 1)) chosen = path;
  }
  return std::string(chosen);
}

ProcessInfo describe_process(pid_t pid, sensors::Kernel& kernel) {
  const std::string cgroups = kernel.read_file(fmt::format("/proc/{}/cgroup", pid)).value_or("");
  return {kernel.read_link(fmt::format("/proc/{}/exe", pid)), container_in(cgroups),
          cgroup_in(cgroups)};
}

}  // namespace telltale
