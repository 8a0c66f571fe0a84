#include "sensors/events/known_work.h"

#include "sensors/events/trial.h"

namespace telltale::sensors {

void do_known_work() {
  constexpr size_t kLineBytes = 64;
  constexpr size_t kLines = 1 << 16;
  constexpr size_t kStride = 40'503;  // Odd, so it visits every line; too far for a prefetcher.
  std::vector<char> memory(kLines * kLineBytes);
  volatile char* bytes = memory.data();
  for (size_t step = 0; step < kKnownWorkSteps; ++step) {
    const size_t offset = step * kStride % kLines * kLineBytes;
    bytes[offset] = static_cast<char>(bytes[offset] + 1);
  }
}

uint64_t count_known_work(Kernel& kernel, const Event& event) {
  const Trial trial = try_together(kernel, {&event, 1}, do_known_work);
  return trial.counts.empty() ? 0 : trial.counts.front();
}

}  // namespace telltale::sensors
