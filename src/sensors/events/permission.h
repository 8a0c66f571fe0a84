#pragma once

#include "base/error.h"
#include "sensors/kernel/kernel.h"

namespace telltale::sensors {

/// What an event asks to see.
enum class Access { kOwnUserMode, kKernelMode, kOtherProcess, kAllCpus };

/// Why the kernel denied that access, and the smallest change that would grant it.
Error explain_denial(Kernel& kernel, Access access);

}  // namespace telltale::sensors
