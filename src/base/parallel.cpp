#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace telltale {
namespace {

std::atomic<unsigned> thread_limit{0};
thread_local bool inside_job = false;

size_t allowed_threads() {
  if (thread_limit != 0) return thread_limit;
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) return CPU_COUNT(&cpus);
  return std::thread::hardware_concurrency();
}

}  // namespace

void set_thread_limit(unsigned threads) { thread_limit = threads; }

void parallel_for(size_t count, const std::function<void(size_t)>& job) {
  const size_t threads = inside_job || count < 2 ? 1 : std::min(count, allowed_threads());
  if (threads <= 1) {
    for (size_t index = 0; index < count; ++index) job(index);
    return;
  }

  std::atomic<size_t> next{0};
  std::mutex failure_mutex;
  std::exception_ptr failure;
  size_t failed_index = count;
  const auto work = [&] {
    inside_job = true;
    for (size_t index = next++; index < count; index = next++) {
      try {
        job(index);
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
    inside_job = false;
  };
  {
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < threads; ++i) helpers.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace telltale
