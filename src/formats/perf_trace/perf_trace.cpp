#include "formats/perf_trace/perf_trace.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/trace/signal_choice.h"
#include "formats/trace/trace_limits.h"

namespace telltale::formats {
namespace {

/// Where tracing starts or ends, perf prints 0 for the end that it did not see.
std::optional<uint64_t> seen(uint64_t address) {
  return address != 0 ? std::optional(address) : std::nullopt;
}

}  // namespace

PerfTrace::PerfTrace(const ReadJob& job, SampleBuilder& samples)
    : job_(job),
      samples_(samples),
      is_wanted_(job.options.signals != std::vector<std::string>{"none"}) {}

void PerfTrace::set(std::string_view name, uint32_t width, std::optional<uint64_t> value) {
  if (!value) return;
  const auto [index, is_new] = names_.intern(name);
  if (is_new) {
    check_signal_count(job_.input, index + 1);
    const std::string& spelled = names_.texts().back();
    signals_.push_back(is_chosen(job_.options, spelled) ? builder_.add_signal(spelled, width)
                                                        : kNoIndex);
  }
  if (signals_[index] == kNoIndex) return;
  builder_.widen(signals_[index], width);
  builder_.set(signals_[index], *value);
  set_now_.push_back(signals_[index]);
}

void PerfTrace::end_cycle(uint32_t site) {
  const std::optional<int64_t> time_ns = samples_.latest_time_ns();
  if (!has_cycles() && time_ns) builder_.trace().tick_s = 1e-9;
  // The clocks of different processors may disagree a little.
  stamp_ = builder_.trace().has_times() ? std::max(stamp_, static_cast<double>(time_ns.value_or(0)))
                                        : static_cast<double>(builder_.cycles());
  builder_.set_place(site, samples_.latest_thread());
  builder_.end_cycle(stamp_);
  check_trace_bytes(job_.input, builder_.bytes());
  // A record says nothing of the next.
  for (const uint32_t signal : set_now_) builder_.set_missing(signal);
  set_now_.clear();
}

void PerfTrace::add_branch(const BranchLine& branch) {
  if (!is_wanted_) return;
  // After a call chain, the arrow has a line of its own.
  uint32_t site = branch.from ? samples_.site_of(*branch.from) : samples_.latest_site();
  const uint64_t from = site != kNoIndex ? samples_.site(site).address : 0;
  if (const auto target = from == 0 ? parse_frame(branch.target) : std::nullopt) {
    site = samples_.site_of(*target);
  }
  set("from", 64, seen(from));
  set("to", 64, seen(branch.to));
  set("kind", 8, branch.kind);
  end_cycle(site);
}

void PerfTrace::add_tail(const TraceTail& tail) {
  if (!is_wanted_) return;
  if (!tail.branches.empty()) builder_.add_break();
  for (size_t i = tail.branches.size(); i-- > 0;) {
    const StackedBranch& branch = tail.branches[i];
    set("from", 64, seen(branch.from.address));
    set("to", 64, seen(branch.to));
    set("mispredicted", 1, branch.mispredicted);
    end_cycle(samples_.site_of(branch.from));
  }
  for (const SampledRegister& sampled : tail.registers) {
    set((sampled.is_second_set ? "user." : "") + lower_case(sampled.name), sampled.width,
        sampled.value);
  }
  if (!tail.registers.empty()) end_cycle(samples_.latest_site());
}

void PerfTrace::add_gap(std::string_view why) {
  builder_.add_gap(fmt::format("{}: {}", job_.input.place(), why));
}

Recording PerfTrace::finish(Columns columns) {
  if (!has_cycles()) return {job_.input.name(), std::move(columns)};
  check_patterns(job_, names_.texts());
  Trace& trace = builder_.trace();
  trace.declared_signals = signals_.size();
  if (trace.has_times()) trace.start_stamp = static_cast<double>(samples_.start_ns());
  builder_.columns() = std::move(columns);
  return std::move(builder_).finish(job_.input.name());
}

}  // namespace telltale::formats
