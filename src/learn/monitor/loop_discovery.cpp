#include <algorithm>
#include <set>

#include "features/spectra/bands.h"
#include "learn/monitor/background.h"
#include "learn/monitor/clusters.h"
#include "learn/monitor/planning.h"

namespace telltale {
namespace {

/// Between unit vectors: a cosine of three quarters.
constexpr float kRadius = 0.7F;

/// For each frame, the amplitudes of its lines, blurred by a percent and scaled to length one; zero
/// if it has none.
Matrix lines_of(const Take& take, const std::vector<float>& level, const Background& background,
                const Bands& bands, bool on_both_sides) {
  constexpr ptrdiff_t kBlur = 2;
  Matrix points(bands.count() + kBlur, take.frames.size());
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
      for (ptrdiff_t away = -kBlur; away <= kBlur; ++away)
        point[band + away] += amplitude * static_cast<float>(kBlur + 1 - std::abs(away));
    }
    const float length = distance_between(point, origin);
    for (float& value : point) value = length > 0 ? value / length : 0;
  }
  return points;
}

/// More states are better, so long as they fill the time.
double merit_of(const std::vector<Take*>& takes) {
  std::set<std::string> labels;
  double covered_s = 0;
  double all_s = 0;
  double visits = 0;
  for (const Take* take : takes) {
    all_s += take->duration_s;
    for (const Annotation& span : take->info.annotations) {
      labels.insert(span.label);
      covered_s += span.end_s - span.begin_s;
      ++visits;
    }
  }
  // Of two that find as much, the one that breaks it into fewer pieces.
  return static_cast<double>(labels.size()) * std::pow(covered_s / all_s, 2) /
         std::pow(1 + visits, 0.3);
}

}  // namespace

void discover_loops(Corpus& corpus, const FramePlan& plan, const std::vector<bool>& is_wanted) {
  constexpr double kLeastWindowsInRun = 24;
  constexpr size_t kAverages = 2;
  const double samples =
      std::ranges::max(corpus.takes, {}, &Take::duration_s).duration_s * plan.sample_rate_hz;
  std::vector<double> best(corpus.programs.size());
  std::vector<std::vector<Annotation>> found(corpus.takes.size());
  for (size_t window = 256; window <= 65536 && kLeastWindowsInRun * window <= samples;
       window *= 2) {
    const FramePlan trial = with_window(plan, window, kAverages);
    cut_frames(corpus, trial);
    const Background background(corpus, trial);
    for (size_t program = 0; program < best.size(); ++program) {
      for (const bool on_both_sides : {true, false}) {
        if (!is_wanted[program]) continue;
        std::vector<Take*> takes;
        std::vector<Matrix> points;
        for (size_t i = 0; i < corpus.takes.size(); ++i) {
          if (corpus.takes[i].program != program) continue;
          takes.push_back(&corpus.takes[i]);
          points.push_back(lines_of(*takes.back(), background.levels[i], background, Bands(trial),
                                    on_both_sides));
        }
        discover_states(takes, points, kRadius, true);
        // Lines on one side are more likely to be interference.
        const double merit = merit_of(takes) * (on_both_sides ? 1 : 0.25);
        if (merit <= best[program]) continue;
        best[program] = merit;
        for (const Take* take : takes) found[take - corpus.takes.data()] = take->info.annotations;
      }
    }
  }
  for (size_t i = 0; i < found.size(); ++i) {
    if (is_wanted[corpus.takes[i].program]) corpus.takes[i].info.annotations = found[i];
  }
}

}  // namespace telltale
