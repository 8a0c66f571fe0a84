#pragma once

#include <span>
#include <vector>

#include "base/random.h"
#include "features/spectra/bands.h"
#include "learn/monitor/signatures.h"

namespace telltale {

/// Algorithm 1 of MarCNNet: makes frames of several cores and of noisier rooms from those of single
/// programs. A frame is left as it is, or gets noise, or other cores' lines, or both. They add as
/// waves of unrelated phase do, in linear units, before decibels are taken.
///
/// Beyond the paper, another core may also run a copy of the same program, or a decoy: a known loop
/// at a slightly wrong speed, which teaches the network that it is not that loop.
class Mixer {
 public:
  /// Draws from the fifth of the frames that is `held_out`, or else from the rest.
  Mixer(const Signatures& signatures, const Background& background, const FramePlan& plan,
        size_t program, bool held_out, const Random& random);

  struct Example {
    std::vector<float> powers;
    std::vector<float> targets;  ///< For each state of the program, 1 if it runs.
    bool is_benign = true;       ///< It has no decoy.
  };

  const Example& draw();

 private:
  struct Source {
    const StateSignature* signature = nullptr;
    int own_state = kIdle;
  };
  enum class Sides : uint8_t { kBoth, kLower, kUpper };

  Source any_state(bool of_own_program);
  FrameRef frame_from(const std::vector<FrameRef>& frames);
  double start_example();
  void add_core(double noise);
  bool lands_on_own_state(const StateSignature& signature, double speed) const;
  void add_lines(const StateSignature& signature, double gain, double speed, Sides sides);
  void add_noise(double noise);
  void add_power(size_t index, float power);
  double between(double least, double most) { return least + (most - least) * random_.uniform(); }

  const Signatures& signatures_;
  const Background& background_;
  Bands bands_;
  size_t program_;
  bool held_out_;
  Random random_;
  std::vector<float> beats_;    ///< For each value, how much two powers' sum varies.
  std::vector<float> cosines_;  ///< Of random phases.
  size_t next_cosine_ = 0;
  Example example_;
};

}  // namespace telltale
