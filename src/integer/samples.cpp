#include "integer/samples.h"

#include <algorithm>
#include <cmath>

#include "integer/lower.h"

namespace telltale::integer {

std::vector<Range> ranges_of(const WordWidths& words) {
  std::vector<Range> ranges;
  for (const InputWord& word : words.inputs) {
    const int64_t limit = int64_t{1} << word.bits;
    ranges.push_back({word.is_signed ? -limit : 0, limit - 1});
  }
  return ranges;
}

std::vector<int64_t> sample_at(const WordWidths& words, const Frame& frame, size_t step) {
  constexpr double kLimit = 0x1p62;
  std::vector<int64_t> sample(words.inputs.size());
  for (size_t i = 0; i < sample.size(); ++i) {
    const double value = std::ldexp(frame.input(i)[step], words.inputs[i].fraction_bits);
    sample[i] = is_missing(value) ? kNotCounted : std::llround(std::clamp(value, -kLimit, kLimit));
  }
  return sample;
}

std::vector<double> log_odds_of(const Program& program, const WordWidths& words,
                                const Frame& frame) {
  Machine machine(program);
  std::vector<double> log_odds;
  for (size_t step = 0; step < frame.steps; ++step) {
    const Result result = machine.step(sample_at(words, frame, step), step + 1 == frame.steps);
    if (result.verdict == Answer::kWaiting) continue;
    log_odds.push_back(result.verdict == Answer::kUnknown
                           ? kMissing
                           : std::ldexp(result.log_odds, -kLogOddsFractionBits));
  }
  return log_odds;
}

Model in_integers(Model model) {
  model.integer_log_odds = [program = std::make_shared<const Program>(lower(model)),
                            words = model.words](const Frame& frame) {
    return log_odds_of(*program, words, frame);
  };
  return model;
}

}  // namespace telltale::integer
