#include <algorithm>
#include <set>

#include "features/spectra/bands.h"
#include "learn/monitor/background.h"
#include "learn/monitor/clusters.h"
#include "learn/monitor/loop_discovery.h"
#include "learn/monitor/planning.h"

namespace telltale {
namespace {

/// Between unit vectors: a cosine of three quarters.
constexpr float kRadius = 0.7F;

/// For each frame, the amplitudes of its lines, blurred by two percent and scaled to length one;
/// zero if it has none.
Matrix lines_of(const Take& take, const std::vector<float>& level, const Background& background,
                const Bands& bands, bool on_both_sides) {
  constexpr ptrdiff_t kMostBlur = 4;
  Matrix points(bands.count() + kMostBlur, take.frames.size());
  const std::vector<float> origin(points.columns());
  for (size_t row = 0; row < points.rows(); ++row) {
    if (take.frames[row].is_blind) continue;
    const std::span<float> point = points.row(row);
    const auto over_noise = [&](size_t i) {
      return take.frames[row].values[i] -
             (on_both_sides ? 1.0F : 2.0F) * background.rare[i] * level[i];
    };
    for (size_t band = Bands::kFirstUsable; band < bands.count(); ++band) {
      const float lower = over_noise(bands.lower(band));
      const float upper = over_noise(bands.upper(band));
      const float power = on_both_sides ? std::min(lower, upper) : std::max(lower, upper);
      if (power <= 0) continue;
      const auto amplitude = static_cast<float>(std::sqrt(power * bands.width_of(band)));
      const ptrdiff_t blur = std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(band) / 40, 1, kMostBlur);
      for (ptrdiff_t away = -blur; away <= blur; ++away)
        point[band + away] +=
            amplitude * (1 - static_cast<float>(std::abs(away)) / static_cast<float>(blur + 1));
    }
    const float length = distance_between(point, origin);
    for (float& value : point) value = length > 0 ? value / length : 0;
  }
  return points;
}

/// One way to annotate a program's takes.
struct Proposal {
  std::vector<std::vector<Annotation>> annotations;
  double coverage = 0;
  /// More states are better, so long as they fill the time and do not break it into pieces.
  double merit = 0;
};

Proposal propose(Corpus& corpus, size_t program, const FramePlan& plan,
                 const Background& background, bool on_both_sides) {
  std::vector<Take*> takes;
  std::vector<Matrix> points;
  for (size_t i = 0; i < corpus.takes.size(); ++i) {
    if (corpus.takes[i].program != program) continue;
    takes.push_back(&corpus.takes[i]);
    points.push_back(
        lines_of(*takes.back(), background.levels[i], background, Bands(plan), on_both_sides));
  }
  discover_states(takes, points, kRadius, true);

  constexpr double kFramesInLongVisit = 7.5;
  Proposal proposal;
  std::set<std::string> labels;
  double all_s = 0;
  double visits = 1;
  double long_visits = 1;
  for (const Take* take : takes) {
    proposal.annotations.push_back(take->info.annotations);
    all_s += take->duration_s;
    for (const Annotation& span : take->info.annotations) {
      labels.insert(span.label);
      proposal.coverage += span.end_s - span.begin_s;
      ++visits;
      long_visits += span.end_s - span.begin_s > kFramesInLongVisit * plan.hop_s() ? 1 : 0;
    }
  }
  proposal.coverage /= all_s;
  proposal.merit =
      static_cast<double>(labels.size()) * std::pow(proposal.coverage, 2) / std::pow(visits, 0.3);
  // With few frames to a visit, its edges are vague, and the briefest are lost.
  proposal.merit *= 0.5 + long_visits / visits;
  return proposal;
}

/// For each wanted program, the best proposal of any window.
std::vector<Proposal> try_windows(Corpus& corpus, const FramePlan& plan,
                                  const std::vector<bool>& is_wanted, bool on_both_sides) {
  constexpr double kLeastWindowsInRun = 24;
  constexpr size_t kAverages = 2;
  constexpr double kClearlyBetter = 1.05;
  const double samples =
      std::ranges::max(corpus.takes, {}, &Take::duration_s).duration_s * plan.sample_rate_hz;
  std::vector<Proposal> best(is_wanted.size());
  for (size_t window = 256; window <= 65536 && kLeastWindowsInRun * window <= samples;
       window *= 2) {
    const FramePlan trial = with_window(plan, window, kAverages);
    cut_frames(corpus, trial);
    const Background background(corpus, trial);
    for (size_t program = 0; program < best.size(); ++program) {
      if (!is_wanted[program]) continue;
      Proposal proposal = propose(corpus, program, trial, background, on_both_sides);
      if (proposal.merit > kClearlyBetter * best[program].merit)
        best[program] = std::move(proposal);
    }
  }
  return best;
}

}  // namespace

void discover_loops(Corpus& corpus, const FramePlan& plan, const std::vector<bool>& is_wanted) {
  constexpr double kLeastCoverage = 0.25;
  std::vector<Proposal> best = try_windows(corpus, plan, is_wanted, true);
  // Lines on one side may be interference, so they count only where there is little else.
  if (std::ranges::max(best, {}, &Proposal::coverage).coverage < kLeastCoverage) {
    std::vector<Proposal> one_sided = try_windows(corpus, plan, is_wanted, false);
    for (size_t i = 0; i < best.size(); ++i) {
      if (one_sided[i].coverage > 2 * best[i].coverage) best[i] = std::move(one_sided[i]);
    }
  }
  std::vector<size_t> next(best.size());
  for (Take& take : corpus.takes) {
    if (!is_wanted[take.program]) continue;
    const auto& found = best[take.program].annotations;
    take.info.annotations = found.empty() ? std::vector<Annotation>() : found[next[take.program]++];
  }
}

}  // namespace telltale
