#include "integer/history.h"

#include <bit>

namespace telltale::integer {

History::History(Builder& builder, const Windowing& windowing)
    : builder_(builder),
      steps_(windowing.steps),
      hop_(static_cast<int64_t>(windowing.hop)),
      slot_bits_(static_cast<int>(std::bit_width(steps_ - 1))),
      newest_(builder.state("newest", {0, (int64_t{1} << slot_bits_) - 1})),
      filled_(builder.state("filled", {0, static_cast<int64_t>(steps_)})),
      since_window_(builder.state("since_window", {0, hop_ - 1})) {}

Row History::keep(const std::string& name, const Value& value) {
  if (value.is_constant()) return [value](const Value&) { return value; };
  const Variable ring = builder_.variable(name, value.range(), size_t{1} << slot_bits_);
  ring.set_at(low_bits(newest_.get() + 1, slot_bits_), value);
  return [this, ring](const Value& age) { return ring[low_bits(newest_.get() - age, slot_bits_)]; };
}

Value History::any(const std::string& name, const Value& bit) {
  const auto steps = static_cast<int64_t>(steps_);
  const Variable& left = countdowns_.emplace_back(builder_.state(name, {0, steps}));
  left.set(select(bit, steps, greater(left.get() - 1, 0)));
  return !equal(left.get(), 0);
}

Value History::advance() {
  const Value ends_window = equal(since_window_.get(), hop_ - 1) | builder_.port(kLastPort).get();
  newest_.set(low_bits(newest_.get() + 1, slot_bits_));
  filled_.set(lesser(filled_.get() + 1, static_cast<int64_t>(steps_)));
  since_window_.set(select(ends_window, 0, since_window_.get() + 1));
  return ends_window;
}

void History::end_window() {
  const Value is_last = builder_.port(kLastPort).get();
  filled_.set(0, is_last);
  for (const Variable& left : countdowns_) left.set(0, is_last);
}

}  // namespace telltale::integer
