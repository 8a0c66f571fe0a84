#include "sensors/kernel/linux_command.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

#include "base/error.h"

namespace telltale::sensors {
namespace {

constexpr int kCannotRun = 127;
constexpr int kKilledBase = 128;
constexpr int kUnknownStatus = 255;

/// Our handlers, our mask and our indifference to broken pipes are not the command's.
void reset_signals() {
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    ::sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN || number == SIGPIPE) ::signal(number, SIG_DFL);
  }
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// The child's side. It must not allocate: another thread may have held the heap's lock.
[[noreturn]] void wait_and_exec(char* const* argv, int gate, bool output_to_stderr) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  reset_signals();
  if (output_to_stderr) ::dup2(STDERR_FILENO, STDOUT_FILENO);
  char go = 0;
  if (TEMP_FAILURE_RETRY(::read(gate, &go, 1)) == 1) {
    ::execvp(argv[0], argv);
    const int reason = errno;
    ::send(gate, &reason, sizeof reason, MSG_NOSIGNAL);
  }
  ::_exit(kCannotRun);
}

class LinuxCommand final : public Command {
 public:
  LinuxCommand(std::vector<std::string> argv, bool output_to_stderr) : program_(argv.front()) {
    std::vector<char*> words(argv.size() + 1);
    for (size_t i = 0; i < argv.size(); ++i) words[i] = argv[i].data();

    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw cannot_start();
    gate_ = Descriptor(ends[0]);
    const Descriptor childs_end(ends[1]);
    pid_ = ::fork();
    if (pid_ < 0) throw cannot_start();
    if (pid_ == 0) {
      gate_ = Descriptor();
      wait_and_exec(words.data(), childs_end.get(), output_to_stderr);
    }
  }

  ~LinuxCommand() override {
    signal(SIGKILL);
    reap(0);
  }

  pid_t pid() const override { return pid_; }

  void release() override {
    const Descriptor gate = std::move(gate_);
    if (::send(gate.get(), "!", 1, MSG_NOSIGNAL) != 1) throw cannot_start();
    // A successful exec closes the other end without a word.
    int reason = 0;
    if (TEMP_FAILURE_RETRY(::read(gate.get(), &reason, sizeof reason)) <= 0) return;
    errno = reason;
    throw cannot_start();
  }

  void signal(int number) override {
    // Until we reap it, the pid cannot pass to another process.
    if (!exit_status()) ::kill(pid_, number);
  }

  std::optional<int> exit_status() override {
    reap(WNOHANG);
    return status_;
  }

 private:
  void reap(int options) {
    if (status_) return;
    int status = 0;
    const pid_t reaped = TEMP_FAILURE_RETRY(::waitpid(pid_, &status, options));
    if (reaped < 0) {
      status_ = kUnknownStatus;  // SIGCHLD is ignored, so the kernel kept no status.
    } else if (reaped > 0) {
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : kKilledBase + WTERMSIG(status);
    }
  }

  Error cannot_start() const {
    if (errno == ENOENT) {
      return Error(fmt::format("{}: command not found", program_),
                   "check the spelling, or give the program's path");
    }
    const char* hint = errno == EACCES ? "check that it is a program that you may execute" : "";
    return Error(system_failure(program_, "cannot start").what(), hint);
  }

  std::string program_;
  pid_t pid_ = 0;
  Descriptor gate_;
  std::optional<int> status_;
};

}  // namespace

std::unique_ptr<Command> hold_linux_command(const std::vector<std::string>& argv,
                                            bool output_to_stderr) {
  return std::make_unique<LinuxCommand>(argv, output_to_stderr);
}

}  // namespace telltale::sensors
