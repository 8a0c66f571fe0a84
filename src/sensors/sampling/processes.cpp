#include "sensors/sampling/processes.h"

#include <fmt/core.h>

#include <cerrno>

#include "sensors/kernel/fields.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {
namespace {

/// Reads lines of the form `START-END rwxp OFFSET DEVICE INODE PATH`.
void append_executable_mappings(std::string_view maps, pid_t pid, int64_t time_ns,
                                std::vector<Observation>& out) {
  while (!maps.empty()) {
    std::string_view line = take_field(maps, '\n');
    const auto take_number = [&line](char separator, int base) {
      return integer_in<uint64_t>(take_field(line, separator), base).value_or(0);
    };
    const uint64_t start = take_number('-', 16);
    const uint64_t end = take_number(' ', 16);
    const std::string_view rights = take_field(line, ' ');
    if (rights.find('x') == line.npos || end <= start) continue;
    const uint64_t file_offset = take_number(' ', 16);
    take_field(line, ' ');
    const uint64_t inode = take_number(' ', 10);
    out.emplace_back(Mapping{time_ns, pid, start, end - start, file_offset, std::string(trim(line)),
                             inode, rights.find('w') != line.npos});
  }
}

}  // namespace

bool Processes::knows(pid_t pid, pid_t tid) const {
  const auto found = known_.find(pid);
  return found != known_.end() && found->second.threads.contains(tid);
}

std::vector<pid_t> Processes::pids() const {
  std::vector<pid_t> pids;
  pids.reserve(known_.size());
  for (const auto& [pid, process] : known_) pids.push_back(pid);
  return pids;
}

bool Processes::introduce(pid_t pid, pid_t tid, int64_t time_ns, std::vector<Observation>& out) {
  // 0 is the idle task, or a process outside our pid namespace.
  if (pid <= 0 || pid == ignored_) return false;
  const auto found = known_.find(pid);
  const bool is_new = found == known_.end();
  if (!is_new && !found->second.stale) return true;

  // The thread's own view, because the main thread may have exited and have none.
  const auto maps = kernel_.read_file(fmt::format("/proc/{}/task/{}/maps", pid, tid));
  const bool forbidden = !maps && (errno == EACCES || errno == EPERM);
  if (!forbidden && (!maps || maps->empty())) return !is_new;

  // Threads are only added: the ends of those that have gone may be still to come.
  const std::vector<pid_t> threads = threads_of(kernel_, pid);
  Process& process = known_[pid];
  process.threads.insert(threads.begin(), threads.end());
  process.threads.insert(tid);
  process.stale = false;
  if (is_new) {
    const std::string name = kernel_.read_file(fmt::format("/proc/{}/comm", pid)).value_or("");
    out.emplace_back(Exec{time_ns, pid, std::string(trim(name))});
  }
  if (maps) {
    append_executable_mappings(*maps, pid, time_ns, out);
  } else {
    report_unreadable(pid, time_ns, out);
  }
  return true;
}

void Processes::report_unreadable(pid_t pid, int64_t time_ns, std::vector<Observation>& out) {
  if (std::exchange(said_unreadable_, true)) return;
  out.emplace_back(Trouble{
      .time_ns = time_ns,
      .message = fmt::format("may not read the memory map of process {}, and perhaps others", pid),
      .hint = "run as root, or also grant CAP_SYS_PTRACE"});
}

void Processes::start(const ThreadStart& thread, int64_t time_ns, std::vector<Observation>& out) {
  if (thread.tid != thread.pid) {
    if (knows(thread.pid)) known_[thread.pid].threads.insert(thread.tid);
    return;
  }
  // Its id was used before, and that process's end was lost.
  if (known_.erase(thread.pid) > 0) out.emplace_back(Exit{time_ns, thread.pid});
  // The child may be gone before we can read its mappings, but they are the parent's.
  if (thread.pid <= 0 || !introduce(thread.parent_pid, thread.parent_tid, time_ns, out)) return;
  known_[thread.pid] = {.threads = {thread.tid}};
  out.emplace_back(Fork{time_ns, thread.pid, thread.parent_pid});
}

void Processes::exec(Exec exec, std::vector<Observation>& out) {
  if (exec.pid <= 0 || exec.pid == ignored_) return;
  // Whichever thread called exec is now the only one, and has the id of the process.
  known_[exec.pid] = {.threads = {exec.pid}};
  out.emplace_back(std::move(exec));
}

void Processes::end(const ThreadEnd& thread, int64_t time_ns, std::vector<Observation>& out) {
  const auto found = known_.find(thread.pid);
  if (found == known_.end()) return;
  found->second.threads.erase(thread.tid);
  if (!found->second.threads.empty()) return;
  known_.erase(found);
  out.emplace_back(Exit{time_ns, thread.pid});
}

void Processes::distrust() {
  for (auto& [pid, process] : known_) process.stale = true;
}

std::vector<pid_t> Processes::sweep(int64_t time_ns, std::vector<Observation>& out) {
  std::vector<pid_t> gone;
  for (auto& [pid, process] : known_) {
    const bool missing = !kernel_.open_folder(fmt::format("/proc/{}", pid)) && errno == ENOENT;
    if (std::exchange(process.missed, missing) && missing) gone.push_back(pid);
  }
  for (const pid_t pid : gone) {
    known_.erase(pid);
    out.emplace_back(Exit{time_ns, pid});
  }
  return gone;
}

}  // namespace telltale::sensors
