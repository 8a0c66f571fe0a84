#pragma once

#include <cstdint>
#include <span>

#include "recording/live.h"

namespace telltale {

/// A file server and a flood make the same system call, but a flood's messages are small. If the
/// sample is at a send whose length, in `registers`, is large, this makes `code` count as a write.
/// The registers themselves are kept nowhere.
void count_bulk_send_as_write(live::Code& code, std::span<const uint64_t> registers);

}  // namespace telltale
