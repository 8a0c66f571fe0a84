#include "sensors/ring/ring.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstring>

#include "sensors/events/opening.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {
namespace {

/// About half of the 516 KiB for each CPU that any user may lock, so two sensors nearly fit.
constexpr size_t kLargestRing = 256 << 10;
constexpr size_t kSmallestRing = 16 << 10;
constexpr size_t kAllRings = 8 << 20;
/// With less room than this, a record may not have fitted.
constexpr size_t kLargeRecord = 512;

size_t page_bytes() { return ::getpagesize(); }
size_t smallest_ring() { return std::max(kSmallestRing, page_bytes()); }

/// `size` bytes from `position`; put together in `scratch` only if they wrap around.
std::span<const std::byte> bytes_at(std::span<const std::byte> data, uint64_t position, size_t size,
                                    std::vector<std::byte>& scratch) {
  const std::span<const std::byte> rest = data.subspan(position % data.size());
  if (size <= rest.size()) return rest.first(size);
  scratch.assign(rest.begin(), rest.end());
  scratch.insert(scratch.end(), data.begin(), data.begin() + (size - rest.size()));
  return scratch;
}

}  // namespace

Error short_of_locked_memory(Kernel& kernel) {
  const int64_t allowed_kb = kernel_setting(kernel, "perf_event_mlock_kb").value_or(0);
  return Error("too little locked memory is left for sample buffers",
               fmt::format("stop this user's other profilers, raise `ulimit -l`, or: "
                           "sudo sysctl kernel.perf_event_mlock_kb={}",
                           allowed_kb + (kLargestRing + page_bytes()) / 1024));
}

void decode_ring(std::span<const std::byte> data, uint64_t tail, uint64_t head, SampleLayout layout,
                 std::vector<Record>& out) {
  std::vector<std::byte> scratch;
  while (tail != head) {
    perf_event_header header{};
    std::memcpy(&header, bytes_at(data, tail, sizeof header, scratch).data(), sizeof header);
    if (header.size < sizeof header || header.size > head - tail || head - tail > data.size()) {
      out.push_back({.body = Loss{1}});  // There is no telling where the next record starts.
      return;
    }
    if (auto record = decode_record(bytes_at(data, tail, header.size, scratch), layout)) {
      out.push_back(std::move(*record));
    }
    tail += header.size;
  }
}

size_t Ring::preferred_bytes(size_t cpus) {
  return std::max(smallest_ring(), std::min(std::bit_floor(kAllRings / cpus), kLargestRing));
}

std::unique_ptr<Ring> Ring::open(Kernel& kernel, int cpu, size_t bytes) {
  perf_event_attr attr = attributes_of(kDummyCode, Event::Mode::kUser);
  attr.disabled = true;
  // With no watermark set, the kernel wakes us when half of the ring is used.
  Descriptor owner = open_essential(kernel, attr, {.tid = kernel.own_pid(), .cpu = cpu});
  if (!owner) return nullptr;
  for (; bytes >= smallest_ring(); bytes /= 2) {
    const std::span<std::byte> memory = kernel.map_ring(owner.get(), page_bytes() + bytes);
    if (!memory.empty()) return std::make_unique<Ring>(kernel, std::move(owner), memory);
    if (errno != EPERM && errno != ENOMEM)
      throw system_failure("mmap", "cannot map a sample buffer");
  }
  throw short_of_locked_memory(kernel);
}

size_t Ring::bytes() const { return memory_.size() - page_bytes(); }

double Ring::drain(SampleLayout layout, std::vector<Record>& out) {
  auto& control = *reinterpret_cast<perf_event_mmap_page*>(memory_.data());
  const uint64_t head = std::atomic_ref(control.data_head).load(std::memory_order_acquire);
  const uint64_t tail = control.data_tail;
  if (head == tail) return 0;
  decode_ring(memory_.last(bytes()), tail, head, layout, out);
  std::atomic_ref(control.data_tail).store(head, std::memory_order_release);
  was_full_ = head - tail + kLargeRecord > bytes();
  return static_cast<double>(head - tail) / bytes();
}

}  // namespace telltale::sensors
