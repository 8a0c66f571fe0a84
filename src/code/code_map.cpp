#include "code/code_map.h"

#include "code/lru_cache.h"
#include "code/process/address_space.h"
#include "code/process/modules.h"
#include "code/process/process_code.h"
#include "code/site_cache.h"

namespace telltale {

using code::AddressSpace;

class CodeMap::State {
 public:
  /// Empty for a process that is unknown, or was forgotten.
  AddressSpace space_of(pid_t pid) {
    const AddressSpace* space = spaces_.find(key_of(pid));
    return space != nullptr ? *space : AddressSpace();
  }

  AddressSpace take_space(pid_t pid) {
    AddressSpace space = space_of(pid);
    spaces_.erase(key_of(pid));
    return space;
  }

  void put_space(pid_t pid, AddressSpace space) {
    const size_t bytes = space.bytes();
    spaces_.put(key_of(pid), std::move(space), bytes);
  }

  uint64_t last_backing_id = 0;
  code::Modules modules;
  code::SiteCache sites;

 private:
  static code::CacheKey key_of(pid_t pid) { return {static_cast<uint64_t>(pid)}; }

  /// Weighed in bytes, and bounded because exit records can be lost.
  code::LruCache<AddressSpace> spaces_{4 << 20};
};

CodeMap::CodeMap() : state_(std::make_unique<State>()) {}
CodeMap::~CodeMap() = default;
CodeMap::CodeMap(CodeMap&&) noexcept = default;
CodeMap& CodeMap::operator=(CodeMap&&) noexcept = default;

void CodeMap::map(pid_t pid, uint64_t start, uint64_t length, uint64_t file_offset,
                  std::string_view path, uint64_t inode, bool writable) {
  const code::Range range = code::Range::around(start, 0, length);
  if (range.size() == 0) return;
  AddressSpace space = state_->take_space(pid);
  // Code that was patched and then protected again still differs from its file.
  const code::Mapping* before = space.find(start);
  const bool patched =
      before != nullptr && before->backing->writable && before->backing->inode == inode;
  space.add({range, std::make_shared<code::Backing>(code::Backing{
                        .id = ++state_->last_backing_id,
                        .path = std::string(path),
                        .inode = inode,
                        .file_start = start - (path == code::kVdsoPath ? 0 : file_offset),
                        .writable = writable || patched,
                    })});
  state_->put_space(pid, std::move(space));
}

void CodeMap::fork(pid_t pid, pid_t parent_pid) {
  if (pid != parent_pid) state_->put_space(pid, state_->space_of(parent_pid));
}

void CodeMap::exec(pid_t pid) { state_->take_space(pid); }

void CodeMap::exit(pid_t pid) { state_->take_space(pid); }

std::shared_ptr<const CodeSite> CodeMap::site_at(pid_t pid, uint64_t address) {
  const AddressSpace space = state_->space_of(pid);
  code::ProcessCode code(pid, space, state_->modules);
  return state_->sites.site_at(code, pid, address);
}

}  // namespace telltale
