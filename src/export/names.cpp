#include "export/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace telltale::exporting {
namespace {

constexpr size_t kLongestName = 64;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_word_character(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

/// Safe within a comment of C or Verilog: no character is left that could end one, continue a line
/// or start a directive.
std::string comment_text(std::string_view text) {
  std::string safe(text.substr(0, 2 * kLongestName));
  const auto is_unsafe = [](char c) {
    return !is_word_character(c) && std::string_view(" -.,:=+").find(c) == std::string_view::npos;
  };
  std::ranges::replace_if(safe, is_unsafe, '_');
  return safe;
}

std::string sample_text(const FeaturePlan& plan) {
  switch (plan.grid.kind) {
    case Grid::Kind::kWhole:
      return "the totals of a whole run";
    case Grid::Kind::kTime:
      return fmt::format("what was counted in {:g} s", plan.grid.step_s);
    case Grid::Kind::kSampleGroups:
      return "a group of timer samples";
    default:
      return "a row like those of the training data";
  }
}

}  // namespace

bool is_identifier(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && is_letter(name[0]) &&
         std::ranges::all_of(name, is_word_character);
}

std::vector<std::string> input_identifiers(const Model& model) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Input& input : model.plan.graph.inputs()) {
    std::string name = lower_case(input.channel.substr(0, kLongestName));
    std::ranges::replace_if(name, std::not_fn(is_word_character), '_');
    if (input.view == View::kUserCount) name += "_user";
    while (!taken.insert(name).second) name += fmt::format("_{}", names.size());
    names.push_back(std::move(name));
  }
  return names;
}

std::string input_text(const Model& model, size_t input) {
  const Input& which = model.plan.graph.inputs()[input];
  const int bits = model.words.inputs[input].fraction_bits;
  return fmt::format("'{}'{}{}", comment_text(which.channel),
                     which.view == View::kUserCount     ? " in user mode"
                     : which.view == View::kSampleCount ? " as a number of samples"
                                                        : "",
                     bits == 0 ? "" : fmt::format(", times 2^{}", bits));
}

std::string heading(const Model& model, std::string_view between_lines) {
  std::vector<std::string> lines{
      fmt::format("Written by Telltale from a model of the kind '{}'. Do not edit.",
                  comment_text(model.provenance.kind)),
      fmt::format("A sample is {}.", sample_text(model.plan))};
  if (const Windowing& windowing = model.plan.windowing; windowing.steps > 1) {
    lines.push_back(fmt::format("Every {} samples, and at the last, it judges the latest {}.",
                                windowing.hop, windowing.steps));
  }
  return fmt::format("{}", fmt::join(lines, between_lines));
}

}  // namespace telltale::exporting
