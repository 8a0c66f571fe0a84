#include "code/process/regular_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <string_view>

namespace telltale::code {
namespace {

uint64_t identity_of(const struct stat& status) {
  const uint64_t facts[] = {status.st_dev, status.st_ino, static_cast<uint64_t>(status.st_size),
                            static_cast<uint64_t>(status.st_mtim.tv_sec),
                            static_cast<uint64_t>(status.st_mtim.tv_nsec)};
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(facts), sizeof facts});
}

}  // namespace

std::string path_of_descriptor(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::optional<RegularFile> RegularFile::open(const std::string& path, uint64_t inode) {
  // O_PATH pins what the path leads to without opening it, so nothing can be swapped in later.
  const Descriptor pinned(::open(path.c_str(), O_PATH | O_CLOEXEC));
  struct stat status {};
  if (!pinned || ::fstat(pinned.get(), &status) != 0 || !S_ISREG(status.st_mode))
    return std::nullopt;
  if (inode != 0 && status.st_ino != inode) return std::nullopt;
  // Without O_NONBLOCK, the holder of a lease could keep us waiting.
  Descriptor opened(
      ::open(path_of_descriptor(pinned.get()).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!opened) return std::nullopt;
  return RegularFile(std::move(opened), status.st_ino, identity_of(status));
}

size_t RegularFile::read_bytes(uint64_t offset, void* into, size_t size) const {
  const ssize_t got = ::pread(descriptor(), into, size, static_cast<off_t>(offset));
  return got < 0 ? 0 : got;
}

}  // namespace telltale::code
