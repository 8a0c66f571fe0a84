#pragma once

#include <sys/types.h>
#include <sys/uio.h>

#include <cstdint>
#include <vector>

namespace telltale::code {

/// Up to `count` values from another process: fewer, or none, if its memory cannot be read.
template <typename T>
std::vector<T> read_memory(pid_t pid, uint64_t address, size_t count) {
  std::vector<T> values(count);
  const iovec local{values.data(), count * sizeof(T)};
  const iovec remote{reinterpret_cast<void*>(address), local.iov_len};
  const ssize_t got = ::process_vm_readv(pid, &local, 1, &remote, 1, 0);
  values.resize(got < 0 ? 0 : got / sizeof(T));
  return values;
}

}  // namespace telltale::code
