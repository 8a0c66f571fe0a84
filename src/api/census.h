#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "models/model.h"

namespace telltale {

/// What a model's `Needs` ask of a whole run, counted as its rows pass and without keeping them.
/// The model must outlive it.
class Census {
 public:
  Census(const Model& model, std::vector<Channel> channels);

  /// What no run of these channels could make up for.
  static std::optional<Blindness> always_lacks(const Model& model, std::vector<Channel> channels,
                                               bool has_times);

  /// The time is missing if the run has none.
  void add_row(double end_s, std::span<const double> values);
  /// A frame of one step.
  void add_step(const Frame& step);

  /// As in `Needs`. Every row must be in a step by now.
  std::optional<Blindness> lacks() const { return ask(&Needs::lacks); }
  std::optional<Blindness> gaps() const { return ask(&Needs::gaps); }

 private:
  struct Bin {
    size_t rows = 0;
    double total_s = 0;
  };

  std::optional<Blindness> ask(decltype(&Needs::lacks) question) const;
  Spacing spacing() const;

  const Model* model_;
  std::vector<Channel> channels_;
  size_t rows_ = 0;
  size_t steps_ = 0;
  double end_s_ = 0;
  std::vector<size_t> missing_rows_;   ///< By channel.
  std::vector<size_t> missing_steps_;  ///< By input.
  /// The rows by their length, to a part in a thousand. An exact median would take them all.
  std::map<uint64_t, Bin> lengths_;
};

}  // namespace telltale
