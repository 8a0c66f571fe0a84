#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "models/model.h"

namespace telltale {

/// Windows' votes on what to call a stretch of a run. The model must outlive it.
class Votes {
 public:
  void add_behaviour(const Model& model, std::span<const float> features);
  /// A window that shows no activity abstains.
  void add_activity(const Model& model, std::span<const float> features);

  size_t windows() const { return windows_; }
  /// The name with the most votes; empty if there is none.
  std::string winner() const;
  /// The winner, if more than half of all windows chose it.
  std::string majority() const;

 private:
  void add(std::span<const Behaviour> choices, std::span<const float> features, float least_margin);

  std::map<std::string_view, size_t> votes_;
  size_t windows_ = 0;
};

}  // namespace telltale
