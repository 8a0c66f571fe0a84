#include "formats/vcd/sampler.h"

#include <numeric>

#include "formats/trace/trace_limits.h"

namespace telltale::formats {
namespace {

/// Eight times the depth of Vivado's largest buffer.
constexpr double kMostIlaSamples = 1 << 20;

}  // namespace

VcdSampler::VcdSampler(const ReadJob& job, const VcdHeader& header, const VcdSelection& selection)
    : job_(job), header_(header), selection_(selection), buses_(selection.signals.size()) {
  if (selection.clock != nullptr) by_edge_ = new_builder();
  if (selection.clock == nullptr || job.options.clock.empty()) by_stamp_ = new_builder();
  link_codes();
}

TraceBuilder VcdSampler::new_builder() const {
  TraceBuilder builder;
  for (const auto& [variable, aliases] : selection_.signals) {
    builder.add_signal(variable->name, checked_width(job_.input, variable->name, variable->width));
    builder.trace().signals.back().aliases = aliases;
    builder.trace().signals.back().is_real = variable->is_real;
  }
  return builder;
}

void VcdSampler::link_codes() {
  std::vector<std::pair<uint32_t, Target>> links;
  for (uint32_t signal = 0; signal < selection_.signals.size(); ++signal) {
    const std::vector<uint32_t>& codes = selection_.signals[signal].variable->codes;
    for (uint32_t bit = 0; bit < codes.size(); ++bit) {
      links.push_back({codes[bit], {signal, codes.size() > 1 ? bit : kWhole}});
    }
    buses_[signal] = {std::vector<uint64_t>(words_for(codes.size())),
                      std::vector<bool>(codes.size())};
  }
  if (selection_.clock != nullptr) links.push_back({selection_.clock->codes[0], {kClock, kWhole}});
  std::ranges::stable_sort(links, {}, [](const auto& link) { return link.first; });
  first_targets_.resize(header_.codes.size() + 1);
  for (const auto& [code, target] : links) {
    targets_.push_back(target);
    ++first_targets_[code + 1];
  }
  std::partial_sum(first_targets_.begin(), first_targets_.end(), first_targets_.begin());
}

const VcdVariable& VcdSampler::variable_of(uint32_t code) const {
  const uint32_t signal = targets_[first_targets_[code]].signal;
  return signal == kClock ? *selection_.clock : *selection_.signals[signal].variable;
}

Words VcdSampler::set_bit(const Target& target, Words value) {
  Bus& bus = buses_[target.signal];
  bus.known_count -= bus.known[target.bit] ? 1 : 0;
  bus.known[target.bit] = !value.empty();
  if (value.empty()) return {};
  uint64_t& word = bus.bits[target.bit / 64];
  word = (word & ~(1ULL << target.bit % 64)) | (value[0] & 1) << target.bit % 64;
  return ++bus.known_count == bus.known.size() ? bus.bits : Words();
}

void VcdSampler::set(uint32_t code, Words value) {
  for (uint32_t i = first_targets_[code]; i < first_targets_[code + 1]; ++i) {
    const Target& target = targets_[i];
    if (target.signal == kClock) {
      const bool is_high = !value.empty() && value[0] != 0;
      clock_rose_ |= is_high && !clock_is_high_;
      clock_is_high_ = is_high;
      continue;
    }
    const Words whole = target.bit == kWhole ? value : set_bit(target, value);
    if (by_edge_) by_edge_->set(target.signal, whole);
    if (by_stamp_) by_stamp_->set(target.signal, whole);
  }
}

void VcdSampler::pause() { is_paused_ = true; }

void VcdSampler::end_time(double next_stamp) {
  if (by_edge_ && std::exchange(clock_rose_, false)) {
    by_edge_->end_cycle(stamp_);
    if (by_edge_->cycles() == 2) by_stamp_.reset();
    check_trace_bytes(job_.input, by_edge_->bytes());
  }
  if (by_stamp_) {
    by_stamp_->end_cycle(stamp_);
    // A logic analyser writes no stamp for a sample in which nothing changed.
    if (header_.is_from_ila && next_stamp <= kMostIlaSamples) {
      for (auto sample = static_cast<uint32_t>(stamp_) + 1; sample < next_stamp; ++sample) {
        by_stamp_->end_cycle(sample);
      }
    }
    check_trace_bytes(job_.input, by_stamp_->bytes());
  }
  if (!std::exchange(is_paused_, false)) return;
  for (auto* builder : {&by_edge_, &by_stamp_}) {
    if (*builder) (*builder)->add_gap(job_.input.place() + ": dumping was off");
  }
}

void VcdSampler::move_to(double stamp) {
  if (is_missing(first_stamp_)) {
    first_stamp_ = stamp;
  } else if (stamp != stamp_) {
    end_time(stamp);
  }
  stamp_ = stamp;
}

Recording VcdSampler::finish(std::string cut_short) {
  const Input& input = job_.input;
  if (is_missing(stamp_)) throw input.error("the file has no time stamps", "it may be cut short");
  end_time(stamp_);
  std::optional<TraceBuilder>& builder = by_stamp_ ? by_stamp_ : by_edge_;
  const std::string clock = selection_.clock != nullptr ? selection_.clock->name : "";
  if (!builder || builder->cycles() == 0) {
    throw input.error(in_quotes(clock) + " never rises", "name another clock, or --clock none");
  }
  if (by_stamp_ && by_edge_) {
    job_.notes.warnings.add(in_quotes(clock) + " does not run, so each time stamp is a cycle",
                            input);
  }
  Trace& trace = builder->trace();
  if (!by_stamp_) trace.clock = clock;
  trace.tick_s = header_.tick_s;
  trace.start_stamp = first_stamp_;
  trace.end_stamp = stamp_;
  trace.declared_signals = header_.declared;
  builder->columns().cut_short = std::move(cut_short);
  return std::move(*builder).finish(input.name());
}

}  // namespace telltale::formats
