#pragma once

#include <memory>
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

struct Review;

/// A verdict on a run, with the working that explanations draw on.
struct Judgement {
  Verdict verdict = Verdict::kUnknown;
  double score = kMissing;  ///< From 0 to 1; malicious from one half. Missing if unknown.
  std::string behaviour;    ///< If malicious, and the model has a name for it.
  std::string activity;     ///< If benign, and most of the run was such work.
  Blindness blindness;      ///< If unknown.

  Frame frame;
  std::vector<Window> windows;
  Features features;
  std::vector<double> log_odds;    ///< For each window; missing where the model was blind.
  std::vector<Episode> incidents;  ///< Those that raised an alarm, strongest first.
  size_t telling_window = 0;       ///< The one that best stands for the verdict.
  /// What a second stage made of the incidents that a trace saw: those that it confirmed first.
  std::vector<Review> reviews;

  Window steps_of(const Episode& episode) const {
    return {windows[episode.first].begin, windows[episode.last].end};
  }
};

struct Review {
  Episode incident;
  Recording trace;  ///< During the incident.
  Judgement judgement;
};

/// Why a run with only so many usable windows cannot be called benign, if it cannot.
std::optional<Blindness> too_few_windows(const Model& model, size_t seen);

/// What a model reads of a recording: its paired trace, if the model is one of traces.
const Recording& part_read(const Model& model, const Recording& recording);

/// The part of the paired trace that shows those steps, if there is any; all of it for no frame.
std::optional<Recording> trace_during(const Recording& counters, const Frame& frame, Window steps);

/// Applies a model to recordings. Each thread needs its own; the model must outlive it.
class Judge {
 public:
  explicit Judge(const Model& model);

  Judgement operator()(const Recording& recording);

  /// The first stage's verdict on values that no recording has, and perhaps on other features than
  /// they would give. It does not ask whether they meet the model's needs.
  Judgement of_frame(Frame frame, std::optional<Features> features = {});

  /// Only the features and log-odds of the recording as a single window, for a caller that
  /// follows a stream and keeps the latest window's rows.
  Judgement score_window(const Recording& rows);
  Judgement score_window(Frame steps);

 private:
  Judgement judge(const Recording& recording);
  void review(const Recording& recording, Judgement& judgement);
  void score_windows(Judgement& judgement, std::optional<Features> features = {});
  void decide(Judgement& judgement) const;

  const Model& model_;
  Framer framer_;
  Extractor extractor_;
  std::unique_ptr<Judge> second_stage_;
};

}  // namespace telltale
