#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace telltale {

/// What the code round a sampled address says about it. docs/instruction-mix.md defines each.
inline constexpr auto kMixChannels = std::to_array<std::string_view>({
    // The instruction that took the time: 0 or 1.
    "code.at.load",
    "code.at.flush",
    "code.at.timer",
    "code.at.fence",
    "code.at.vdso",
    "code.at.walk_timer",
    // Shares of the instructions of the innermost loop.
    "code.loop.load",
    "code.loop.store",
    "code.loop.branch",
    "code.loop.call",
    "code.loop.add",
    "code.loop.multiply",
    "code.loop.rotate",
    "code.loop.shift",
    "code.loop.xor",
    "code.loop.logic",
    "code.loop.float",
    "code.loop.vector",
    "code.loop.aes",
    "code.loop.sha",
    "code.loop.carryless_multiply",
    // Shares of that loop's loads.
    "code.loads.table_lookup",
    "code.loads.pointer_chase",
    "code.loads.large_stride",
    // What the enclosing loops and their callees do: 0 or 1.
    "code.reach.flush",
    "code.reach.timer",
    "code.reach.clock_call",
    "code.reach.fenced_timer",
    "code.reach.flush_and_timer",
    "code.reach.timed_flush",
    "code.reach.timed_load",
    "code.reach.timed_walk",
    "code.reach.cache_probe",
    // Whether the sampled function itself takes such a measurement: 0 or 1.
    "code.function.measures",
    // The system call being made: 0 or 1.
    "code.syscall.connect",
    "code.syscall.socket",
    "code.syscall.send",
    "code.syscall.receive",
    "code.syscall.accept",
    "code.syscall.wait",
    "code.syscall.close",
    "code.syscall.read",
    "code.syscall.write",
    "code.syscall.open_stat",
    "code.syscall.rename_unlink",
    "code.syscall.memory",
    "code.syscall.other",
});

/// What one sample adds to each channel, from 0 to 1.
using Mix = std::array<float, kMixChannels.size()>;

/// The index of a channel in a `Mix`. An unknown name does not compile.
consteval size_t mix_channel(std::string_view name) {
  size_t index = 0;
  while (kMixChannels.at(index) != name) ++index;
  return index;
}

}  // namespace telltale
