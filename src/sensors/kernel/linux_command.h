#pragma once

#include "sensors/kernel/kernel.h"

namespace telltale::sensors {

/// `Kernel::hold_command` on Linux. The command is also killed if the calling thread dies.
std::unique_ptr<Command> hold_linux_command(const std::vector<std::string>& argv,
                                            bool output_to_stderr);

}  // namespace telltale::sensors
