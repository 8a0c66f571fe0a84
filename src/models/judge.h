#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "features/extractor.h"
#include "models/model.h"

namespace telltale {

enum class Verdict : uint8_t { kBenign, kMalicious, kUnknown };

std::string_view verdict_name(Verdict verdict);
/// The verdict on one window.
Verdict verdict_of(double log_odds);

/// A verdict on a run, with the working that explanations draw on.
struct Judgement {
  Verdict verdict = Verdict::kUnknown;
  double score = kMissing;  ///< From 0 to 1; malicious from one half. Missing if unknown.
  std::string behaviour;    ///< If malicious, and the model has a name for it.
  std::string activity;     ///< If benign, and most of the run was such work.
  Blindness blindness;      ///< If unknown.

  Frame frame;
  std::vector<Window> windows;
  Matrix features;
  std::vector<double> log_odds;    ///< For each window; missing where the model was blind.
  std::vector<Episode> incidents;  ///< Those that raised an alarm, strongest first.
  size_t telling_window = 0;       ///< The one that best stands for the verdict.
};

/// Applies a model to recordings. Each thread needs its own; the model must outlive it.
class Judge {
 public:
  explicit Judge(const Model& model);

  Judgement operator()(const Recording& recording);

  /// Only the features and log-odds of the recording as a single window, for a caller that
  /// follows a stream and keeps the latest window's rows.
  Judgement score_window(const Recording& rows);

 private:
  void score_windows(Judgement& judgement);
  void decide(Judgement& judgement) const;

  const Model& model_;
  Framer framer_;
  Extractor extractor_;
};

}  // namespace telltale
