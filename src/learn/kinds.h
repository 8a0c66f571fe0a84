#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "learn/examples.h"
#include "models/form.h"

namespace telltale {

struct Attempt {
  double setting = 0;  ///< One of the kind's `settings`.
  uint64_t seed = 0;
  /// Only to compare candidates, so it may save effort if its margins keep their scale.
  bool is_trial = false;
  bool is_hardened = false;    ///< A network should then limit its own steepness.
  bool is_for_export = false;  ///< Size then matters.
  double share_of_room = 1;    ///< Of what a detector may take. Forms that only name get less.
};

struct BoostSettings;
BoostSettings boost_settings(const Attempt& attempt);

/// A learner, as `--kind` names it.
struct Kind {
  std::string_view name;
  std::string_view summary;
  Form (*fit)(const Examples&, const Attempt&);
  std::vector<double> settings{0};  ///< Validation picks one; the first is the usual one.
  double log_odds_per_margin = 1;   ///< Roughly. Calibration starts from this.
  bool automatic = true;            ///< Whether it is tried when no kind is asked for.

  bool reads_sequences = false;
  bool tries_every_cut = false;  ///< Of every feature at every step, so that each costs much time.

  /// `fit`, or a constant where the examples hold only one class.
  Form fit_or_guess(const Examples& examples, const Attempt& attempt) const;
};

/// The first is the one that tries out feature sets and windows when no kind is asked for.
/// A later one wins only if it is clearly better.
std::span<const Kind> kinds();

}  // namespace telltale
