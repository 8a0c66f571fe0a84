#include "formats/perf_data/perf_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "base/text.h"

namespace telltale::formats {
namespace {

constexpr std::string_view kElsewhere =
    "run `perf script > FILE.txt` on the machine that recorded it, and read that file";

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Ours, but with no server to fetch symbols from: reading a file must not reach the network.
std::vector<std::string> environment_for_perf() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("DEBUGINFOD_URLS="))
      variables.emplace_back(*variable);
  }
  return variables;
}

}  // namespace

Descriptor anonymous_file() {
  Descriptor file(memfd_create("telltale", MFD_CLOEXEC));
  if (!file) throw system_failure("a temporary file", "cannot create");
  return file;
}

PerfProcess::PerfProcess(std::string name, std::vector<std::string> arguments,
                         const Descriptor& data, Result result)
    : name_(std::move(name)), messages_(anonymous_file()) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_failure(name_, "cannot make a pipe");
  result_ = Descriptor(ends[0]);
  const Descriptor write_end(ends[1]);

  arguments.insert(arguments.begin(), "perf");
  std::vector<std::string> environment = environment_for_perf();
  const bool on_output = result == Result::kOnOutput;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, data.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, write_end.get(),
                                   on_output ? STDOUT_FILENO : STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages_.get(),
                                   on_output ? STDERR_FILENO : STDOUT_FILENO);
  const int failure = posix_spawnp(&pid_, "perf", &actions, nullptr, pointers_to(arguments).data(),
                                   pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw Error(fmt::format("{}: perf.data needs the perf command, which cannot be run: {}", name_,
                            std::generic_category().message(failure)),
                fmt::format("install perf (on Debian, linux-perf), or {}", kElsewhere));
  }
}

PerfProcess::~PerfProcess() {
  if (pid_ < 0) return;
  kill(pid_, SIGKILL);
  wait();
}

size_t PerfProcess::read(std::span<char> buffer) {
  const size_t count = read_some(result_, buffer, name_);
  if (count > 0 || pid_ < 0) return count;
  const int status = wait();
  if (status == 0) return 0;
  std::string why = complaint();
  if (why.empty()) {
    why = WIFSIGNALED(status) ? fmt::format("it died of signal {}", WTERMSIG(status))
                              : fmt::format("it exited with status {}", WEXITSTATUS(status));
  }
  throw Error(fmt::format("{}: perf cannot read the file: {}", name_, why),
              std::string(kElsewhere));
}

int PerfProcess::wait() {
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = -1;
  return status;
}

std::string PerfProcess::complaint() const {
  std::string text(400, '\0');
  text.resize(std::max<ssize_t>(pread(messages_.get(), text.data(), text.size(), 0), 0));
  std::ranges::replace(text, '\n', ' ');
  return std::string(trim(text));
}

}  // namespace telltale::formats
