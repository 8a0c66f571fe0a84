#include "explain/reasons.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "features/wording.h"

namespace telltale {

Attribution::Attribution(const Model& model, std::span<const float> features)
    : model_(model),
      values_(features.begin(), features.begin() + std::ssize(model.typical)),
      contributions_(values_.size()) {
  if (const auto* lstm = std::get_if<Lstm>(&model.detector.variant())) {
    attribute_steps(*lstm, features);
  } else {
    baseline_ = model.detector.attribute(values_, contributions_);
  }
  baseline_ = model.calibration.log_odds(baseline_);
  for (double& contribution : contributions_) contribution *= model.calibration.slope;
}

Attribution::Attribution(const Model& model, const Judgement& judgement)
    : Attribution(model, judgement.features.row(judgement.telling_window)) {
  const Window window = judgement.windows[judgement.telling_window];
  const std::vector<Input>& inputs = model.plan.graph.inputs();
  ptrdiff_t most = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].view != View::kMotif) continue;
    const ptrdiff_t cycles =
        std::ranges::count(judgement.frame.input(i).subspan(window.begin, window.size()), 1);
    if (cycles <= most) continue;
    most = cycles;
    motif_signal_ = inputs[i].channel;
  }
}

void Attribution::attribute_steps(const Lstm& form, std::span<const float> steps) {
  const Sequence sequence(steps, values_.size());
  const auto [shares, baseline] = form.attribute_steps(sequence);
  baseline_ = baseline;
  by_step_.resize(sequence.steps());
  std::vector<float> largest(values_.size());
  for (size_t step = 0; step < sequence.steps(); ++step) {
    for (size_t i = 0; i < values_.size(); ++i) {
      const float share = shares.row(step)[i];
      contributions_[i] += share;
      by_step_[step] += model_.calibration.slope * share;
      if (std::abs(share) <= largest[i]) continue;
      largest[i] = std::abs(share);
      values_[i] = sequence.row(step)[i];
    }
  }
}

std::vector<uint32_t> Attribution::strongest(bool towards_malice, size_t most) const {
  std::vector<uint32_t> order;
  for (uint32_t i = 0; i < contributions_.size(); ++i) {
    if (contributions_[i] != 0) order.push_back(i);
  }
  const auto kept = order.begin() + std::min(most, order.size());
  std::ranges::partial_sort(order, kept, {}, [&](uint32_t i) {
    return std::pair(towards_malice ? -contributions_[i] : contributions_[i], i);
  });
  order.erase(kept, order.end());
  return order;
}

std::vector<Reason> Attribution::reasons(bool towards_malice, size_t most) const {
  const Graph& graph = model_.plan.graph;
  const bool by_signal = model_.reads_signals();
  std::vector<Reason> all;
  std::map<std::string, size_t> place_of_signal;
  for (const uint32_t i : strongest(towards_malice, by_signal ? SIZE_MAX : most)) {
    Reason reason{(model_.plan.windowing.sequences ? step_feature_name : feature_name)(graph, i),
                  natural_value(graph, i, values_[i]), natural_value(graph, i, model_.typical[i]),
                  contributions_[i]};
    if (by_signal && reads_motifs(graph, i)) {
      reason.aspect = motif_signal_.empty() ? "" : motif_signal_ + " " + reason.feature;
      if (!motif_signal_.empty()) reason.feature = motif_signal_;
    } else if (by_signal) {
      reason.aspect = std::exchange(reason.feature, feature_channels(graph, i).at(0));
      reason.value_word = stand_in_word(graph, i, reason.value);
      reason.typical_word = stand_in_word(graph, i, reason.typical);
      if (!reason.value_word.empty()) reason.value = kMissing;
      if (!reason.typical_word.empty()) reason.typical = kMissing;
    }
    if (by_signal) {
      const auto [place, is_new] = place_of_signal.try_emplace(reason.feature, all.size());
      if (!is_new) {
        all[place->second].contribution += reason.contribution;
        continue;
      }
    }
    all.push_back(std::move(reason));
  }
  std::ranges::stable_sort(all, {}, [&](const Reason& reason) {
    return towards_malice ? -reason.contribution : reason.contribution;
  });
  all.resize(std::min(most, all.size()));
  return all;
}

Why Attribution::why(bool towards_malice, size_t most_reasons) const {
  Why why{reasons(towards_malice, most_reasons), baseline_,
          std::accumulate(contributions_.begin(), contributions_.end(), 0.0), path()};
  for (const Reason& reason : why.reasons) why.rest -= reason.contribution;
  return why;
}

std::vector<std::string> Attribution::path() const {
  const Graph& graph = model_.plan.graph;
  std::vector<std::string> tests;
  const auto add_test = [&](uint32_t feature, float threshold) {
    const float x = values_[feature];
    const std::string name = feature_name(graph, feature);
    tests.push_back(std::isnan(x) ? name + " is missing"
                                  : fmt::format("{} {} {:.4g}", name, x > threshold ? ">" : "<=",
                                                natural_value(graph, feature, threshold)));
  };
  const auto* rules = std::get_if<RuleList>(&model_.detector.variant());
  if (const Rule* rule = rules != nullptr ? rules->rule_for(values_) : nullptr) {
    for (const Condition& condition : rule->conditions)
      add_test(condition.feature, condition.threshold);
  }
  const auto* ensemble = std::get_if<TreeEnsemble>(&model_.detector.variant());
  if (ensemble == nullptr || ensemble->trees().size() != 1) return tests;
  const Tree& tree = ensemble->trees()[0];
  for (const TreeNode* node = tree.data(); !node->is_leaf();
       node = &tree[node->child_for(values_)]) {
    add_test(node->feature, node->threshold);
  }
  return tests;
}

}  // namespace telltale
