#include <fmt/format.h>

#include <map>

#include "report/monitor/summaries.h"
#include "report/text_table.h"

namespace telltale {
namespace {

std::map<std::string, size_t> label_counts(const CaptureInfo& info) {
  std::map<std::string, size_t> counts;
  for (const Annotation& annotation : info.annotations) ++counts[annotation.label];
  return counts;
}

Json capture_json(const CaptureSummary& capture) {
  const CaptureInfo& info = capture.info;
  const auto count = static_cast<double>(capture.samples - capture.not_numbers);
  Json object{{"run", capture.run.name},
              {"samples", capture.samples},
              {"duration_s", capture.duration_s()},
              {"sample_rate_hz", info.sample_rate_hz},
              {"sample_type", info.sample_type},
              {"complex", info.is_complex},
              {"channels_in_file", info.channels},
              {"rms", std::sqrt(capture.power / count)}};
  put(object, "tuned_hz", info.tuned_hz);
  put(object, "cut_short", info.cut_short);
  if (info.simulated) object["simulated"] = true;
  if (capture.not_numbers > 0) object["missing"] = capture.not_numbers;
  if (!capture.run.label.empty()) object["tags"][kLabelTag] = capture.run.label;
  if (!capture.run.program.empty()) object["tags"][kProgramTag] = capture.run.program;
  for (const auto& [label, spans] : label_counts(info)) object["annotations"][label] = spans;
  const auto add_channel = [&](const char* name, double total) {
    object["channels"][name] = {{"total", total}, {"mean", total / count}};
  };
  add_channel(info.is_complex ? "i" : "signal", capture.total.real());
  if (info.is_complex) add_channel("q", capture.total.imag());
  return object;
}

}  // namespace

CaptureSummary::CaptureSummary(Capture& capture, const MonitoredRun& listed) : run(listed) {
  std::vector<Iq> block(16384);
  while (const size_t count = capture.read(block)) {
    samples += count;
    for (const std::complex<double> sample : std::span(block).first(count)) {
      const double norm = sample.real() * sample.real() + sample.imag() * sample.imag();
      if (!std::isfinite(norm)) {
        ++not_numbers;
        continue;
      }
      total += sample;
      power += norm;
    }
  }
  info = capture.info();
}

std::string captures_json(const std::vector<CaptureSummary>& captures) {
  Json object{{"format", captures.size() == 1 ? captures[0].info.format : "captures"}};
  for (const CaptureSummary& capture : captures) object["runs"].push_back(capture_json(capture));
  return json_line(object);
}

std::string captures_text(const std::vector<CaptureSummary>& captures) {
  TextTable table(
      {"capture", "format", "type", ">samples", ">a second", ">seconds", ">states", ""});
  for (const CaptureSummary& capture : captures) {
    const CaptureInfo& info = capture.info;
    std::vector<std::string> remarks;
    if (info.simulated) remarks.emplace_back("simulated");
    if (info.channels > 1) remarks.push_back(fmt::format("one of {} channels", info.channels));
    if (capture.not_numbers > 0)
      remarks.push_back(fmt::format("{} are not numbers", capture.not_numbers));
    if (!info.cut_short.empty()) remarks.emplace_back("cut short");
    table.add({capture.run.name, info.format, info.sample_type, std::to_string(capture.samples),
               fmt::format("{:.10g}", info.sample_rate_hz), short_number(capture.duration_s()),
               std::to_string(label_counts(info).size()),
               fmt::format("{}", fmt::join(remarks, ", "))});
  }
  return table.str();
}

}  // namespace telltale
