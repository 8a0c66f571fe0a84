#include "report/comparison.h"

#include <fmt/format.h>

#include "report/evaluation.h"
#include "report/hardware.h"
#include "report/text_table.h"

namespace telltale {
namespace {

/// Quoted, and never a formula to a spreadsheet.
std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : printable(text)) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string csv_number(double value) {
  return is_missing(value) ? "" : fmt::format("{:.6g}", value);
}

std::string size_text(double bytes) {
  if (bytes < 999.5) return fmt::format("{:.0f} B", bytes);
  return bytes < 999.5e3 ? fmt::format("{:.3g} kB", bytes / 1e3)
                         : fmt::format("{:.3g} MB", bytes / 1e6);
}

}  // namespace

std::string counters_text(size_t counters) { return counted(counters, "counter"); }

std::string name_of(const Contender& one) {
  return fmt::format("{}, {}", one.kind, counters_text(one.counters));
}

std::string comparison_json(const Comparison& comparison) {
  std::string lines;
  for (const Contender& one : comparison.contenders) {
    Json object{{"kind", one.kind}, {"counters", one.counters}};
    object.update(figures_json(one.evaluation));
    put(object, "score_ns", one.score_ns);
    object["model_bytes"] = std::lround(one.model_bytes);
    if (!one.events.empty()) object["events"] = one.events;
    if (one.hardware) object.update(hardware_json(comparison, one));
    lines += json_line(object);
  }
  return lines;
}

std::string comparison_csv(const Comparison& comparison) {
  std::string text = "kind,counters,split";
  for (const MetricName& metric : kMetricNames)
    text += fmt::format(",{0},{0}_low,{0}_high", metric.key);
  text += ",score_ns,model_bytes,events";
  const auto hardware_of = [&](const Contender& one) {
    return one.hardware ? hardware_json(comparison, one) : Json::object();
  };
  const Json first = hardware_of(comparison.contenders[0]);
  for (const auto& column : first.items()) text += ',' + column.key();
  text += '\n';
  for (const Contender& one : comparison.contenders) {
    const Evaluation& result = one.evaluation;
    text += fmt::format("{},{},{}", one.kind, one.counters, csv_text(result.split));
    for (const MetricName& metric : kMetricNames) {
      for (const Metrics* of : {&result.metrics, &result.intervals.low, &result.intervals.high}) {
        text += ',' + csv_number(of->*metric.value);
      }
    }
    text += fmt::format(",{},{:.0f},{}", csv_number(one.score_ns), one.model_bytes,
                        csv_text(fmt::format("{}", fmt::join(one.events, " "))));
    for (const Json& value : hardware_of(one)) text += ',' + value.dump();
    text += '\n';
  }
  return text;
}

std::string comparison_text(const Comparison& comparison) {
  TextTable table({"kind", ">counters", ">balanced accuracy", "95% interval", ">recall",
                   ">false positives", ">AUC", ">scoring", ">size"});
  std::string events;
  size_t budget = comparison.contenders[0].counters;
  for (const Contender& one : comparison.contenders) {
    const bool starts_budget = std::exchange(budget, one.counters) != one.counters;
    if (starts_budget) table.add({});
    if ((starts_budget || &one == comparison.contenders.data()) && !one.events.empty()) {
      events += printable(fmt::format("With {}: {}", counters_text(budget),
                                      fmt::join(one.events, ", "))) +
                '\n';
    }
    const Metrics& metrics = one.evaluation.metrics;
    table.add({one.kind, fmt::format("{}{}", budget == comparison.events ? "all " : "", budget),
               rate_text(metrics.balanced_accuracy),
               interval_text(one.evaluation, &Metrics::balanced_accuracy),
               rate_text(metrics.recall), rate_text(metrics.false_positive_rate),
               rate_text(metrics.auc), short_number(one.score_ns) + " ns",
               size_text(one.model_bytes)});
  }
  if (!events.empty())
    events = "\nEach fold chose its own events; these were chosen most.\n" + events;
  return printable(evaluation_scope(comparison.contenders[0].evaluation)) + "\n\n" + table.str() +
         events + (comparison.contenders[0].hardware ? hardware_text(comparison) : "") +
         audit_text(comparison.doubts);
}

}  // namespace telltale
