#include "recording/labels.h"

#include <algorithm>

#include "base/text.h"

namespace telltale {

std::string label_key(std::string_view label) {
  std::string key = lower_case(trim(label));
  if (key.size() > 1 && key.ends_with('.')) key.pop_back();  // As in "normal." of the KDD data.
  std::ranges::replace_if(
      key, [](char c) { return c == '_' || c == '-'; }, ' ');
  const size_t point = key.find_first_not_of("0123456789");
  if (point != std::string::npos && point > 0 && (key[point] == '.' || key[point] == ',') &&
      key.find_first_not_of('0', point + 1) == std::string::npos) {
    key.resize(point);
  }
  return key;
}

std::set<std::string_view> labels_in(const Recording& run) {
  std::set<std::string_view> labels = {run.tag(kLabelTag)};
  for (size_t row = 0; !run.columns().text.empty() && row < run.row_count(); ++row)
    labels.insert(run.tag_at(kLabelTag, row));
  labels.erase("");
  return labels;
}

}  // namespace telltale
