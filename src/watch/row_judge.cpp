#include "watch/row_judge.h"

#include <algorithm>

#include "base/statistics.h"
#include "recording/live_trace.h"

namespace telltale {
namespace {

live::Pace pace_of(const Model& model) {
  return judges_processes(model) ? live::Pace::kSampleGroups : live::Pace::kIntervals;
}

}  // namespace

bool judges_processes(const Model& model) {
  return model.plan.grid.kind == Grid::Kind::kSampleGroups;
}

RowJudge::RowJudge(const Model& model, const live::Header& header)
    : model_(model),
      header_(header),
      judge_(model),
      columns_(std::make_shared<Columns>(live::columns_of(header, pace_of(model), {}))) {}

Judgement RowJudge::operator()(std::span<const live::Row> rows) {
  live::refill(*columns_, rows);
  return judge_.score_window({"", columns_, 0, rows.size()});
}

double RowJudge::suspicion(const live::Tick& tick, const live::Row& row) {
  if (!tick.code->decoded) return 0;
  live::Row alone = row;
  if (judges_processes(model_))
    live::narrow_row(header_, tick, alone);
  else
    std::ranges::copy(tick.code->mix, alone.values.begin());
  return std::fmax(0, sigmoid((*this)(std::span(&alone, 1)).log_odds[0]));
}

Judgement RowJudge::review(std::span<const live::OwnedTick> ticks) const {
  live::Tracer tracer(header_, live::Tracer::Sites::kLeftOut);
  for (const live::OwnedTick& owned : ticks) tracer.add(owned.tick, *owned.process);
  return Judge(*model_.second_stage)(std::move(tracer).finish(""));
}

std::optional<Blindness> RowJudge::lack() const {
  // A row in which everything on offer was counted.
  const live::Tick tick{
      .period_ns = 1,
      .code = std::make_shared<live::Code>(
          live::Code{.decoded = true, .mix = std::vector<float>(header_.code_channels.size())}),
      .counts = std::vector<double>(header_.sample_events.size())};
  const std::span ticks(&tick, header_.sample_hz > 0 ? 1 : 0);
  const live::Pace pace = ticks.empty() ? live::Pace::kIntervals : pace_of(model_);
  const live::Row row =
      pace == live::Pace::kSampleGroups
          ? live::group_row(header_, ticks)
          : live::interval_row(header_, ticks, 0, {1, std::vector<double>(header_.events.size())});
  const Recording offer("", live::columns_of(header_, pace, std::span(&row, 1)));
  return model_.needs.lacks(model_.plan, offer,
                            Framer(model_.plan.graph.inputs(), model_.plan.grid).frame(offer));
}

}  // namespace telltale
