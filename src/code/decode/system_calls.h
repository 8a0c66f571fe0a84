#pragma once

#include <cstddef>
#include <cstdint>

#include "code/decode/decoder.h"
#include "code/system_call.h"

namespace telltale::code {

/// The index in a `Mix` of the class of a Linux system call.
size_t system_call_channel(Architecture architecture, int32_t number);

SystemCall system_call_numbered(Architecture architecture, int32_t number);

bool is_clock_system_call(Architecture architecture, int32_t number);

}  // namespace telltale::code
