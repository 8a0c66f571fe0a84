#include <algorithm>

#include "features/spectra/bands.h"
#include "features/spectra/carrier.h"
#include "features/spectra/sample_window.h"
#include "features/spectra/stft.h"

namespace telltale {
namespace {

StftShape shape_for(const Capture& capture, const FramePlan& plan) {
  return {std::max(kLeastWindow, at_rate_of(capture, plan, plan.stft.window)),
          at_rate_of(capture, plan, plan.stft.step), plan.stft.averages, plan.stft.tapered};
}

class Spectra : public FrameSource {
 public:
  Spectra(Capture& capture, const FramePlan& plan, const StftShape& shape)
      : bands_(plan),
        bin_hz_(plan.bin_hz()),
        pools_bins_(plan.pools_bins),
        window_(capture, shape.span(), at_rate_of(capture, plan, plan.hop)),
        stft_(shape),
        powers_(shape.window) {
    if (!is_missing(plan.carrier_hz)) carrier_.emplace(plan.carrier_hz / bin_hz_, plan.is_complex);
    const double reach = static_cast<double>(shape.window) / 2;
    for (size_t band = 0; band <= bands_.count(); ++band) {
      const double edge = bands_.offset_of(static_cast<double>(band) - 0.5);
      if (edge <= reach) edges_.push_back(edge);
    }
  }

  bool next(SignalFrame& frame) override {
    const std::span<const Iq> samples = window_.next();
    if (samples.empty()) return false;
    window_.stamp(frame);
    frame.values.resize(2 * bands_.count());
    const std::span<const float> magnitudes = stft_(samples);
    frame.is_blind = !std::isfinite(magnitudes[0] * magnitudes[0]) ||
                     std::ranges::all_of(samples, [&](Iq sample) { return sample == samples[0]; });
    if (frame.is_blind) return true;
    const double carrier = carrier_ ? carrier_->follow(magnitudes) : 0;
    frame.carrier_hz = carrier_ ? carrier * bin_hz_ : kMissing;
    centre(magnitudes, std::lround(carrier));
    pools_bins_ ? pool(carrier - std::round(carrier), frame.values) : copy(frame.values);
    divide_by_floor(frame);
    return true;
  }

 private:
  /// Those that the capture's sample rate reaches.
  size_t seen_bands() const { return edges_.size() - 1; }
  size_t middle() const { return powers_.size() / 2; }

  void centre(std::span<const float> magnitudes, ptrdiff_t carrier) {
    const ptrdiff_t size = std::ssize(magnitudes);
    const ptrdiff_t first = ((carrier - size / 2) % size + size) % size;
    std::rotate_copy(magnitudes.begin(), magnitudes.begin() + first, magnitudes.end(),
                     powers_.begin());
    for (float& value : powers_) value *= value;
  }

  void copy(std::vector<float>& values) const {
    std::copy_n(&powers_[middle() + 1 - seen_bands()], seen_bands(),
                &values[bands_.lower(seen_bands() - 1)]);
    std::copy_n(&powers_[middle()], seen_bands(), &values[bands_.upper(0)]);
  }

  /// Band edges fall between bins, and so does the carrier.
  void pool(double fraction, std::vector<float>& values) {
    sums_.resize(powers_.size() + 1);
    double sum = 0;
    for (size_t i = 0; i < powers_.size(); ++i) sums_[i + 1] = sum += powers_[i];
    const double origin = static_cast<double>(middle()) + fraction + 0.5;
    const auto sum_to = [&](double offset) {
      const double at =
          std::clamp(origin + offset, 0.0, static_cast<double>(powers_.size()) - 1e-6);
      const auto bin = static_cast<ptrdiff_t>(at);
      return sums_[bin] + (at - static_cast<double>(bin)) * powers_[bin];
    };
    for (size_t band = 0; band < seen_bands(); ++band) {
      const double near = edges_[band];
      const double far = edges_[band + 1];
      values[bands_.upper(band)] = static_cast<float>((sum_to(far) - sum_to(near)) / (far - near));
      values[bands_.lower(band)] =
          static_cast<float>((sum_to(-near) - sum_to(-far)) / (far - near));
    }
  }

  /// So that the receiver's gain does not matter. Bands that were not seen get the floor.
  void divide_by_floor(SignalFrame& frame) {
    constexpr size_t kBandsForFloor = 256;
    constexpr float kDynamicRange = 1e10F;
    const std::span<float> seen =
        std::span(frame.values).subspan(bands_.lower(seen_bands() - 1), 2 * seen_bands());
    sample_.clear();
    for (size_t i = 0; i < seen.size(); i += 1 + seen.size() / kBandsForFloor)
      sample_.push_back(seen[i]);
    const auto median = sample_.begin() + std::ssize(sample_) / 2;
    std::ranges::nth_element(sample_, median);
    const float floor = std::max(*median, seen[peak_of(seen)] / kDynamicRange);
    frame.is_blind = !std::isnormal(floor);
    const float scale = 1 / floor;
    for (float& value : seen) value *= scale;
    std::fill(frame.values.data(), seen.data(), 1);
    std::fill(seen.data() + seen.size(), frame.values.data() + frame.values.size(), 1);
  }

  Bands bands_;
  double bin_hz_;
  bool pools_bins_;
  SampleWindow window_;
  Stft stft_;
  std::optional<CarrierFollower> carrier_;
  std::vector<double> edges_;
  std::vector<float> powers_;  ///< With the carrier in the middle.
  std::vector<double> sums_;
  std::vector<float> sample_;
};

}  // namespace

std::unique_ptr<FrameSource> spectra_of(Capture& capture, const FramePlan& plan) {
  return std::make_unique<Spectra>(capture, plan, shape_for(capture, plan));
}

}  // namespace telltale
