#include "code/process/process_code.h"

#include "code/process/memory.h"

namespace telltale::code {
namespace {

constexpr uint64_t kPageBytes = 4096;

Range page_of(uint64_t address) {
  return Range::around(address - address % kPageBytes, 0, kPageBytes);
}

}  // namespace

ProcessCode::Place ProcessCode::place_of(uint64_t address) {
  const Mapping* mapping = space_.find(address);
  if (mapping == nullptr) return {};
  std::shared_ptr<ElfModule> module = modules_.behind(pid_, *mapping);
  const auto in_module =
      module ? module->address_of(address - mapping->backing->file_start) : std::nullopt;
  if (!in_module) return {mapping};
  return {mapping, std::move(module), address - *in_module};
}

Excerpt ProcessCode::read(uint64_t address, Range wanted) {
  const Place place = place_of(address);
  if (place.mapping != nullptr) wanted = wanted.within(place.mapping->range);
  if (!place.is_fixed()) {
    Excerpt excerpt{wanted.start, read_memory<uint8_t>(pid_, wanted.start, wanted.size())};
    if (excerpt.range().contains(address)) return excerpt;
    // An earlier page may have been unmapped.
    const Range rest = wanted.within({page_of(address).start, wanted.end});
    if (rest != wanted) excerpt = {rest.start, read_memory<uint8_t>(pid_, rest.start, rest.size())};
    if (excerpt.range().contains(address) || !place.module) return excerpt;
  }
  const uint64_t offset = wanted.start - place.mapping->backing->file_start;
  return {wanted.start, place.module->file().read<uint8_t>(offset, wanted.size())};
}

std::optional<Range> ProcessCode::function_at(uint64_t address) {
  const Place place = place_of(address);
  const auto range = place.module ? place.module->function_at(address - place.bias) : std::nullopt;
  if (!range) return std::nullopt;
  const uint64_t into = address - place.bias - range->start;
  return Range::around(address, into, range->size() - into);
}

std::optional<uint64_t> ProcessCode::pointer_at(uint64_t address) {
  const auto pointer = read_memory<uint64_t>(pid_, address, 1);
  return pointer.empty() ? std::nullopt : std::optional(pointer[0]);
}

bool ProcessCode::in_vdso(uint64_t address) {
  const Mapping* mapping = space_.find(address);
  return mapping != nullptr && mapping->backing->path == kVdsoPath;
}

std::optional<uint64_t> ProcessCode::version_at(uint64_t address) {
  const Place place = place_of(address);
  return place.is_fixed() ? std::optional(place.mapping->backing->id) : std::nullopt;
}

}  // namespace telltale::code
