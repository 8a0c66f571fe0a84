#pragma once

#include <sys/types.h>

#include <cstdint>
#include <unordered_map>

namespace telltale {

/// What the descriptors of one process refer to. It asks /proc, and so touches none of them.
class Descriptors {
 public:
  enum class Kind : uint8_t {
    kUnknown,
    kLocal,  ///< A file, a pipe, or a socket that cannot leave the machine.
    kStream,
    kDatagrams,
  };

  /// A descriptor that has been closed since its sample counts as what it was last seen to be.
  Kind kind_of(pid_t pid, int32_t descriptor, int64_t time_ns);
  /// For one that a call shows to be a socket. Unless it is seen to be another kind, it is a
  /// stream.
  Kind kind_of_socket(pid_t pid, int32_t descriptor, int64_t time_ns);

 private:
  struct Entry {
    Kind kind = Kind::kUnknown;
    bool is_socket = false;
    int64_t stale_ns = 0;
  };

  Entry& entry_for(pid_t pid, int32_t descriptor, int64_t time_ns);

  std::unordered_map<int32_t, Entry> entries_;
};

bool has_network_socket(pid_t pid);

}  // namespace telltale
