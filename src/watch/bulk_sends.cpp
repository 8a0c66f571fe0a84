#include "watch/bulk_sends.h"

#include <algorithm>
#include <utility>

#include "code/mix.h"
#include "sensors/sensor.h"

namespace telltale {
namespace {

/// Several times what fits one ordinary packet.
constexpr uint64_t kLeastBulkBytes = 8192;

/// The same address now stands for two kinds of sample, and a recording needs an id for each.
constexpr uint64_t kBulkIdBit = uint64_t{1} << 52;

/// Where a system call's third argument is. The kernel leaves it in place.
size_t third_argument() {
  const auto names = register_names();
  return std::ranges::find_if(names,
                              [](std::string_view name) { return name == "rdx" || name == "x2"; }) -
         names.begin();
}

}  // namespace

void count_bulk_send_as_write(live::Code& code, std::span<const uint64_t> registers) {
  static const size_t index = third_argument();
  float& send = code.mix[mix_channel("code.syscall.send")];
  if (send == 0 || index >= registers.size()) return;
  // `sendmsg` has flags there. MSG_NOSIGNAL passes for a length, but then the socket is a stream.
  if (registers[index] < kLeastBulkBytes) return;
  code.mix[mix_channel("code.syscall.write")] = std::exchange(send, 0);
  code.id |= kBulkIdBit;
}

}  // namespace telltale
