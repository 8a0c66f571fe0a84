#include "learn/trees/splitter.h"

namespace telltale {

std::vector<Entry> classification_entries(const Examples& examples) {
  const auto weights = examples.class_weights();
  std::vector<Entry> entries;
  entries.reserve(examples.labels.size());
  for (const uint8_t label : examples.labels) {
    const auto weight = static_cast<float>(weights[label]);
    entries.push_back({static_cast<uint32_t>(entries.size()), label * weight, weight});
  }
  return entries;
}

Sums sum_of(std::span<const Entry> entries) {
  Sums sums;
  for (const Entry& entry : entries) sums = sums + Sums{entry.target, entry.weight};
  return sums;
}

double wilson_upper_limit(double count, double all, double z) {
  const double deviation = std::sqrt(count * (all - count) / all + z * z / 4);
  return all * (count + z * z / 2 + z * deviation) / (all + z * z);
}

}  // namespace telltale
