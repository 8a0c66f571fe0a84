#pragma once

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <map>
#include <set>

#include "base/error.h"
#include "record_bytes.h"
#include "sensors/kernel/kernel.h"

namespace telltale::testing {

/// A machine with two CPUs and a PMU, whose clock moves only when something waits on it.
/// Its descriptors are real ones, so that leaks are real too.
class FakeKernel : public sensors::Kernel {
 public:
  static constexpr pid_t kOwnPid = 5;
  static constexpr pid_t kCommandPid = 100;

  struct Opened {
    perf_event_attr attr;
    sensors::Place place;
    int fd;
    int leader;
    uint64_t id;
    Words reading = {0, 0, 0};
  };

  std::map<std::string, std::string> files = {
      {"/sys/devices/system/cpu/online", "0-1\n"},
      {"/proc/self/mounts", "cgroup2 /cg cgroup2 rw 0 0\n"},
      {"/cg/cgroup.procs", ""},
      {"/cg/web/cgroup.procs", ""},
  };
  std::set<std::string> forbidden_files;
  std::map<std::string, sensors::EventCode> vendor_events;
  /// Returns an errno, or 0 to let the event open.
  std::function<int(const perf_event_attr&, sensors::Place)> refuse = [](auto&, auto) { return 0; };
  size_t free_counters = 4;
  uint64_t trial_count = 1'000'000;
  size_t largest_ring = SIZE_MAX;
  rlimit descriptors{1024, 524288};
  /// The call of that number fails, counting from 1.
  int failing_call = 0;
  int failing_errno = EIO;

  int calls = 0;
  int64_t time_ns = 0;
  std::vector<Opened> opened;
  std::map<std::byte*, std::pair<int, Bytes>> rings;  ///< With the CPU of each.
  size_t waited_on = 0;
  bool command_released = false;
  bool command_exists = false;
  std::optional<int> command_status;

  void add_process(pid_t pid, const std::vector<pid_t>& threads, const std::string& maps) {
    files[fmt::format("/proc/{}/comm", pid)] = "old\n";
    for (const pid_t tid : threads) {
      files[fmt::format("/proc/{}/status", tid)] = fmt::format("Tgid:\t{}\n", pid);
      files[fmt::format("/proc/{}/task/{}/maps", pid, tid)] = maps;
    }
  }

  /// The events that are still open and fit the test, oldest first.
  std::vector<Opened*> events(const std::function<bool(const Opened&)>& fits) {
    std::vector<Opened*> found;
    for (Opened& event : opened) {
      if (::fcntl(event.fd, F_GETFD) >= 0 && fits(event)) found.push_back(&event);
    }
    return found;
  }

  void write(int cpu, const Bytes& record) {
    for (auto& [address, ring] : rings) {
      if (ring.first != cpu) continue;
      auto& control = *reinterpret_cast<perf_event_mmap_page*>(address);
      uint64_t head = control.data_head;
      write_around(std::span(ring.second).subspan(::getpagesize()), head, record);
      control.data_head = head;
    }
  }

  Descriptor open_event(const perf_event_attr& attr, sensors::Place place, int group_fd) override {
    if (fails() || (errno = refuse(attr, place)) != 0) return Descriptor();
    Descriptor file = new_descriptor();
    opened.push_back({attr, place, file.get(), group_fd, ++last_id_});
    return file;
  }

  bool control_event(int fd, unsigned long request, uintptr_t argument) override {
    if (fails()) return false;
    auto* word = reinterpret_cast<uint64_t*>(argument);
    if (request == PERF_EVENT_IOC_ID) *word = event_at(fd).id;
    if (request == PERF_EVENT_IOC_PERIOD) event_at(fd).attr.sample_period = *word;
    if (request == PERF_EVENT_IOC_ENABLE) event_at(fd).attr.disabled = false;
    return true;
  }

  size_t read_event(int fd, std::span<uint64_t> words) override {
    if (fails()) return 0;
    Words reading = event_at(fd).reading;
    if (event_at(fd).place.tid == sensors::Place::kCallingThread) {
      const size_t members = events([fd](const Opened& e) { return e.leader == fd; }).size();
      reading = {members + 1, 10, members <= free_counters ? 10u : 0u, 0};
      reading.resize(reading.size() + members, trial_count);
    }
    std::ranges::copy(reading, words.begin());
    return reading.size();
  }

  std::span<std::byte> map_ring(int fd, size_t bytes) override {
    if (fails()) return {};
    errno = EPERM;
    if (bytes > largest_ring) return {};
    Bytes memory(bytes);
    std::byte* address = memory.data();
    rings[address] = {event_at(fd).place.cpu, std::move(memory)};
    return {address, bytes};
  }

  void unmap_ring(std::span<std::byte> memory) override { rings.erase(memory.data()); }

  std::optional<sensors::EventCode> vendor_event(const std::string& name) override {
    if (fails() || !vendor_events.contains(name)) return std::nullopt;
    return vendor_events[name];
  }

  int64_t now_ns() override { return time_ns; }

  void wait(std::span<pollfd> waited, int64_t timeout_ns) override {
    waited_on = waited.size();
    time_ns += timeout_ns;
    if (command_status) waited.front().revents = POLLIN;
  }

  std::optional<std::string> read_file(const std::string& path) override {
    if (fails()) return std::nullopt;
    errno = forbidden_files.contains(path) ? EACCES : ENOENT;
    if (errno == EACCES || !files.contains(path)) return std::nullopt;
    return files[path];
  }

  std::string read_link(const std::string& path) override { return read_file(path).value_or(""); }

  std::vector<std::string> list_folder(const std::string& path) override {
    if (fails()) return {};
    std::set<std::string> names;
    for (const auto& [file, text] : files) {
      const size_t start = path.size() + 1;
      if (file.starts_with(path + '/'))
        names.insert(file.substr(start, file.find('/', start) - start));
    }
    errno = ENOENT;
    return {names.begin(), names.end()};
  }

  Descriptor open_folder(const std::string& path) override {
    return list_folder(path).empty() ? Descriptor() : new_descriptor();
  }

  rlimit limit(int /*resource*/) override { return descriptors; }

  bool set_limit(int /*resource*/, rlimit value) override {
    if (fails()) return false;
    descriptors = value;
    return true;
  }

  pid_t own_pid() override { return kOwnPid; }

  std::unique_ptr<sensors::Command> hold_command(const std::vector<std::string>& /*argv*/,
                                                 bool /*output_to_stderr*/) override {
    if (fails()) throw Error("cannot fork");
    return std::make_unique<FakeCommand>(*this);
  }

  Descriptor watch_exit(pid_t /*pid*/) override {
    return fails() ? Descriptor() : new_descriptor();
  }

 private:
  struct FakeCommand : sensors::Command {
    explicit FakeCommand(FakeKernel& owner) : kernel(owner) { kernel.command_exists = true; }
    ~FakeCommand() override { kernel.command_exists = false; }
    pid_t pid() const override { return kCommandPid; }
    void release() override {
      if (kernel.fails()) throw Error("cannot exec");
      kernel.command_released = true;
    }
    void signal(int number) override { kernel.command_status = 128 + number; }
    std::optional<int> exit_status() override { return kernel.command_status; }

    FakeKernel& kernel;
  };

  bool fails() {
    errno = failing_errno;
    return ++calls == failing_call;
  }

  /// Whatever had the same number before has been closed.
  Descriptor new_descriptor() {
    Descriptor file(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    std::erase_if(opened, [&](const Opened& event) { return event.fd == file.get(); });
    return file;
  }

  Opened& event_at(int fd) { return *std::ranges::find(opened, fd, &Opened::fd); }

  uint64_t last_id_ = 0;
};

}  // namespace telltale::testing
