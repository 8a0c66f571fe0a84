#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string_view>

#include "code/code_site.h"

namespace telltale {

/// Follows what processes have mapped, and says what the code at a sampled address does.
/// Its caches are bounded, and no file or process makes it throw. For one thread at a time.
class CodeMap {
 public:
  CodeMap();
  ~CodeMap();
  CodeMap(CodeMap&&) noexcept;
  CodeMap& operator=(CodeMap&&) noexcept;

  /// An executable mapping, which replaces those that it overlaps. `path` is as the kernel gives
  /// it. An `inode` of 0 is not checked. `writable` code is read from the process, not the file.
  void map(pid_t pid, uint64_t start, uint64_t length, uint64_t file_offset, std::string_view path,
           uint64_t inode, bool writable = false);
  /// These three take processes, not threads. A fork with `pid == parent_pid` is ignored.
  void fork(pid_t pid, pid_t parent_pid);
  void exec(pid_t pid);
  /// Call it after the process's last sample.
  void exit(pid_t pid);

  /// Call it for every sample: that is how hot code is told from cold. Never null.
  std::shared_ptr<const CodeSite> site_at(pid_t pid, uint64_t address);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace telltale
