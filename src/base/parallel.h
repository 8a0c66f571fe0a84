#pragma once

#include <cstddef>
#include <functional>

namespace telltale {

/// Runs `job(0)` to `job(count - 1)` on all allowed cores, and rethrows the failure of the lowest
/// index. A call from inside a job runs on that job's thread.
void parallel_for(size_t count, const std::function<void(size_t)>& job);

/// Caps the threads of `parallel_for`; 0 restores the default, one for each allowed core.
void set_thread_limit(unsigned threads);

}  // namespace telltale
