#pragma once

#include <string>
#include <vector>

#include "features/plan.h"
#include "integer/builder.h"

namespace telltale::integer {

/// The latest window's steps, in rings. It cuts a stream as `Windowing::windows` cuts a run.
class History {
 public:
  History(Builder& builder, const Windowing& windowing);

  size_t steps() const { return steps_; }
  /// Of the window so far, once `advance` has taken effect.
  Value filled() const { return filled_.get(); }

  /// Stores this step's value. The row is indexed by age: 0 is the latest step.
  Row keep(const std::string& name, const Value& value);
  /// Whether any step of the window had that bit set.
  Value any(const std::string& name, const Value& bit);

  /// Joins the block of the last two, and returns whether this step ends a window.
  Value advance();
  /// Forgets the run, if this is its last step.
  void end_window();

 private:
  Builder& builder_;
  size_t steps_;
  int64_t hop_;
  int slot_bits_;
  Variable newest_;
  Variable filled_;
  Variable since_window_;
  std::vector<Variable> countdowns_;
};

}  // namespace telltale::integer
