#pragma once

#include <cstdint>
#include <optional>

#include "code/system_call.h"
#include "recording/live.h"
#include "sensors/observations.h"
#include "watch/descriptors.h"

// What a sample's registers and stack say of its system call. They themselves are kept nowhere.
namespace telltale {

/// What `call` does with a network socket, if anything. A file server and a flood make the same
/// calls, but a flood's messages are small, or are datagrams. `sample` must have its registers.
live::SocketCall socket_call_of(SystemCall call, const TimerSample& sample,
                                Descriptors& descriptors);

/// Nothing if it lies beyond the sampled part of the stack.
std::optional<uint64_t> return_address_in(const TimerSample& sample, ReturnAddress where);

}  // namespace telltale
