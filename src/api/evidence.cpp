#include "api/evidence.h"

#include <algorithm>

#include "explain/reasons.h"

namespace telltale {

void Evidence::add(const Place& window, double log_odds, std::span<const float> features) {
  if (!is_malicious()) activities_.add_activity(*model_, features);
  if (is_missing(log_odds)) return;

  const size_t index = usable_windows_++;
  if (!accumulator_.open_episode()) {
    file_latest(incidents_);
    latest_.place = window;
    latest_.testimony.clear();
    latest_.is_told = false;
  }
  const std::optional<Episode> ended = accumulator_.add(model_->test, index, log_odds);
  latest_.episode = ended ? *ended : *accumulator_.open_episode();
  latest_.testimony.add(*model_, features, log_odds);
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
          .behaviour = malicious ? of.testimony.behaviour(*model_) : "",
          .activity = malicious ? "" : activities_.majority(),
          .why = Attribution(*model_, of.testimony.telling_features()).why(malicious, reasons)};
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
