#include "code/process/address_space.h"

#include <algorithm>
#include <span>

namespace telltale::code {
namespace {

/// The kernel reports no unmapping, so a JIT compiler's old mappings would pile up.
constexpr size_t kMostMappings = 2048;

uint64_t end_of(const Mapping& mapping) { return mapping.range.end; }
uint64_t start_of(const Mapping& mapping) { return mapping.range.start; }

size_t bytes_of(std::span<const Mapping> mappings) {
  size_t bytes = 0;
  for (const Mapping& mapping : mappings)
    bytes += sizeof mapping + sizeof(Backing) + mapping.backing->path.size();
  return bytes;
}

}  // namespace

/// The oldest anonymous mapping, if there is one, is the likeliest to be gone.
void AddressSpace::drop_one() {
  const auto oldest = std::ranges::min_element(*mappings_, {}, [](const Mapping& mapping) {
    return std::pair(mapping.backing->inode != 0, mapping.backing->id);
  });
  bytes_ -= bytes_of({oldest, 1});
  mappings_->erase(oldest);
}

void AddressSpace::add(Mapping mapping) {
  if (mappings_.use_count() != 1) {
    mappings_ =
        std::make_shared<std::vector<Mapping>>(mappings_ ? *mappings_ : std::vector<Mapping>());
  }
  std::vector<Mapping>& all = *mappings_;
  while (all.size() >= kMostMappings) drop_one();

  const Range range = mapping.range;
  const auto first = std::ranges::upper_bound(all, range.start, {}, end_of);
  const auto last = std::ranges::lower_bound(all, range.end, {}, start_of);
  std::vector<Mapping> parts;
  if (first != last && first->range.start < range.start) {
    parts.push_back({{first->range.start, range.start}, first->backing});
  }
  parts.push_back(std::move(mapping));
  if (first != last && last[-1].range.end > range.end) {
    parts.push_back({{range.end, last[-1].range.end}, last[-1].backing});
  }
  bytes_ = bytes_ + bytes_of(parts) - bytes_of({first, last});
  all.insert(all.erase(first, last), parts.begin(), parts.end());
}

const Mapping* AddressSpace::find(uint64_t address) const {
  if (!mappings_) return nullptr;
  const auto found = std::ranges::upper_bound(*mappings_, address, {}, end_of);
  return found != mappings_->end() && found->range.contains(address) ? &*found : nullptr;
}

}  // namespace telltale::code
