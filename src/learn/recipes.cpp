#include "learn/recipes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace telltale {
namespace {

// Pairs grow with the square of the channels, so past these counts each is set against one other.
constexpr size_t kMostChannelsForAllPairs = 16;
constexpr size_t kMostChannelsForAllSeriesPairs = 6;
/// With more channels than this, none is a natural yardstick, and ratios add only noise.
constexpr size_t kMostChannelsForYardstick = 64;

/// The commonest events of a wide table are still paired: up to this many, and this many ratios
/// over all runs.
constexpr size_t kMostCommonChannels = 40;
constexpr size_t kMostCommonRatios = 2'000'000;

/// A course adds thirty features for each channel, and needs a few steps in each part.
constexpr size_t kMostChannelsForCourse = 16;
constexpr size_t kPartsOfCourse = 10;
constexpr size_t kFewestStepsForCourse = 4 * kPartsOfCourse;

/// Short at the start, where programs differ most as they set themselves up.
constexpr std::array kPhaseEdges{0.0, 0.03, 0.1, 0.3, 0.6, 1.0};
constexpr size_t kPhases = kPhaseEdges.size() - 1;

class Recipe {
 public:
  Recipe(const Survey& survey, Traits needed) : survey_(survey), needed_(needed) {
    for (const ChannelSurvey& channel : survey.channels) {
      (channel.is_signal ? signals_ : channel.is_level ? levels_ : counts_).push_back(&channel);
    }
  }

  /// Ratios between the totals of a window or run.
  void add_proportions() {
    for (const auto [a, b] : pairs(kMostChannelsForAllPairs)) offer(ratio(total(a), total(b)));
    std::vector<NodeId> sample_counts;
    for (const ChannelSurvey* channel : counts_) {
      if (channel->has_user_part) {
        offer(graph_.add(needed_.exact ? Op::kLogRatio : Op::kRatio,
                         {total(input(*channel, View::kUserCount)), total(input(*channel))}));
      }
      if (channel->is_sampled) sample_counts.push_back(total(input(*channel, View::kSampleCount)));
    }
    if (sample_counts.size() < 2) return;
    const NodeId all = graph_.add(Op::kSum, sample_counts);
    for (const NodeId count : sample_counts) offer(graph_.add(Op::kRatio, {count, all}));
  }

  /// Counts grow together with a program's size or length, and their ratios do not.
  void add_common_ratios() {
    if (counts_.size() <= kMostChannelsForAllPairs) return;
    std::vector<const ChannelSurvey*> common = counts_;
    std::ranges::stable_sort(common, std::greater(), [](const ChannelSurvey* channel) {
      return std::pair(channel->active_runs, channel->total);
    });
    const size_t most_pairs = kMostCommonRatios / common[0]->runs;
    common.resize(std::min(
        {common.size(), kMostCommonChannels, static_cast<size_t>(std::sqrt(2.0 * most_pairs))}));
    // An event that some runs lack is only set against the yardstick.
    const size_t most_runs = std::ranges::max(counts_, {}, &ChannelSurvey::runs)->runs;
    std::erase_if(common, [&](const ChannelSurvey* channel) { return channel->runs < most_runs; });
    const std::vector<NodeId> inputs = ranked_inputs(common);
    for (size_t a = 1; a < inputs.size(); ++a) {
      for (size_t b = 0; b < a; ++b) offer(ratio(total(inputs[a]), total(inputs[b])));
    }
  }

  /// One feature for all signals, so that what is learned of one register holds for the others.
  void add_motifs() {
    std::vector<NodeId> marks;
    for (const ChannelSurvey* signal : signals_) {
      if (!signal->motifs.empty())
        marks.push_back(graph_.input({signal->name, View::kMotif, signal->motifs}));
    }
    if (!marks.empty()) offer(total(graph_.add(Op::kSum, marks)));
  }

  void add_totals(bool as_logs) {
    for (const ChannelSurvey* channel : levels_) offer(graph_.add(Op::kMean, {input(*channel)}));
    for (const ChannelSurvey* channel : counts_) {
      const NodeId count = total(input(*channel));
      offer(as_logs ? log(count) : count);
    }
  }

  void add_run_amounts() {
    for (const NodeId view : signal_views()) offer(graph_.add(Op::kMean, {view}));
    for (const ChannelSurvey* channel : levels_) offer(graph_.add(Op::kMean, {input(*channel)}));
    const bool has_rates = survey_.timed && !needed_.causal && !needed_.monotone;
    for (const ChannelSurvey* channel : counts_) {
      const NodeId count = total(input(*channel));
      if (!has_rates || survey_.lengths_differ) offer(log(count));
      if (has_rates) offer(log(graph_.add(Op::kRatio, {count, graph_.add(Op::kDuration, {})})));
    }
    if (has_rates && survey_.lengths_differ) offer(log(graph_.add(Op::kDuration, {})));
  }

  void add_window_amounts() {
    for (const NodeId view : signal_views()) offer(graph_.add(Op::kMean, {view}));
    for (const ChannelSurvey* channel : levels_) {
      offer(survey_.sample_groups && needed_.monotone
                ? total(graph_.input({channel->name, View::kSampleCount}))
                : graph_.add(Op::kMean, {input(*channel)}));
    }
    for (const ChannelSurvey* channel : counts_) {
      const NodeId count = input(*channel);
      offer(log(uses_rates() ? graph_.add(Op::kMean, {rate(count)}) : total(count)));
    }
  }

  void add_shapes(bool whole_run) {
    // A trace starts wherever its trigger fell, so its phases mean nothing.
    for (const NodeId view : signal_views()) add_range(view);
    for (const ChannelSurvey* channel : levels_) add_shape(input(*channel), whole_run);
    for (const ChannelSurvey* channel : counts_) add_shape(log(rate(input(*channel))), whole_run);
    for (const auto [a, b] : pairs(kMostChannelsForAllSeriesPairs))
      add_shape(ratio(a, b), whole_run);
  }

  /// How high and how steady each channel is in each part of a run, and how its phases compare,
  /// which holds whatever its level.
  void add_courses() {
    if (levels_.size() + counts_.size() > kMostChannelsForCourse ||
        survey_.typical_steps < kFewestStepsForCourse)
      return;
    for (const ChannelSurvey* channel : levels_) add_parts(input(*channel));
    for (const ChannelSurvey* channel : counts_) {
      const NodeId series = rate(input(*channel));
      add_parts(log(series));
      for (size_t later = 1; later < kPhases; ++later) {
        for (size_t earlier = 0; earlier < later; ++earlier)
          offer(ratio(phase(series, later), phase(series, earlier)));
      }
    }
  }

  Graph finish() const {
    std::vector<uint32_t> all(graph_.outputs().size());
    for (uint32_t i = 0; i < all.size(); ++i) all[i] = i;
    return graph_.keep(all);
  }

 private:
  struct Pair {
    NodeId a;
    NodeId b;
  };

  void offer(NodeId node) {
    if (graph_.traits(node).meets(needed_) && offered_.insert(node).second) graph_.output(node);
  }

  NodeId input(const ChannelSurvey& channel, View view = View::kCount) {
    return graph_.input({channel.name, channel.is_level ? View::kLevel : view});
  }
  bool uses_rates() const { return survey_.timed && operation(Op::kRate).traits.meets(needed_); }
  NodeId total(NodeId series) { return graph_.add(Op::kTotal, {series}); }
  NodeId rate(NodeId series) { return uses_rates() ? graph_.add(Op::kRate, {series}) : series; }
  NodeId log(NodeId node) { return graph_.add(Op::kLog, {node}); }
  NodeId ratio(NodeId a, NodeId b) { return graph_.add(Op::kLogRatio, {a, b}); }
  NodeId phase(NodeId series, size_t index) {
    return graph_.add(Op::kPhase, {series}, kPhaseEdges[index], kPhaseEdges[index + 1]);
  }

  /// Three for each signal, side by side.
  std::vector<NodeId> signal_views() {
    std::vector<NodeId> views;
    for (const ChannelSurvey* signal : signals_) {
      for (const View view : {View::kSmallValue, View::kStep, View::kRecurrence}) {
        views.push_back(log(input(*signal, view)));
      }
    }
    return views;
  }

  /// Puts first the channels that make the best divisors, and gives their inputs in that order.
  std::vector<NodeId> ranked_inputs(std::vector<const ChannelSurvey*>& ranked) {
    std::ranges::stable_sort(ranked, std::greater(), [](const ChannelSurvey* channel) {
      return std::tuple(channel->runs, channel->name.starts_with("instructions"), channel->total);
    });
    std::vector<NodeId> inputs;
    inputs.reserve(ranked.size());
    for (const ChannelSurvey* channel : ranked) inputs.push_back(input(*channel));
    return inputs;
  }

  /// Inputs to divide, the rarer event on top.
  std::vector<Pair> pairs(size_t most_for_all) {
    std::vector<const ChannelSurvey*> ranked = counts_;
    const std::vector<NodeId> inputs = ranked_inputs(ranked);
    std::vector<Pair> found;
    if (inputs.size() > kMostChannelsForYardstick) return found;
    // An event that some runs lack is only set against the yardstick, the first.
    const auto steady = static_cast<size_t>(std::ranges::count_if(
        ranked, [&](const ChannelSurvey* channel) { return channel->runs == ranked[0]->runs; }));
    for (size_t a = 1; a < inputs.size(); ++a) {
      const size_t partners = a < steady && steady <= most_for_all ? a : 1;
      for (size_t b = 0; b < partners; ++b) found.push_back({inputs[a], inputs[b]});
    }
    return found;
  }

  void add_range(NodeId series) {
    for (const Op op : {Op::kSpread, Op::kMeanStep}) offer(graph_.add(op, {series}));
    for (const double share : {0.0, 1.0}) offer(graph_.add(Op::kQuantile, {series}, share));
  }

  void add_shape(NodeId series, bool whole_run) {
    for (const Op op : {Op::kMean, Op::kSpread, Op::kMeanStep}) offer(graph_.add(op, {series}));
    for (const double share : {0.0, 0.5, 1.0}) offer(graph_.add(Op::kQuantile, {series}, share));
    if (!whole_run) return offer(graph_.add(Op::kTrend, {series}));
    for (const double share : {0.1, 0.25, 0.75, 0.9})
      offer(graph_.add(Op::kQuantile, {series}, share));
    for (size_t i = 0; i < kPhases; ++i) offer(phase(series, i));
  }

  void add_parts(NodeId series) {
    constexpr double kParts = kPartsOfCourse;
    for (size_t i = 0; i < kPartsOfCourse; ++i) {
      for (const Op op : {Op::kPhase, Op::kPhaseSpread})
        offer(graph_.add(op, {series}, i / kParts, (i + 1) / kParts));
    }
  }

  const Survey& survey_;
  Traits needed_;
  std::vector<const ChannelSurvey*> counts_;
  std::vector<const ChannelSurvey*> levels_;
  std::vector<const ChannelSurvey*> signals_;
  Graph graph_;
  std::set<NodeId> offered_;
};

}  // namespace

Graph totals_recipe(const Survey& survey, Traits needed, bool as_logs) {
  Recipe recipe(survey, needed);
  recipe.add_totals(as_logs);
  return recipe.finish();
}

Graph amounts_recipe(const Survey& survey, Traits needed, bool many_ratios) {
  Recipe recipe(survey, needed);
  recipe.add_run_amounts();
  recipe.add_proportions();
  if (many_ratios) recipe.add_common_ratios();
  return recipe.finish();
}

Graph levels_recipe(const Survey& survey, Traits needed) {
  Recipe recipe(survey, needed);
  recipe.add_window_amounts();
  recipe.add_proportions();
  recipe.add_motifs();
  return recipe.finish();
}

Graph shape_recipe(const Survey& survey, Traits needed, bool whole_run) {
  Recipe recipe(survey, needed);
  whole_run ? recipe.add_run_amounts() : recipe.add_window_amounts();
  recipe.add_proportions();
  recipe.add_shapes(whole_run);
  if (whole_run) recipe.add_courses();
  recipe.add_motifs();
  return recipe.finish();
}

Graph motifs_recipe(const Survey& survey) {
  Recipe recipe(survey, {});
  recipe.add_motifs();
  return recipe.finish();
}

}  // namespace telltale
