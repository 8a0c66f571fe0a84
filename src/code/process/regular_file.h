#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"

namespace telltale::code {

/// An open file that someone else controls. It is never mapped, so truncating it does no harm.
class RegularFile {
 public:
  /// Nothing unless the path leads to a regular file with that inode, where 0 stands for any.
  /// A FIFO or device is never opened, as that can block or have effects.
  static std::optional<RegularFile> open(const std::string& path, uint64_t inode);

  int descriptor() const { return descriptor_.get(); }
  uint64_t inode() const { return inode_; }
  /// Differs between files, and changes when one is rewritten.
  uint64_t identity() const { return identity_; }

  /// Fewer than `count` if the file ends or fails.
  template <typename T>
  std::vector<T> read(uint64_t offset, size_t count) const {
    std::vector<T> items(count);
    items.resize(read_bytes(offset, items.data(), count * sizeof(T)) / sizeof(T));
    return items;
  }

 private:
  RegularFile(Descriptor descriptor, uint64_t inode, uint64_t identity)
      : descriptor_(std::move(descriptor)), inode_(inode), identity_(identity) {}

  size_t read_bytes(uint64_t offset, void* into, size_t size) const;

  Descriptor descriptor_;
  uint64_t inode_;
  uint64_t identity_;
};

/// A path to one of this process's own descriptors.
std::string path_of_descriptor(int descriptor);

}  // namespace telltale::code
