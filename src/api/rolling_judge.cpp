#include "api/rolling_judge.h"

#include <utility>

namespace telltale {

bool RollingJudge::suits(const Model& model) {
  const FeaturePlan& plan = model.plan;
  return !plan.windowing.whole_run() && plan.grid.kind != Grid::Kind::kWhole &&
         plan.graph.traits().causal;
}

RollingJudge::RollingJudge(const Model& model, const std::vector<Channel>& channels, size_t reasons)
    : model_(&model),
      reasons_(reasons),
      judge_(std::make_shared<Judge>(model)),
      step_columns_(std::make_shared<Columns>(Columns{channels})),
      step_framer_(model.plan.graph.inputs(), {Grid::Kind::kWhole}),
      census_(model, channels),
      evidence_(model) {}

bool RollingJudge::step_ends_before(double next_end_s) const {
  const Grid& grid = model_->plan.grid;
  return grid.kind != Grid::Kind::kTime ||
         grid.ends_step(edges_.back().time_s, now_.time_s, next_end_s);
}

std::optional<Finding> RollingJudge::add(double end_s, std::span<const double> values,
                                         const OnWindow& tell) {
  if (!open_rows_.empty() && step_ends_before(end_s)) end_step(tell);
  open_rows_.insert(open_rows_.end(), values.begin(), values.end());
  now_ = {end_s, now_.row + 1};
  census_.add_row(end_s, values);
  if (step_ends_before(end_s + kShortestRow * model_->plan.grid.step_s)) end_step(tell);
  return std::exchange(alarm_, std::nullopt);
}

void RollingJudge::end_step(const OnWindow& tell) {
  std::vector<Channel>& channels = step_columns_->channels;
  const size_t rows = now_.row - edges_.back().row;
  for (size_t i = 0; i < channels.size(); ++i) {
    channels[i].values.resize(rows);
    for (size_t row = 0; row < rows; ++row)
      channels[i].values[row] = open_rows_[row * channels.size() + i];
  }
  open_rows_.clear();
  const Frame step = step_framer_.frame({"", step_columns_, 0, rows});
  census_.add_step(step);

  const Windowing& windowing = model_->plan.windowing;
  edges_.push_back(now_);
  inputs_.insert(inputs_.end(), step.values.begin(), step.values.end());
  if (++steps_ > windowing.steps) {
    edges_.pop_front();
    inputs_.erase(inputs_.begin(), inputs_.begin() + std::ssize(step.values));
  }
  if (steps_ % windowing.hop == 0) end_window(tell);
}

Frame RollingJudge::window_frame() const {
  Frame frame{.steps = edges_.size() - 1, .values = std::vector<double>(inputs_.size())};
  const size_t inputs = inputs_.size() / frame.steps;
  auto value = inputs_.begin();
  for (size_t step = 0; step < frame.steps; ++step) {
    for (size_t input = 0; input < inputs; ++input) frame.input(input)[step] = *value++;
  }
  if (is_missing(now_.time_s)) return frame;
  frame.edges_s.resize(edges_.size());
  std::ranges::transform(edges_, frame.edges_s.begin(), &Edge::time_s);
  return frame;
}

void RollingJudge::end_window(const OnWindow& tell) {
  const Judgement window = judge_->score_window(window_frame());
  const Place place = is_missing(now_.time_s) ? Place{.rows = Window{edges_.front().row, now_.row}}
                                              : Place{edges_.front().time_s, now_.time_s};
  evidence_.add(place, window.log_odds[0], window.features.row(0));
  if (!tell && !evidence_.has_alarm()) return;
  const bool is_blind = census_.lacks().has_value();
  if (evidence_.has_alarm() && !is_blind) alarm_ = evidence_.take_alarm(reasons_);
  if (tell) tell(place, is_blind ? kMissing : window.log_odds[0]);
}

Finding RollingJudge::finish(const OnWindow& tell) && {
  if (!open_rows_.empty()) end_step(tell);
  if (steps_ % model_->plan.windowing.hop != 0) end_window(tell);

  std::optional<Blindness> blindness = census_.lacks();
  if (!blindness && !evidence_.is_malicious()) {
    blindness = census_.gaps();
    if (!blindness) blindness = too_few_windows(*model_, evidence_.usable_windows());
  }
  return blindness ? Finding{.blindness = *blindness} : evidence_.verdict(reasons_);
}

}  // namespace telltale
