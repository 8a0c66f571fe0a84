#include "report/monitor/page.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/first_of.h"
#include "base/statistics.h"
#include "report/finding.h"
#include "report/html/page.h"
#include "report/monitor/findings.h"
#include "report/monitor/time_plot.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr size_t kMostMarks = 200;
constexpr size_t kMostBars = 3000;
constexpr double kRowHeight = 16;

/// Columns may be of any length, as rows of counts are.
Matrix shades_of(const Strip& strip, double duration_s) {
  constexpr size_t kPixels = 1200;
  Matrix shades(kPixels, strip.columns()[0].means.size());
  for (const Strip::Column& column : strip.columns()) {
    const auto pixel = [&](double time_s) {
      return static_cast<size_t>(std::clamp(time_s / duration_s, 0.0, 1.0) * kPixels);
    };
    for (size_t x = pixel(column.begin_s); x < pixel(column.end_s); ++x) {
      for (size_t row = 0; row < shades.rows(); ++row) shades.row(row)[x] = column.means[row];
    }
  }
  return shades;
}

Html program_section(const RunPicture& picture, const StateGraph& graph, size_t program,
                     double duration_s, const Marks& marks) {
  const auto rows = static_cast<double>(graph.states.size());
  TimePlot timeline(duration_s, kRowHeight * rows);
  for (size_t i = 0; i < graph.states.size(); ++i)
    timeline.add_label((i + 0.5) / rows, graph.states[i].name);
  TimePlot scores = timeline;
  scores.add_image(shades_of(picture.scores[program], duration_s), 0, duration_s);
  const std::span<const Visit> visits = picture.followed.visits[program];
  for (const Visit& visit : first_of(visits, kMostBars)) {
    timeline.add_bar(
        visit.begin_s, visit.end_s, (visit.state + 0.15) / rows, (visit.state + 0.85) / rows,
        graph.states[visit.state].name + ", " + span_text({visit.begin_s, visit.end_s}));
  }
  for (const auto& [alert, words] : marks) {
    if (alert.program == program) timeline.add_alert(alert, words);
  }
  const Html scored =
      figure("State scores", scores.draw("The score of each state over time; bright is running"));
  if (visits.empty()) return section(graph.program, "It was not seen.", scored);
  return section(
      graph.program, "",
      scored + figure("State timeline", timeline.draw("The states that the tracker followed")));
}

Html verdict_sections(const Followed& followed, const Marks& marks) {
  const size_t seen =
      std::ranges::count_if(followed.visits, [](const auto& visits) { return !visits.empty(); });
  Html body =
      row_of("tiles", tile("verdict", verdict_name(followed.verdict), followed.blindness.reason) +
                          tile("alerts", std::to_string(followed.alerts.size()), "") +
                          tile("programs seen", std::to_string(seen),
                               fmt::format("in {} frames", followed.frames)));
  std::vector<std::vector<Html>> rows;
  rows.reserve(marks.size());
  for (const auto& [alert, words] : marks)
    rows.push_back({html("{}", span_text({alert.begin_s, alert.end_s})), html("{}", words)});
  return rows.empty() ? body
                      : body + section("Alerts", "Strongest first.", table({"when", "what"}, rows));
}

}  // namespace

void RunPicture::add_scores(const SignalFrame& frame, const StateScores& of_frame) {
  if (of_frame.is_blind) return;
  scores.resize(of_frame.of_program.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    std::vector<float> shades = of_frame.of_program[i];
    for (float& shade : shades) shade = static_cast<float>(sigmoid(shade / 2));
    scores[i].add(frame.begin_s, frame.end_s, shades);
  }
}

std::string monitor_page(const RunPicture& picture, const Monitor* monitor) {
  const Followed& followed = picture.followed;
  const std::vector<Strip::Column>& columns = picture.spectrogram.powers.columns();
  const double duration_s =
      std::max({followed.end_s, columns.empty() ? 0 : columns.back().end_s, 1e-9});
  Marks marks;
  for (size_t i = 0; monitor != nullptr && i < std::min(followed.alerts.size(), kMostMarks); ++i)
    marks.emplace_back(followed.alerts[i], alert_text(*monitor, followed.alerts[i]));

  Html body = monitor != nullptr ? verdict_sections(followed, marks) : Html();
  if (!columns.empty()) body += signal_sections(picture.spectrogram, duration_s, marks);
  for (size_t i = 0; monitor != nullptr && i < picture.scores.size(); ++i)
    body += program_section(picture, monitor->programs[i].graph, i, duration_s, marks);
  const CaptureInfo& info = picture.spectrogram.info;
  std::string subtitle = fmt::format("{}{} s", info.simulated ? "Simulated, not measured. " : "",
                                     short_number(duration_s));
  if (!columns.empty())
    subtitle += fmt::format(" at {:.10g} samples a second", info.sample_rate_hz);
  return html_page(std::filesystem::path(picture.run).filename().string(), subtitle + '.', body);
}

}  // namespace telltale
