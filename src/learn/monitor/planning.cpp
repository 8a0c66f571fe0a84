#include "learn/monitor/planning.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/statistics.h"
#include "features/spectra/bands.h"
#include "features/spectra/carrier.h"
#include "features/spectra/sample_window.h"
#include "features/spectra/stft.h"
#include "learn/monitor/signatures.h"
#include "learn/monitor/visits.h"

namespace telltale {
namespace {

constexpr size_t kLongestWindow = 65536;

/// Whether the next strongest line has a twin on the other side of `centre`.
bool has_sidebands(std::span<const float> magnitudes, ptrdiff_t centre) {
  constexpr ptrdiff_t kSkirt = 6;
  ptrdiff_t second = 0;
  float strongest = 0;
  for (ptrdiff_t bin = kSkirt; bin < std::ssize(magnitudes) / 2; ++bin) {
    if (std::abs(bin - centre) < kSkirt || magnitudes[bin] <= strongest) continue;
    strongest = magnitudes[second = bin];
  }
  const ptrdiff_t twin = 2 * centre - second;
  return std::max({magnitude_at(magnitudes, twin - 1), magnitude_at(magnitudes, twin),
                   magnitude_at(magnitudes, twin + 1)}) > 0.6F * strongest;
}

/// The frequency of the line that is strongest for most of the run, or missing. In a real signal it
/// could be hum, so there it must have sidebands.
double carrier_of(const Take& take) {
  constexpr size_t kFrames = 64;
  const auto samples = static_cast<size_t>(take.duration_s * take.info.sample_rate_hz);
  const size_t window = std::clamp<size_t>(std::bit_floor(samples / kFrames), 64, 4096);
  const std::unique_ptr<Capture> capture = take.run->open();
  SampleWindow frames(*capture, window, std::clamp(samples / kFrames, window, kMostFrameSamples));
  Stft stft({window});
  std::vector<double> peaks;
  size_t with_sidebands = 0;
  for (std::span<const Iq> frame = frames.next(); !frame.empty(); frame = frames.next()) {
    const std::span<const float> magnitudes = stft(frame);
    const ptrdiff_t peak = strongest_bin(magnitudes, take.info.is_complex);
    peaks.push_back(static_cast<double>(peak) / static_cast<double>(window));
    with_sidebands += take.info.is_complex || has_sidebands(magnitudes, peak) ? 1 : 0;
  }
  const double usual = median(peaks);
  const size_t near =
      std::ranges::count_if(peaks, [&](double peak) { return std::abs(peak - usual) < 0.01; });
  return 5 * std::min(near, with_sidebands) > 3 * peaks.size() ? usual * take.info.sample_rate_hz
                                                               : kMissing;
}

double slowest_loop_hz(Corpus& corpus, const FramePlan& plan) {
  cut_frames(corpus, plan);
  label_frames(corpus, static_cast<double>(plan.stft.span()) / plan.sample_rate_hz);
  const Background background(corpus, plan);
  double slowest = HUGE_VAL;
  for (const auto& states : Signatures(corpus, plan, background).of_program) {
    for (const StateSignature& state : states) {
      if (!state.is_silent()) slowest = std::min(slowest, Bands(plan).offset_of(state.strongest));
    }
  }
  return slowest * plan.bin_hz();
}

FramePlan as_asked(FramePlan plan, const MonitorOptions& options) {
  if (options.paper_spectrum) plan.stft = kPaperStft;
  plan.stft.step = options.step.value_or(plan.stft.step);
  plan.stft.averages = options.averages.value_or(plan.stft.averages);
  if (options.step || options.averages)
    plan.hop = std::max(plan.stft.window / 2, plan.stft.averages * plan.stft.step);
  if (options.paper_spectrum) plan.hop = plan.stft.span();
  plan.hop = options.hop.value_or(plan.hop);
  if (plan.stft.span() > kMostFrameSamples)
    throw Error(fmt::format("a frame may span at most {} samples", kMostFrameSamples),
                "ask for fewer --averages");
  return plan;
}

}  // namespace

FramePlan plan_carrier(const Corpus& corpus) {
  FramePlan plan{.is_complex = corpus.takes[0].info.is_complex};
  std::vector<double> carriers;
  for (const Take& take : corpus.takes) {
    plan.sample_rate_hz = std::fmin(plan.sample_rate_hz, take.info.sample_rate_hz);
    if (const double carrier = carrier_of(take); !is_missing(carrier)) carriers.push_back(carrier);
  }
  if (2 * carriers.size() > corpus.takes.size()) plan.carrier_hz = median(carriers);
  return plan;
}

FramePlan with_window(FramePlan plan, size_t window, size_t averages) {
  plan.stft = {window, window / 2, averages};
  plan.hop = averages * window / 2;
  return plan;
}

FramePlan plan_spectra(Corpus& corpus, FramePlan plan, const MonitorOptions& options) {
  constexpr double kBinsToSlowestLoop = 80;
  constexpr double kFramesInVisit = 20;
  constexpr double kMostAverages = 16;
  const bool is_paper = options.network == "paper";
  const double visit = std::min(corpus.shortest_visit_s() * plan.sample_rate_hz, 1e12);
  const size_t longest =
      std::clamp<size_t>(std::bit_floor(static_cast<size_t>(visit / 4)), 64, kLongestWindow);
  size_t window = options.window.value_or(0);
  if (window == 0 && !options.paper_spectrum) {
    const double loop_hz = slowest_loop_hz(corpus, with_window(plan, longest, 1));
    const auto needed = static_cast<size_t>(kBinsToSlowestLoop * plan.sample_rate_hz / loop_hz);
    window = std::min(longest, std::bit_ceil(std::max<size_t>(needed, 1024)));
    // From this length on, FFTW's untimed plans are far faster for five times a power of two.
    if (window >= 16384) window = window * 5 / (window * 5 / 8 >= needed * 3 / 4 ? 8 : 4);
    if (is_paper) window = std::max<size_t>(window, 1024);
  }
  const double steps =
      2 * visit / kFramesInVisit / static_cast<double>(std::max<size_t>(window, 1));
  plan = with_window(plan, window, std::lround(std::clamp(steps, 1.0, kMostAverages)));
  if (steps < 0.7) plan.hop /= 2;
  plan.pools_bins = !is_paper;
  return as_asked(plan, options);
}

}  // namespace telltale
