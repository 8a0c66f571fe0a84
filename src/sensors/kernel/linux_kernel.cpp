#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <filesystem>

#include "sensors/kernel/kernel.h"
#include "sensors/kernel/linux_command.h"
#include "sensors/kernel/vendor_events.h"

namespace telltale::sensors {
namespace {

class LinuxKernel final : public Kernel {
 public:
  Descriptor open_event(const perf_event_attr& attr, Place place, int group_fd) override {
    const bool in_cgroup = place.cgroup_fd != Place::kAny;
    const unsigned long flags = PERF_FLAG_FD_CLOEXEC | (in_cgroup ? PERF_FLAG_PID_CGROUP : 0);
    perf_event_attr writable = attr;  // The kernel corrects a size that it does not know.
    return Descriptor(::syscall(SYS_perf_event_open, &writable,
                                in_cgroup ? place.cgroup_fd : place.tid, place.cpu, group_fd,
                                flags));
  }

  bool control_event(int fd, unsigned long request, uintptr_t argument) override {
    return ::ioctl(fd, request, argument) == 0;
  }

  size_t read_event(int fd, std::span<uint64_t> words) override {
    const ssize_t bytes = ::read(fd, words.data(), words.size_bytes());
    return bytes < 0 ? 0 : bytes / sizeof(uint64_t);
  }

  std::span<std::byte> map_ring(int fd, size_t bytes) override {
    void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED) return {};
    return {static_cast<std::byte*>(memory), bytes};
  }

  void unmap_ring(std::span<std::byte> memory) override { ::munmap(memory.data(), memory.size()); }

  std::optional<EventCode> vendor_event(const std::string& name) override {
    return encode_vendor_event(name);
  }

  int64_t now_ns() override {
    timespec now{};
    ::clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * kSecondNs + now.tv_nsec;
  }

  void wait(std::span<pollfd> descriptors, int64_t timeout_ns) override {
    const timespec timeout{timeout_ns / kSecondNs, timeout_ns % kSecondNs};
    ::ppoll(descriptors.data(), descriptors.size(), &timeout, nullptr);
  }

  std::optional<std::string> read_file(const std::string& path) override {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) return std::nullopt;
    std::string text;
    std::array<char, 4096> chunk;
    while (const ssize_t bytes =
               TEMP_FAILURE_RETRY(::read(file.get(), chunk.data(), chunk.size()))) {
      if (bytes < 0) return std::nullopt;
      text.append(chunk.data(), bytes);
    }
    return text;
  }

  std::string read_link(const std::string& path) override {
    std::error_code failure;
    return std::filesystem::read_symlink(path, failure);
  }

  std::vector<std::string> list_folder(const std::string& path) override {
    std::vector<std::string> names;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(path, failure), end; !failure && entry != end;
         entry.increment(failure)) {
      names.push_back(entry->path().filename());
    }
    errno = failure.value();
    return names;
  }

  Descriptor open_folder(const std::string& path) override {
    return Descriptor(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  }

  rlimit limit(int resource) override {
    rlimit value{};
    ::getrlimit(resource, &value);
    return value;
  }

  bool set_limit(int resource, rlimit value) override { return ::setrlimit(resource, &value) == 0; }

  pid_t own_pid() override { return ::getpid(); }

  std::unique_ptr<Command> hold_command(const std::vector<std::string>& argv,
                                        bool output_to_stderr) override {
    return hold_linux_command(argv, output_to_stderr);
  }

  Descriptor watch_exit(pid_t pid) override {
    return Descriptor(::syscall(SYS_pidfd_open, pid, 0));
  }
};

}  // namespace

Kernel& linux_kernel() {
  static LinuxKernel kernel;
  return kernel;
}

}  // namespace telltale::sensors
