#include "learn/monitor/signatures.h"

#include <algorithm>

#include "features/spectra/bands.h"

namespace telltale {
namespace {

void find_lines(const Bands& bands, const Background& background, StateSignature& signature) {
  const size_t count = 2 * bands.count();
  const auto frames = static_cast<float>(signature.frames.size());
  std::vector<float> level(count);
  signature.excess.assign(count, 0);
  for (const FrameRef& seen : signature.frames) {
    for (size_t i = 0; i < count; ++i) {
      signature.excess[i] += (seen.frame->values[i] - (*seen.level)[i]) / frames;
      level[i] += (*seen.level)[i] / frames;
    }
  }
  for (size_t i = 0; i < count && frames > 0; ++i) {
    const float looks = background.looks[i] * frames;
    const float ratio = signature.excess[i] / level[i];
    if (bands.band_of(i) < Bands::kFirstUsable || ratio < 0.5F + 5 / std::sqrt(looks) + 8 / looks) {
      signature.excess[i] = 0;
      continue;
    }
    signature.support.push_back(i);
    // Halved, as neighbouring bins share their noise.
    signature.clarity += ratio * ratio * background.looks[i] / 2;
  }
  signature.clarity = std::sqrt(signature.clarity);
}

/// The band with the most power, and that power.
std::pair<size_t, double> strongest_of(const Bands& bands, const StateSignature& signature,
                                       bool on_both_sides) {
  std::pair<size_t, double> best{0, 0};
  for (const size_t i : signature.support) {
    const size_t band = bands.band_of(i);
    const auto [less, more] =
        std::minmax(signature.excess[bands.lower(band)], signature.excess[bands.upper(band)]);
    const double power = (on_both_sides ? less : more) * bands.width_of(band);
    if (power > best.second) best = {band, power};
  }
  return best;
}

}  // namespace

Signatures::Signatures(const Corpus& corpus, const FramePlan& plan, const Background& background) {
  for (const auto& names : corpus.state_names) of_program.emplace_back(names.size());
  for (size_t index = 0; index < corpus.takes.size(); ++index) {
    const Take& take = corpus.takes[index];
    for (size_t i = 0; i < take.frames.size(); ++i) {
      if (take.states[i] == kInBetween) continue;
      (take.states[i] == kIdle ? idle : of_program[take.program][take.states[i]].frames)
          .push_back({&take.frames[i], &background.levels[index]});
    }
  }
  const Bands bands(plan);
  int votes_for_both = 0;
  for (std::vector<StateSignature>& states : of_program) {
    for (StateSignature& signature : states) {
      find_lines(bands, background, signature);
      if (signature.is_silent()) continue;
      const bool is_even = strongest_of(bands, signature, true).second >
                           strongest_of(bands, signature, false).second / 30;
      votes_for_both += is_even ? 1 : -1;
    }
  }
  have_both_sidebands = votes_for_both > 0;
  for (std::vector<StateSignature>& states : of_program) {
    for (StateSignature& signature : states) {
      signature.strongest = strongest_of(bands, signature, have_both_sidebands).first;
      if (signature.strongest == 0) signature.clarity = 0;
    }
  }
}

}  // namespace telltale
