#include "learn/monitor/mixer.h"

#include <algorithm>
#include <numbers>

namespace telltale {
namespace {

constexpr size_t kCosines = 8192;

// Changes of a loop's speed. The network learns to draw the line between the first two.
constexpr double kSameLoop = 0.007;
constexpr double kLeastDecoy = 0.022;
constexpr double kMostDecoy = 0.06;

/// The most that the noise may rise, as a ratio of powers, before a state is lost in it.
double headroom_of(const StateSignature& signature) {
  constexpr double kLeastClarity = 6;  // The paper keeps 10 dB.
  return std::clamp(signature.clarity / kLeastClarity, 2.0, 1000.0);
}

}  // namespace

Mixer::Mixer(const Signatures& signatures, const Background& background, const FramePlan& plan,
             size_t program, bool held_out, const Random& random)
    : signatures_(signatures),
      background_(background),
      bands_(plan),
      program_(program),
      held_out_(held_out),
      random_(random) {
  for (const float looks : background.looks) beats_.push_back(2 / std::sqrt(looks));
  for (size_t i = 0; i < kCosines; ++i)
    cosines_.push_back(static_cast<float>(std::cos(between(0, std::numbers::pi))));
}

const Mixer::Example& Mixer::draw() {
  constexpr size_t kMostOtherCores = 3;
  const double headroom = start_example();
  next_cosine_ = random_.below(kCosines);
  const double noise = random_.uniform() < 0.6 ? std::pow(headroom, random_.uniform()) : 1;
  const size_t others = random_.uniform() < 0.75 ? 1 + random_.below(kMostOtherCores) : 0;
  for (size_t i = 0; i < others; ++i) add_core(noise);
  if (noise > 1) add_noise(noise);
  return example_;
}

Mixer::Source Mixer::any_state(bool of_own_program) {
  const size_t programs = signatures_.of_program.size();
  const size_t program = of_own_program || programs == 1
                             ? program_
                             : (program_ + 1 + random_.below(programs - 1)) % programs;
  const size_t state = random_.below(signatures_.of_program[program].size());
  return {&signatures_.of_program[program][state],
          program == program_ ? static_cast<int>(state) : kIdle};
}

FrameRef Mixer::frame_from(const std::vector<FrameRef>& frames) {
  // In pairs, as neighbours overlap.
  const auto is_held_out = [](size_t index) { return index % 10 >= 8; };
  size_t index = random_.below(frames.size());
  while (frames.size() >= 10 && is_held_out(index) != held_out_)
    index = random_.below(frames.size());
  return frames[index];
}

/// Returns the headroom of what it starts with.
double Mixer::start_example() {
  const Source source = any_state(random_.uniform() < 0.6);
  example_.targets.assign(signatures_.of_program[program_].size(), 0);
  example_.is_benign = true;
  if (random_.uniform() < 0.7) {
    example_.powers = frame_from(source.signature->frames).frame->values;
    if (source.own_state != kIdle) example_.targets[source.own_state] = 1;
  } else if (!signatures_.idle.empty() && random_.uniform() < 0.7) {
    example_.powers = frame_from(signatures_.idle).frame->values;
  } else {
    example_.powers = background_.noise[random_.below(background_.noise.size())];
  }
  return headroom_of(*source.signature);
}

void Mixer::add_core(double noise) {
  const double choice = random_.uniform();
  const Source source = any_state(choice > 0.35);
  const StateSignature& signature = *source.signature;
  const double gain = std::max(std::exp(between(-1.4, 1.6)), noise / headroom_of(signature));
  if (choice < 0.55) {
    if (source.own_state != kIdle) example_.targets[source.own_state] = 1;
    return add_lines(signature, gain, 1 + between(-kSameLoop, kSameLoop), Sides::kBoth);
  }
  example_.is_benign = false;
  if (choice < 0.6 && signatures_.have_both_sidebands)  // Interference.
    return add_lines(signature, gain, 1, random_.below(2) == 0 ? Sides::kLower : Sides::kUpper);
  const double change = choice < 0.9 ? between(kLeastDecoy, kMostDecoy) : between(kMostDecoy, 0.9);
  const double speed = std::exp(random_.below(2) == 0 ? change : -change);
  if (!lands_on_own_state(signature, speed)) add_lines(signature, gain, speed, Sides::kBoth);
}

bool Mixer::lands_on_own_state(const StateSignature& signature, double speed) const {
  const double offset = speed * bands_.offset_of(static_cast<double>(signature.strongest));
  return std::ranges::any_of(signatures_.of_program[program_], [&](const StateSignature& own) {
    const double apart = std::abs(offset - bands_.offset_of(static_cast<double>(own.strongest)));
    return apart < std::max(0.018 * offset, 0.6);
  });
}

void Mixer::add_lines(const StateSignature& signature, double gain, double speed, Sides sides) {
  const FrameRef source = frame_from(signature.frames);
  for (const size_t index : signature.support) {
    const bool is_upper = index >= bands_.count();
    const double power = gain * (source.frame->values[index] - (*source.level)[index]);
    if (power <= 0 || sides == (is_upper ? Sides::kLower : Sides::kUpper)) continue;
    const double place =
        bands_.band_at(speed * bands_.offset_of(static_cast<double>(bands_.band_of(index))));
    const auto first = static_cast<size_t>(place);
    for (size_t band = first; band < std::min(first + 2, bands_.count()); ++band) {
      const double share = 1 - std::abs(place - static_cast<double>(band));
      add_power(is_upper ? bands_.upper(band) : bands_.lower(band),
                static_cast<float>(share * power));
    }
  }
}

/// Raises the floor so many times, and divides by it again.
void Mixer::add_noise(double noise) {
  const std::vector<float>& more = background_.noise[random_.below(background_.noise.size())];
  const auto gain = static_cast<float>(noise - 1);
  const auto scale = static_cast<float>(1 / noise);
  for (size_t i = 0; i < more.size(); ++i) {
    add_power(i, gain * more[i]);
    example_.powers[i] *= scale;
  }
}

void Mixer::add_power(size_t index, float power) {
  float& sum = example_.powers[index];
  sum += power +
         beats_[index] * cosines_[next_cosine_++ % kCosines] * std::sqrt(std::abs(sum * power));
}

}  // namespace telltale
