#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

namespace telltale {

/// Notices changes of files by asking, which unlike inotify sees through the swapped links of a
/// Kubernetes volume.
class FileWatch {
 public:
  void clear() { files_.clear(); }
  /// Call it before reading the file, so that no change falls between the two.
  void add(const std::string& path) {
    if (!path.empty()) files_[path] = {mark_of(path), mark_of(path)};
  }

  /// Whether a file has changed, and none has since the last call, as one being written would.
  bool has_changed() {
    bool differs = false;
    bool is_settled = true;
    for (auto& [path, file] : files_) {
      const Mark now = mark_of(path);
      differs |= now != file.read;
      is_settled &= now == std::exchange(file.latest, now);
    }
    return differs && is_settled;
  }

  /// Whether that one had changed, at the last call.
  bool had_changed(const std::string& path) const {
    const auto file = files_.find(path);
    return file != files_.end() && file->second.latest != file->second.read;
  }

 private:
  using Mark = std::array<int64_t, 4>;

  struct File {
    Mark read;
    Mark latest;
  };

  static Mark mark_of(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) return {};
    return {static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
            status.st_ctim.tv_nsec};
  }

  std::map<std::string, File> files_;
};

}  // namespace telltale
