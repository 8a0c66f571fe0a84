#include "api/census.h"

#include <algorithm>
#include <bit>

namespace telltale {
namespace {

/// Leaves ten bits of a double's fraction. Positive doubles sort as their bits do.
constexpr int kBitsDropped = 42;

double share_present(size_t missing, size_t all) { return 1 - static_cast<double>(missing) / all; }

}  // namespace

Census::Census(const Model& model, std::vector<Channel> channels)
    : model_(&model),
      channels_(std::move(channels)),
      missing_rows_(channels_.size()),
      missing_steps_(model.plan.graph.inputs().size()) {}

std::optional<Blindness> Census::always_lacks(const Model& model, std::vector<Channel> channels,
                                              bool has_times) {
  Columns columns{std::move(channels)};
  for (Channel& channel : columns.channels) channel.values = {1};
  if (has_times) columns.end_s = {1};
  const Recording flawless("", std::move(columns));
  // By windows, so that the run is not found too short.
  const FeaturePlan plan{model.plan.grid, {1, 1}, model.plan.graph};
  const Spacing dense{.typical_row_s = 0};
  return model.needs.lacks(plan, flawless, Framer(plan.graph.inputs(), plan.grid).frame(flawless),
                           &dense);
}

void Census::add_row(double end_s, std::span<const double> values) {
  ++rows_;
  for (size_t i = 0; i < values.size(); ++i) missing_rows_[i] += is_missing(values[i]);
  const double length_s = end_s - std::exchange(end_s_, end_s);
  if (is_missing(length_s)) return;
  Bin& bin = lengths_[std::bit_cast<uint64_t>(length_s) >> kBitsDropped];
  ++bin.rows;
  bin.total_s += length_s;
}

void Census::add_step(const Frame& step) {
  ++steps_;
  for (size_t i = 0; i < step.values.size(); ++i) missing_steps_[i] += is_missing(step.values[i]);
}

Spacing Census::spacing() const {
  if (lengths_.empty()) return {};
  const auto length_at = [this](size_t rank) {
    auto bin = lengths_.begin();
    for (; rank >= bin->second.rows; ++bin) rank -= bin->second.rows;
    return bin->second.total_s / bin->second.rows;
  };
  const double typical_s = (length_at((rows_ - 1) / 2) + length_at(rows_ / 2)) / 2;
  double holes_s = 0;
  for (const auto& [key, bin] : lengths_) {
    if (bin.total_s / bin.rows > Spacing::kRowsInHole * typical_s) holes_s += bin.total_s;
  }
  return {typical_s, 1 - holes_s / end_s_};
}

std::optional<Blindness> Census::ask(decltype(&Needs::lacks) question) const {
  // One row that has every channel that the run ever had.
  Columns columns{channels_};
  for (size_t i = 0; i < channels_.size(); ++i) {
    const bool was_counted = missing_rows_[i] < rows_;
    columns.channels[i].values = {was_counted ? 1 : kMissing};
    if (!was_counted) columns.channels[i].why_missing = "no values";
  }
  if (!is_missing(end_s_)) columns.end_s = {end_s_};
  const Recording digest("", std::move(columns));

  Framer framer(model_->plan.graph.inputs(), {});
  Frame frame = framer.frame(digest);
  for (size_t input = 0; input < frame.coverage.size(); ++input) {
    double& coverage = frame.coverage[input] = share_present(missing_steps_[input], steps_);
    for (const size_t channel : framer.sources(input))
      coverage = std::min(coverage, share_present(missing_rows_[channel], rows_));
  }
  const Spacing whole = spacing();
  return (model_->needs.*question)(model_->plan, digest, frame, &whole);
}

}  // namespace telltale
