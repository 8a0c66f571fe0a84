#pragma once

namespace telltale {

class Kernel;

/// The running kernel.
Kernel& linux_kernel();

}  // namespace telltale
