#pragma once

#include <vector>

#include "learn/dataset.h"
#include "models/model.h"

// Chooses the word widths of a model's integer form, with the training data to calibrate them.
namespace telltale {

class InputSurvey {
 public:
  explicit InputSurvey(const Graph& graph) : graph_(graph), inputs_(graph.inputs().size()) {}

  void add(const Frame& frame);
  /// Wide enough for sixteen times the largest value seen.
  std::vector<InputWord> words() const;

 private:
  struct Seen {
    double largest = 0;
    double values = 0;
    double rounding = 0;  ///< The sum of the relative errors, were they taken as whole numbers.
    bool is_signed = false;
  };

  const Graph& graph_;
  std::vector<Seen> inputs_;
};

/// The fewest bits with which the scores of the integer form stay, on average, within 0.0001 of the
/// model's. That is about the share of verdicts that will differ.
int least_precision(Model model, const Dataset& dataset);

}  // namespace telltale
