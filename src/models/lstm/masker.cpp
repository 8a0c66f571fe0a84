#include "models/lstm/masker.h"

#include <algorithm>
#include <bitset>

#include "base/error.h"

namespace telltale {

LstmMasker::LstmMasker(const Lstm& form, const Sequence& sequence, std::span<const float> baseline)
    : weights_(form.weights()),
      steps_(sequence.steps()),
      inputs_((steps_ + 1) * weights_.features),
      gates_((steps_ + 1) * weights_.width()),
      patterns_(lstm::chunk_count(steps_)),
      known_(patterns_.size()) {
  form.check(sequence);
  if (baseline.size() != weights_.features) throw Error("the baseline does not fit the features");
  lstm::standardise(form.standard(), sequence.row(0).data(), steps_, inputs_.data());
  lstm::standardise(form.standard(), baseline.data(), 1, inputs_.data() + steps_ * baseline.size());
  lstm::project(weights_, inputs_.data(), steps_ + 1, gates_.data());
  tape_.fit(weights_);
}

float LstmMasker::margin(std::span<const Mask> masks) {
  for (Pattern& pattern : patterns_) pattern.clear();
  for (const Mask& mask : masks) add_to_patterns(mask);
  lstm::Pool whole;
  for (size_t i = 0; i < patterns_.size(); ++i) whole.add(remembered(i, patterns_[i]));
  return static_cast<float>(weights_.bias() + whole.value());
}

void LstmMasker::add_to_patterns(const Mask& mask) {
  if (mask.first > steps_ || mask.steps > steps_ - mask.first ||
      std::ranges::any_of(mask.features, [&](uint32_t i) { return i >= weights_.features; })) {
    throw Error("a mask lies outside the sequence");
  }
  const size_t end = mask.first + mask.steps;
  const size_t earliest = mask.first < lstm::kLeadSteps ? 0 : mask.first - lstm::kLeadSteps;
  for (size_t index = earliest / lstm::kChunkStride; index < patterns_.size(); ++index) {
    const lstm::Chunk chunk = lstm::chunk_at(index, steps_);
    if (chunk.first >= end) break;
    Pattern& pattern = patterns_[index];
    pattern.push_back(std::max(mask.first, chunk.first) - chunk.first);
    pattern.push_back(std::min(end - chunk.first, chunk.steps));
    pattern.push_back(mask.features.size());
    pattern.insert(pattern.end(), mask.features.begin(), mask.features.end());
  }
}

lstm::Pool LstmMasker::remembered(size_t chunk, const Pattern& pattern) {
  constexpr size_t kMaxKnownBytes = 64 << 20;
  constexpr size_t kEntryBytes = 128;
  if (const auto found = known_[chunk].find(pattern); found != known_[chunk].end()) {
    return found->second;
  }
  if (known_bytes_ > kMaxKnownBytes) {
    for (auto& pools : known_) pools.clear();
    known_bytes_ = 0;
  }
  known_bytes_ += kEntryBytes + pattern.size() * sizeof(uint32_t);
  return known_[chunk][pattern] = run(chunk, pattern);
}

lstm::Pool LstmMasker::run(size_t chunk, const Pattern& pattern) {
  const size_t features = weights_.features;
  const size_t width = weights_.width();
  tape_.chunk = lstm::chunk_at(chunk, steps_);
  const float* baseline = inputs_.data() + steps_ * features;
  std::bitset<lstm::kChunkSteps> replaced;
  std::bitset<lstm::kChunkSteps> altered;
  for (size_t at = 0; at < pattern.size(); at += 3 + pattern[at + 2]) {
    const auto masked = std::span(pattern).subspan(at + 3, pattern[at + 2]);
    for (size_t step = pattern[at]; step < pattern[at + 1]; ++step) {
      float* row = tape_.inputs.data() + step * features;
      if (masked.empty()) {
        replaced[step] = true;
      } else if (!altered[step]) {
        altered[step] = true;
        std::copy_n(inputs_.data() + (tape_.chunk.first + step) * features, features, row);
      }
      for (const uint32_t feature : masked) row[feature] = baseline[feature];
    }
  }
  altered &= ~replaced;

  for (size_t step = 0; step < tape_.chunk.steps;) {
    float* gates = &tape_.gates[step * width];
    size_t count = 1;
    if (altered[step]) {
      while (step + count < tape_.chunk.steps && altered[step + count]) ++count;
      lstm::project(weights_, tape_.inputs.data() + step * features, count, gates);
    } else {
      const size_t source = replaced[step] ? steps_ : tape_.chunk.first + step;
      std::copy_n(&gates_[source * width], width, gates);
    }
    step += count;
  }
  lstm::recur(weights_, tape_);
  return lstm::pool_of(tape_);
}

}  // namespace telltale
