#include <gtest/gtest.h>

#include <numbers>

#include "base/normal_noise.h"
#include "features/spectra/bands.h"
#include "features/spectra/stft.h"
#include "support/vector_targets.h"

namespace telltale {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// A carrier that glides from 2 kHz to 3 kHz in a second, modulated at 9 kHz.
class Glide : public Capture {
 public:
  explicit Glide(double rate_hz) : info_{.sample_rate_hz = rate_hz, .is_complex = true} {}

  size_t read(std::span<Iq> samples) override {
    samples = samples.first(
        std::min<size_t>({samples.size(), 777, static_cast<size_t>(info_.sample_rate_hz) - at_}));
    for (Iq& sample : samples) {
      const double time = static_cast<double>(at_++) / info_.sample_rate_hz;
      sample = Iq(std::polar(1 + 0.2 * std::cos(kTurn * 9000 * time),
                             kTurn * (2000 + 500 * time) * time)) +
               0.02F * Iq{normal_(), normal_()};
    }
    return samples.size();
  }
  const CaptureInfo& info() const override { return info_; }

 private:
  CaptureInfo info_;
  size_t at_ = 0;
  NormalNoise normal_{Random(1)};
};

TEST(Stft, IsThePapersEquations) {
  const StftShape shape{50, 7, 3, false};
  NormalNoise normal{Random(1)};
  std::vector<Iq> samples(shape.span());
  for (Iq& sample : samples) sample = {normal(), normal()};
  on_every_vector_target([&] {
    Stft stft(shape);
    const std::span<const float> magnitudes = stft(samples);
    for (size_t k = 0; k < shape.window; ++k) {
      double expected = 0;
      for (size_t n = 0; n < shape.averages; ++n) {
        std::complex<double> sum;
        for (size_t i = 0; i < shape.window; ++i)
          sum += std::complex<double>(samples[i + n * shape.step]) *
                 std::polar(1.0, -kTurn * k * i / shape.window);
        expected += std::abs(sum) / shape.averages;
      }
      EXPECT_NEAR(magnitudes[k], expected, 1e-4);
    }
  });
}

TEST(Spectra, SidebandsStayPutWhileTheCarrierDriftsAndAtAnySampleRate) {
  const FramePlan plan{.sample_rate_hz = 40000,
                       .is_complex = true,
                       .stft = {2048, 1024, 1},
                       .hop = 1024,
                       .carrier_hz = 0};
  const Bands bands(plan);
  for (const double rate_hz : {40000, 30000, 64000}) {
    Glide glide(rate_hz);
    const auto frames = spectra_of(glide, plan);
    size_t count = 0;
    for (SignalFrame frame; frames->next(frame); ++count) {
      EXPECT_NEAR(frame.carrier_hz, 2000 + 1000 * frame.middle_s(), 8);
      const size_t band = 10 + peak_of(std::span(frame.values).subspan(bands.upper(10)));
      EXPECT_NEAR(bands.offset_of(band) * plan.bin_hz(), 9000, 45);
      EXPECT_NEAR(frame.values[bands.lower(band)] / frame.values[bands.upper(band)], 1, 0.2);
    }
    EXPECT_EQ(count, 38);
  }
}

}  // namespace
}  // namespace telltale
