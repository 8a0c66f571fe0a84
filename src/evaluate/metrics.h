#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "models/judge.h"

namespace telltale {

/// A verdict beside the truth, for one run or for `count` samples.
struct Case {
  bool malicious = false;
  Verdict verdict = Verdict::kUnknown;
  double score = kMissing;
  double count = 1;
  uint32_t cluster = 0;  ///< Cases of one program, run or stretch of time are not independent.

  /// An unknown verdict is wrong, whichever the class.
  bool is_right() const { return verdict == (malicious ? Verdict::kMalicious : Verdict::kBenign); }
};

/// Each is missing where it is undefined, as recall is without malicious cases.
struct Metrics {
  double balanced_accuracy;
  double recall;
  double false_positive_rate;
  double precision;
  double f1;
  double auc;
  double recall_at_1_percent;
};

struct MetricName {
  std::string_view key;
  std::string_view words;
  double Metrics::*value;
};

inline constexpr std::array kMetricNames{
    MetricName{"balanced_accuracy", "balanced accuracy", &Metrics::balanced_accuracy},
    MetricName{"recall", "recall", &Metrics::recall},
    MetricName{"false_positive_rate", "false positive rate", &Metrics::false_positive_rate},
    MetricName{"precision", "precision", &Metrics::precision},
    MetricName{"f1", "F1", &Metrics::f1},
    MetricName{"auc", "AUC", &Metrics::auc},
    MetricName{"recall_at_1pct_fpr", "recall at 1% false positives", &Metrics::recall_at_1_percent},
};

Metrics measure(std::span<const Case> cases);

/// What one threshold on the score would give.
struct CurvePoint {
  double false_positive_rate = 0;
  double recall = 0;
  double precision = 1;
};

/// From the highest threshold to the lowest, in a few hundred points at most. Empty unless there
/// are cases of both classes.
std::vector<CurvePoint> curve_of(std::span<const Case> cases);

/// 95% intervals.
struct Intervals {
  Metrics low;
  Metrics high;
};

/// From a bootstrap of whole clusters. A bootstrap sees no doubt where there were no errors, so
/// the intervals are widened to at least Wilson's, with a trial for each cluster.
Intervals intervals_of(std::span<const Case> cases, uint64_t seed);

}  // namespace telltale
