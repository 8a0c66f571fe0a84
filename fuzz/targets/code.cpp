#include "code/code_map.h"
#include "code/symbols/elf_file.h"
#include "harness.h"
#include "sensors/ring/ring.h"

namespace telltale::fuzz {
namespace {

void sample_program(std::string_view bytes) {
  constexpr pid_t kNoProcess = 0;
  constexpr uint64_t kStart = 0x400000;
  constexpr size_t kSamples = 12;
  const std::string path = scratch_file("program", bytes);
  CodeMap code;
  code.map(kNoProcess, kStart, bytes.size(), 0, path, 0);
  std::shared_ptr<const CodeSite> site;
  for (size_t i = 0; i < kSamples; ++i) {
    // Only code that is sampled again is studied in full.
    for (int again = 0; again < 8; ++again)
      site = code.site_at(kNoProcess, kStart + bytes.size() * i / kSamples);
    if (site->decoded) locate(*site);
  }
  Site named{.address = bytes.size() / 4};
  ElfFile(path, 0).name(named);
}

/// The first byte chooses the layout, and the second where the records start.
void drain_ring(std::string_view bytes) {
  using namespace sensors;
  if (bytes.size() < 2 + sizeof(uint64_t)) return;
  const SampleLayout layout{(bytes[0] & 1) != 0, (bytes[0] & 2) != 0, (bytes[0] & 4) != 0};
  const auto tail = static_cast<uint8_t>(bytes[1]);
  const auto data = std::as_bytes(std::span(bytes)).subspan(2);
  std::vector<Record> records;
  decode_ring(data, tail, tail + data.size(), layout, records);
}

}  // namespace

void try_input(std::string_view bytes) {
  bytes.starts_with("\177ELF") ? sample_program(bytes) : drain_ring(bytes);
}

}  // namespace telltale::fuzz
