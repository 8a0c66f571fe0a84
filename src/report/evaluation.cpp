#include "report/evaluation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/first_of.h"
#include "base/statistics.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr size_t kProgramsForPeople = 15;
constexpr size_t kEventsInFoldRow = 4;

size_t whole(double count) { return static_cast<size_t>(count); }

size_t detected(const Evaluation& evaluation) {
  const auto& delays = evaluation.detection_delays_s;
  return delays.size() - std::ranges::count_if(delays, is_missing);
}

Json parts_json(const std::vector<PartResult>& parts, std::string_view name_key) {
  Json list = Json::array();
  for (const PartResult& part : parts) {
    Json object = Json::object();
    put(object, name_key, part.name);
    put(object, "model", part.model);
    object["cases"] = whole(part.cases);
    object["errors"] = whole(part.errors);
    put(object, "recall", part.recall);
    put(object, "false_positive_rate", part.false_positive_rate);
    put(object, "auc", part.auc);
    if (!part.events.empty()) object["events"] = part.events;
    list.push_back(std::move(object));
  }
  return list;
}

std::string parts_text(std::span<const PartResult> parts, const std::string& heading) {
  TextTable table({heading, ">cases", ">errors", ">recall", ">false positives",
                   parts[0].model.empty() ? "" : "chosen"});
  for (size_t i = 0; i < parts.size(); ++i) {
    const PartResult& part = parts[i];
    // Only a choice of events is worth the room.
    const bool few = !part.events.empty() && part.events.size() <= kEventsInFoldRow;
    const std::string events = few ? fmt::format(" ({})", fmt::join(part.events, ", ")) : "";
    table.add({part.name.empty() ? std::to_string(i + 1) : part.name,
               std::to_string(whole(part.cases)), std::to_string(whole(part.errors)),
               rate_text(part.recall), rate_text(part.false_positive_rate), part.model + events});
  }
  return '\n' + table.str();
}

Json doubts_json(const std::vector<Doubt>& doubts) {
  Json list = Json::array();
  for (const Doubt& doubt : doubts) {
    Json object{{"check", doubt.check}};
    put(object, "subject", doubt.subject);
    put(object, "value", doubt.value);
    put(object, "baseline", doubt.baseline);
    put(object, "sentence", doubt.sentence);
    list.push_back(std::move(object));
  }
  return list;
}

}  // namespace

std::string rate_text(double rate) { return is_missing(rate) ? "-" : fmt::format("{:.3f}", rate); }

std::string interval_text(const Evaluation& evaluation, double Metrics::*metric) {
  return fmt::format("{} to {}", rate_text(evaluation.intervals.low.*metric),
                     rate_text(evaluation.intervals.high.*metric));
}

std::string evaluation_scope(const Evaluation& evaluation) {
  std::string text =
      fmt::format("{} benign and {} malicious {}; ", whole(evaluation.benign),
                  whole(evaluation.malicious), evaluation.per_sample ? "samples" : "runs");
  text += evaluation.folds.empty()
              ? fmt::format("{}.", kGivenModel)
              : fmt::format("{} folds, held out by {}.", evaluation.folds.size(), evaluation.split);
  for (const std::string& note : evaluation.notes) text += ' ' + note;
  return text;
}

std::vector<std::string> evaluation_remarks(const Evaluation& evaluation) {
  std::vector<std::string> remarks;
  if (evaluation.unknown > 0) {
    const std::string& reason = evaluation.first_unknown.reason;
    remarks.push_back(fmt::format("{} unknown, counted as errors{}{}.", whole(evaluation.unknown),
                                  reason.empty() ? "" : "; the first because ", reason));
    if (const std::string& hint = evaluation.first_unknown.hint; !hint.empty())
      remarks.push_back("hint: " + hint);
  }
  if (!is_missing(evaluation.behaviour_accuracy)) {
    remarks.push_back(fmt::format("The behaviour was named rightly in {:.1f}% of the runs caught.",
                                  100 * evaluation.behaviour_accuracy));
  }
  if (const auto& delays = evaluation.detection_delays_s; !delays.empty()) {
    const std::string after =
        fmt::format(", after {} s (median) and {} s (90th percentile)",
                    short_number(median(delays)), short_number(quantile(delays, 0.9)));
    remarks.push_back(fmt::format(
        "Alarms for {} of {}{}; {} in {} s of benign time.", detected(evaluation),
        counted(delays.size(), "attack"), detected(evaluation) > 0 ? after : "",
        counted(whole(evaluation.false_alarms), "false alarm"), short_number(evaluation.benign_s)));
  }
  return remarks;
}

std::string audit_text(const std::optional<std::vector<Doubt>>& doubts) {
  if (!doubts) return "";
  if (doubts->empty()) return fmt::format("\n{}\n", kNoDoubts);
  std::string text = "\nThe audit, with a small forest of its own, found reasons for doubt:\n";
  for (const Doubt& doubt : *doubts) text += fmt::format("- {}\n", printable(doubt.sentence));
  return text;
}

Json figures_json(const Evaluation& evaluation) {
  Json object{{"split", evaluation.split}};
  for (const MetricName& metric : kMetricNames)
    put(object, metric.key, evaluation.metrics.*metric.value);
  for (const MetricName& metric : kMetricNames) {
    if (is_missing(evaluation.metrics.*metric.value)) continue;
    object["intervals"][std::string(metric.key)] = {evaluation.intervals.low.*metric.value,
                                                    evaluation.intervals.high.*metric.value};
  }
  object["unit"] = evaluation.per_sample ? "sample" : "run";
  object["benign"] = whole(evaluation.benign);
  object["malicious"] = whole(evaluation.malicious);
  object["unknown"] = whole(evaluation.unknown);
  put(object, "behaviour_accuracy", evaluation.behaviour_accuracy);
  if (const auto& delays = evaluation.detection_delays_s; !delays.empty()) {
    object["attacks"] = delays.size();
    object["attacks_detected"] = detected(evaluation);
    put(object, "time_to_detection_s", median(delays));
    put(object, "time_to_detection_p90_s", quantile(delays, 0.9));
    object["false_alarms"] = whole(evaluation.false_alarms);
    object["benign_s"] = evaluation.benign_s;
  }
  if (!evaluation.notes.empty()) object["notes"] = evaluation.notes;
  return object;
}

std::string evaluation_json(const Evaluation& evaluation) {
  return json_line(evaluation_object(evaluation));
}

Json evaluation_object(const Evaluation& evaluation) {
  Json object = figures_json(evaluation);
  if (evaluation.doubts) object["audit"] = doubts_json(*evaluation.doubts);
  if (!evaluation.folds.empty()) object["folds"] = parts_json(evaluation.folds, "held_out");
  if (!evaluation.programs.empty()) object["programs"] = parts_json(evaluation.programs, "program");
  return object;
}

std::string evaluation_text(const Evaluation& evaluation) {
  TextTable table({"", ">value", "95% interval"});
  for (const MetricName& metric : kMetricNames) {
    table.add({std::string(metric.words), rate_text(evaluation.metrics.*metric.value),
               interval_text(evaluation, metric.value)});
  }
  std::string text = printable(evaluation_scope(evaluation)) + "\n\n" + table.str();
  const std::vector<std::string> remarks = evaluation_remarks(evaluation);
  if (!remarks.empty()) text += '\n';
  for (const std::string& remark : remarks) text += printable(remark) + '\n';
  if (!evaluation.folds.empty()) text += parts_text(evaluation.folds, "fold");

  const auto shown = first_of(evaluation.programs, kProgramsForPeople);
  if (!shown.empty()) text += parts_text(shown, "program");
  if (const size_t more = evaluation.programs.size() - shown.size(); more > 0)
    text += fmt::format("and {} more programs, with no more errors each; --json lists all\n", more);
  return text + audit_text(evaluation.doubts);
}

}  // namespace telltale
