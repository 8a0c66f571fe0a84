#include "api/evidence.h"

#include <algorithm>

#include "explain/reasons.h"

namespace telltale {

void Evidence::add(const Place& window, double log_odds, std::span<const float> features) {
  if (!is_malicious()) activities_.add_activity(*model_, features);
  if (is_missing(log_odds)) return;

  const size_t index = usable_windows_++;
  const bool is_first = !accumulator_.open_episode();
  if (is_first) {
    file_latest(incidents_);
    latest_.place = window;
    latest_.behaviours = {};
    latest_.is_told = false;
  }
  const std::optional<Episode> ended = accumulator_.add(model_->test, index, log_odds);
  latest_.episode = ended ? *ended : *accumulator_.open_episode();

  if (is_first || log_odds > latest_.telling_log_odds) {
    latest_.telling_log_odds = log_odds;
    latest_.telling_features.assign(features.begin(), features.end());
  }
  // An alarm level below zero lets a single window that leans to benign be an incident.
  if (log_odds >= 0 || (is_first && latest_.episode.alarm))
    latest_.behaviours.add_behaviour(*model_, features);
  if (latest_.episode.last != index) return;
  latest_.place.end_s = window.end_s;
  if (window.rows) latest_.place.rows->end = window.rows->end;
  if (latest_.episode.peak > strongest_.episode.peak) strongest_ = latest_;
}

void Evidence::file_latest(std::vector<Incident>& incidents) const {
  if (!latest_.episode.alarm) return;
  const double peak = latest_.episode.peak;
  incidents.insert(std::ranges::upper_bound(incidents, peak, std::greater(), &Incident::peak),
                   {peak, latest_.place});
  if (incidents.size() > kMostIncidents) incidents.pop_back();
}

Finding Evidence::finding_of(const Case& of, size_t reasons) const {
  const bool malicious = of.episode.alarm.has_value();
  return {.verdict = malicious ? Verdict::kMalicious : Verdict::kBenign,
          .score = model_->test.score(of.episode.peak),
          .behaviour = malicious ? of.behaviours.winner() : "",
          .activity = malicious ? "" : activities_.majority(),
          .why = Attribution(*model_, of.telling_features).why(malicious, reasons)};
}

Finding Evidence::take_alarm(size_t reasons) {
  latest_.is_told = true;
  Finding finding = finding_of(latest_, reasons);
  finding.where = {latest_.place};
  return finding;
}

Finding Evidence::verdict(size_t reasons) const {
  Finding finding = finding_of(strongest_, reasons);
  std::vector<Incident> incidents = incidents_;
  file_latest(incidents);
  for (const Incident& incident : incidents) finding.where.push_back(incident.place);
  return finding;
}

}  // namespace telltale
