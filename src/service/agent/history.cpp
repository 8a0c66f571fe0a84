#include "service/agent/history.h"

#include <algorithm>

namespace telltale {

int32_t pid_of(const live::Event& event) {
  if (const auto* tick = std::get_if<live::Tick>(&event)) return tick->pid;
  if (const auto* process = std::get_if<live::Process>(&event)) return process->identity.pid;
  const auto* exit = std::get_if<live::Exit>(&event);
  return exit != nullptr ? exit->pid : -1;
}

void History::add(const live::Event& event) {
  if (!std::holds_alternative<live::Clock>(event) && !std::holds_alternative<live::End>(event))
    events_.push_back(event);
}

void History::forget(int64_t time_ns, size_t most) {
  for (; !events_.empty(); events_.pop_front()) {
    const live::Event& oldest = events_.front();
    if (events_.size() <= most && live::time_of(oldest) >= time_ns) return;
    if (const auto* process = std::get_if<live::Process>(&oldest))
      earlier_[process->identity.pid] = process->identity;
    if (const auto* exit = std::get_if<live::Exit>(&oldest)) earlier_.erase(exit->pid);
    if (!is_counted_ || std::holds_alternative<live::Counts>(oldest))
      start_ns_ = std::max(start_ns_, live::time_of(oldest));
  }
}

void History::retell(const std::function<void(const live::Event&)>& consume) const {
  for (const auto& [pid, process] : earlier_) consume(live::Process{start_ns_, process});
  std::ranges::for_each(events_, consume);
}

}  // namespace telltale
