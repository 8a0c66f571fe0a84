#include "integer/lower.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "features/wording.h"
#include "integer/features.h"
#include "integer/fixed_point.h"
#include "integer/forms/forms.h"
#include "integer/samples.h"
#include "models/lstm/chunks.h"

namespace telltale::integer {
namespace {

bool only_compares(const Form& form) {
  return std::holds_alternative<TreeEnsemble>(form.variant()) ||
         std::holds_alternative<RuleList>(form.variant()) ||
         std::holds_alternative<TableSum>(form.variant());
}

size_t most_steps(const Model& model) {
  constexpr size_t kMostWindowSteps = 1'024;
  return model.plan.windowing.sequences ? lstm::kChunkSteps : kMostWindowSteps;
}

/// Logarithms are taken of counts and their totals, and of nothing else.
bool takes_plain_logs(const Graph& graph) {
  const auto is_plain = [&](NodeId id) {
    const Node& node = graph.nodes()[id];
    return graph.nodes()[node.op == Op::kTotal ? node.arguments[0] : id].op == Op::kInput;
  };
  return std::ranges::all_of(graph.nodes(), [&](const Node& node) {
    return operation(node.op).signature != Signature::kElementwise ||
           std::ranges::all_of(node.arguments, is_plain);
  });
}

/// `Accumulator`, in units of log-odds. Returns whether the open episode has raised an alarm.
Value add_evidence(Builder& builder, const SequentialTest& test, const Value& log_odds,
                   const Value& seen) {
  const auto in_sums = [&](double evidence) {
    constexpr double kNever = 1e12;
    return std::clamp(std::ldexp(evidence / test.window_weight, kLogOddsFractionBits), -kNever,
                      kNever);
  };
  const auto level = static_cast<int64_t>(std::ceil(in_sums(test.alarm_level)));
  const auto fall = static_cast<int64_t>(in_sums(std::max(test.alarm_level, test.most_per_window)));
  const Range counted{std::llround(in_sums(test.evidence(-HUGE_VAL))),
                      std::llround(in_sums(test.evidence(HUGE_VAL)))};
  // Above this, only the fall from the peak can end an episode, and holding the sum keeps that.
  const int64_t most = fall - counted.low + 1;
  const Variable sum = builder.state("evidence", {0, most});
  const Variable peak = builder.state("peak", {0, most});

  const Value new_sum = lesser(sum.get() + clamp(log_odds, counted), most);
  const Value new_peak = greater(peak.get(), new_sum);
  const Value is_last = builder.port(kLastPort).get();
  const Value ends = is_last | !(new_sum > 0) | (peak.get() - new_sum > fall);
  sum.set(select(ends, 0, new_sum), seen | is_last);
  peak.set(select(ends, 0, new_peak), seen | is_last);
  return (!(new_sum < level)) | (peak.get() > std::max<int64_t>(level - 1, 0));
}

void answer(Builder& builder, const Model& model, const Value& log_odds, const Value& seen) {
  const auto code = [](Answer answer) { return static_cast<int64_t>(answer); };
  const Value is_malicious = !(log_odds < 0);
  const Value alarm = model.plan.windowing.whole_run()
                          ? is_malicious
                          : add_evidence(builder, model.test, log_odds, seen);
  builder.port(kVerdictPort)
      .set(select(seen, select(is_malicious, code(Answer::kMalicious), code(Answer::kBenign)),
                  code(Answer::kUnknown)));
  builder.port(kLogOddsPort).set(select(seen, log_odds, 0));
  builder.port(kAlarmPort).set(seen & alarm);
}

Value score(Builder& builder, const Model& model, std::span<const Quantity> features) {
  const Context context{builder, model.words.precision, features};
  return std::visit(
      [&]<typename T>(const T& form) -> Value {
        if constexpr (std::is_same_v<T, Lstm>) {
          throw Error("an LSTM scores sequences");
        } else {
          return lower(context, form, model.calibration);
        }
      },
      model.detector.variant());
}

void judge_windows(Builder& builder, const Model& model, FeatureArithmetic& features, Style style) {
  History history(builder, model.plan.windowing);
  const auto* lstm = std::get_if<Lstm>(&model.detector.variant());
  const std::vector<Quantity> of_step = lstm ? features.of_step() : std::vector<Quantity>();
  const Context context{builder, model.words.precision, of_step};
  std::vector<Row> inputs;
  if (lstm != nullptr) {
    for (const Value& input : standardised(context, lstm->standard()))
      inputs.push_back(history.keep("series", input));
  } else {
    features.keep(history);
  }
  builder.set_style(style);
  const Value seen = features.keep_coverage(history);
  for (const Port port : {kVerdictPort, kLogOddsPort, kAlarmPort}) builder.port(port).set(0);
  builder.when("ends_window", history.advance(), [&] {
    answer(builder, model,
           lstm ? lower(context, *lstm, model.calibration, history, inputs)
                : score(builder, model, features.of_window()),
           seen);
    history.end_window();
  });
}

/// Why a model has no form in integers; empty if it has one.
std::string obstacle(const Model& model) {
  const auto& [grid, windowing, graph] = model.plan;
  if (model.reads_signals() || model.second_stage) return "it judges traces, and not only counters";
  if (model.words.inputs.empty()) return "it was stored without word widths";
  for (size_t i = 0; i < graph.outputs().size(); ++i) {
    if (!graph.traits(graph.outputs()[i]).exact)
      return fmt::format("the feature '{}' has no form in integers", feature_name(graph, i));
  }
  if (!takes_plain_logs(graph)) return "it takes logarithms of more than counts";
  if (windowing.whole_run() && grid.kind != Grid::Kind::kWhole)
    return "it looks at every step of a whole run, however long";
  const bool is_lstm = std::holds_alternative<Lstm>(model.detector.variant());
  if (windowing.sequences != is_lstm) return "its form does not read its sequences";
  const size_t most = most_steps(model);
  return windowing.steps <= most ? "" : fmt::format("its windows are longer than {} steps", most);
}

}  // namespace

Program lower(const Model& model, Style style) {
  if (const std::string reason = obstacle(model); !reason.empty()) {
    std::string hint = "train it with --for export";
    if (model.reads_signals() || model.second_stage) hint += " --mode counters";
    if (model.plan.windowing.steps > most_steps(model)) hint += ", and a shorter --window";
    throw Error("this model cannot run in integers: " + reason, hint);
  }
  // Beside the cycles of an LSTM, those of its features do not matter.
  Builder builder(ranges_of(model.words), model.plan.windowing.sequences ? Style::kSmall : style);
  FeatureArithmetic features(builder, model, !only_compares(model.detector));
  if (model.plan.windowing.steps > 1 || model.plan.windowing.sequences) {
    judge_windows(builder, model, features, style);
  } else {
    const Value log_odds = score(builder, model, features.of_step());
    answer(builder, model, log_odds, features.sees_step());
  }
  return builder.finish();
}

}  // namespace telltale::integer
