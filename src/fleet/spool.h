#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "fleet/parcel.h"

namespace telltale::fleet {

/// Parcels that wait for the server, oldest first: a private file each, synced when it is added.
///
/// Any number of threads may add, and one may take. Processes may share a folder: each sends what
/// it found there and what it added, and the server drops the repeats.
class Spool {
 public:
  struct Size {
    size_t parcels = 0;
    size_t bytes = 0;
    size_t only_in_memory = 0;
    std::string fault;  ///< Why the latest could not be put on disk.
  };

  explicit Spool(std::filesystem::path folder);

  /// Throws if that would make it hold over `most_bytes`. If the disk fails, it uses memory.
  void add(const Parcel& parcel, size_t most_bytes);
  /// Puts on disk what is only in memory, if the disk has recovered. For the thread that takes.
  void retry_disk();
  /// Throws `Undeliverable` if its file is damaged.
  std::optional<Parcel> front();
  void pop();
  Size size() const;

 private:
  struct Entry {
    std::string file;
    size_t bytes = 0;
    std::string unwritten;
  };

  /// Returns why it could not, or nothing.
  std::string store(const std::string& file, std::string_view bytes) const;

  std::filesystem::path folder_;
  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
  Size size_;
};

/// Makes a folder that only this user can enter, and its parents.
void make_private_folder(const std::filesystem::path& folder);

}  // namespace telltale::fleet
