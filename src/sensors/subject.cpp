#include "sensors/subject.h"

#include <fmt/core.h>

#include <cerrno>

#include "base/error.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {

Subject::Subject(Kernel& kernel, const Target& target, bool command_output_to_stderr)
    : kernel_(kernel) {
  switch (target.kind) {
    case Target::Kind::kCommand:
      if (target.argv.empty()) throw Error("no command to run", "give one after --");
      command_ = kernel.hold_command(target.argv, command_output_to_stderr);
      pid_ = command_->pid();
      break;
    case Target::Kind::kProcess:
      find_process(target.pid);
      break;
    case Target::Kind::kCgroup:
      find_cgroup(target.path);
      break;
    case Target::Kind::kAllCpus:
      break;
  }
  if (follows_tasks()) exit_ = kernel.watch_exit(pid_);
}

void Subject::find_process(pid_t pid) {
  const std::string name = std::to_string(pid);
  const std::string process = status_field(kernel_, name, "Tgid");
  if (process.empty()) {
    throw Error(fmt::format("there is no process {}", pid), "find its id with ps or pgrep");
  }
  if (process != name) {
    throw Error(fmt::format("{} is a thread", pid), fmt::format("watch its process, {}", process));
  }
  pid_ = pid;
  folder_ = "/proc/" + name;
}

void Subject::find_cgroup(const std::string& path) {
  const std::string mount = cgroup_mount(kernel_);
  for (const std::string& folder : {fmt::format("{}/{}", mount, path), path}) {
    if (path.empty() || !kernel_.read_file(folder + "/cgroup.procs")) continue;
    cgroup_ = kernel_.open_folder(folder);
    if (!cgroup_) throw system_failure(folder, "cannot open the cgroup");
    folder_ = folder;
    return;
  }
  throw Error(fmt::format("there is no cgroup '{}'", path),
              mount.empty() ? "mount them: sudo mount -t cgroup2 none /sys/fs/cgroup"
                            : fmt::format("name a folder below {}", mount));
}

bool Subject::has_ended(bool exit_fd_is_ready) const {
  if (exit_ && !exit_fd_is_ready) return false;
  if (command_) return command_->exit_status().has_value();
  return exit_ || (!folder_.empty() && !kernel_.open_folder(folder_) && errno == ENOENT);
}

}  // namespace telltale::sensors
