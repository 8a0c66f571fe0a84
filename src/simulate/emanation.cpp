#include "simulate/emanation.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "base/normal_noise.h"

namespace telltale::simulate {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr double kCarrier = 0.15;  // Of the converter's range.
constexpr double kDepth = 0.2;     // Of a usual loop's modulation.
constexpr size_t kWavePoints = 1024;

/// One iteration. Harmonics beyond the receiver's band are filtered out.
std::array<float, kWavePoints> wave_of(const Stint& stint, double core_gain, double rate_hz) {
  constexpr int kHarmonics = 3;
  Random random(stint.character);
  std::array<float, kWavePoints> wave{};
  const double depth = kDepth * core_gain * between(random, 0.7, 1.3);
  for (int harmonic = 1; harmonic <= kHarmonics && harmonic * stint.hz < 0.48 * rate_hz;
       ++harmonic) {
    const double amplitude = harmonic == 1 ? depth : depth * between(random, 0.4, 1) / harmonic;
    const double phase = between(random, 0, kTurn);
    for (size_t i = 0; i < kWavePoints; ++i)
      wave[i] +=
          static_cast<float>(amplitude * std::cos(kTurn * harmonic * i / kWavePoints + phase));
  }
  return wave;
}

void add_stint(const Stint& stint, double core_gain, const Bench& bench, Random& random,
               std::span<float> envelope) {
  constexpr double kInterruptsPerS = 15;
  const auto wave = wave_of(stint, core_gain, bench.sample_rate_hz);
  NormalNoise normal{Random(random.bits())};
  Random character(stint.character, 1);
  const double jitter = between(character, 0.005, 0.03);
  const double usual =
      bench.sample_rate_hz / stint.hz * (1 + 0.002 * normal());  // With other input.
  const std::span<const float> measured =
      bench.timings.empty() ? std::span<const float>()
                            : bench.timings[character.below(bench.timings.size())];
  size_t iteration = random.below(measured.size());

  const auto size = static_cast<double>(envelope.size());
  for (double begin = 0; begin < size;) {
    double length = usual * (measured.empty() ? 1 + jitter * normal()
                                              : measured[iteration++ % measured.size()]);
    if (measured.empty() && random.uniform() < kInterruptsPerS / stint.hz)
      length += between(random, 50e-6, 800e-6) * bench.sample_rate_hz;
    const bool is_interrupted = length > 2 * usual;
    const double points_per_sample = (kWavePoints - 1) / length;
    const auto end = static_cast<size_t>(std::ceil(std::min(size, begin + length)));
    for (auto i = static_cast<size_t>(std::ceil(begin)); i < end; ++i) {
      const double point = (static_cast<double>(i) - begin) * points_per_sample;
      envelope[i] += is_interrupted ? static_cast<float>(kDepth / 2) * normal()
                                    : wave[static_cast<size_t>(point)];
    }
    begin += length;
  }
}

/// Adds `amplitude(i)` times a tone that glides.
template <typename Amplitude>
void add_tone(std::span<Iq> samples, double turns_per_sample, double glide, Amplitude amplitude) {
  constexpr size_t kSteady = 256;
  double phase = 0;
  for (size_t first = 0; first < samples.size(); first += kSteady) {
    const double step = kTurn * (turns_per_sample + glide * static_cast<double>(first));
    const Iq turn(std::polar(1.0, step));
    Iq tone(std::polar(1.0, phase));
    for (size_t i = first; i < std::min(samples.size(), first + kSteady); ++i) {
      samples[i] += amplitude(i) * tone;
      tone = {tone.real() * turn.real() - tone.imag() * turn.imag(),
              tone.real() * turn.imag() + tone.imag() * turn.real()};
    }
    phase += kSteady * step;
  }
}

/// Two that are always on, and one that comes and goes.
void add_transmitters(std::span<Iq> samples, Random& random) {
  for (int i = 0; i < 3; ++i) {
    const auto amplitude = static_cast<float>(kCarrier * kDepth * between(random, 0.1, 1));
    const size_t first = i < 2 ? 0 : random.below(samples.size());
    const size_t count = i < 2 ? samples.size() : random.below(samples.size() - first);
    add_tone(samples.subspan(first, count), between(random, -0.45, 0.45), 0,
             [=](size_t) { return amplitude; });
  }
}

}  // namespace

std::vector<Iq> emanation_of(const std::vector<Script>& cores, double duration_s,
                             const Bench& bench, Random& random) {
  const double rate_hz = bench.sample_rate_hz;
  const auto sample_at = [&](double time_s) { return static_cast<size_t>(time_s * rate_hz); };
  std::vector<float> envelope(sample_at(duration_s), 1);
  std::vector<uint8_t> active(envelope.size());
  for (const Script& script : cores) {
    const double gain = between(random, 0.75, 1.15);
    for (size_t i = 0; i < script.stints.size(); ++i) {
      const size_t first = sample_at(script.time_of(i));
      add_stint(script.stints[i], gain, bench, random,
                std::span(envelope).subspan(first, sample_at(script.time_of(i + 1)) - first));
    }
    for (size_t i = sample_at(script.start_s); i < sample_at(script.end_s()); ++i) ++active[i];
  }

  const double sideband = kCarrier * kDepth / 2;
  const double one_core_power =
      sideband * sideband * rate_hz / 1000 / std::pow(10, bench.snr_db / 10);
  std::vector<float> spreads;
  for (size_t count = 0; count <= cores.size(); ++count)
    spreads.push_back(
        static_cast<float>(std::sqrt(one_core_power * static_cast<double>(1 + count) / 4)));
  NormalNoise normal{Random(random.bits())};
  std::vector<Iq> samples(envelope.size());
  for (size_t i = 0; i < samples.size(); ++i)
    samples[i] = spreads[active[i]] * Iq{normal(), normal()};

  const double offset_hz = between(random, -3000, 3000);
  const double drift_hz_per_s = between(random, -800, 800);
  add_tone(samples, offset_hz / rate_hz, drift_hz_per_s / rate_hz / rate_hz,
           [&](size_t i) { return static_cast<float>(kCarrier) * envelope[i]; });
  add_transmitters(samples, random);
  return samples;
}

}  // namespace telltale::simulate
