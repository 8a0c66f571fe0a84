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

}  // namespace telltale
