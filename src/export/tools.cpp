#include "export/tools.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/output_file.h"
#include "base/text.h"

namespace telltale::exporting {
namespace {

constexpr const char* kLog = ".log";

}  // namespace

bool Tool::is_installed() const {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

void Tool::require() const {
  if (is_installed()) return;
  throw Error(fmt::format("the program '{}' is needed for this, and is not installed", program),
              "on Debian: sudo apt install " + package);
}

Workshop::Workshop(std::span<const File> files) {
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path()) / "telltale-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw system_failure(name, "cannot make a folder");
  folder_ = name;
  try {
    for (const File& file : files) write_file(path(file.name), file.bytes);
  } catch (const Error&) {
    std::filesystem::remove_all(folder_);
    throw;
  }
}

Workshop::~Workshop() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Workshop::read(const std::string& name) const {
  std::ifstream file(path(name), std::ios::binary);
  if (!file) throw system_failure(path(name).string(), "cannot read");
  return (std::ostringstream() << file.rdbuf()).str();
}

std::string Workshop::run(const Tool& tool, std::vector<std::string> arguments) const {
  if (!tool.program.starts_with("./")) tool.require();
  arguments.insert(arguments.begin(), tool.program);
  std::vector<char*> words(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder_.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, kLog, O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  int status = 0;
  if (failure != 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    throw system_failure(tool.program, "cannot run");

  std::string printed = read(kLog);
  if (status == 0) return printed;
  throw Error(fmt::format("{} failed: {}", tool.program, end_of_output(printed)));
}

std::string_view end_of_output(std::string_view printed) {
  constexpr size_t kMostQuoted = 600;
  const std::string_view text = trim(printed);
  return text.substr(text.size() - std::min(text.size(), kMostQuoted));
}

Error difference_from_reference(std::string_view how) {
  return Error(fmt::format("the export differs from the reference: {}", how),
               "please report this as a fault");
}

void require_pass(std::string_view printed, size_t vectors) {
  if (printed.find(fmt::format("PASS {} ", vectors)) == std::string_view::npos)
    throw difference_from_reference(end_of_output(printed));
}

}  // namespace telltale::exporting
