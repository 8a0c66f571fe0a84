#pragma once

#include <optional>
#include <span>
#include <vector>

#include "explain/finding.h"
#include "models/testimony.h"

namespace telltale {

/// The sequential test over a run's windows, with just what a finding needs of those that have
/// passed. It decides as `Judge` does with all windows at hand. The model must outlive it.
class Evidence {
 public:
  static constexpr size_t kMostIncidents = 100;

  explicit Evidence(const Model& model) : model_(&model) {}

  /// `log_odds` is missing if the model was blind.
  void add(const Place& window, double log_odds, std::span<const float> features);

  size_t usable_windows() const { return usable_windows_; }
  bool is_malicious() const { return strongest_.episode.alarm.has_value(); }
  /// The latest episode has raised an alarm that was not yet taken.
  bool has_alarm() const { return latest_.episode.alarm && !latest_.is_told; }
  Finding take_alarm(size_t reasons);
  /// On all windows, of which one must have been usable.
  Finding verdict(size_t reasons) const;

 private:
  struct Case {
    Episode episode;
    Place place;  ///< Up to the peak.
    Testimony testimony;
    bool is_told = false;
  };
  struct Incident {
    double peak;
    Place place;
  };

  Finding finding_of(const Case& of, size_t reasons) const;
  void file_latest(std::vector<Incident>& incidents) const;

  const Model* model_;
  size_t usable_windows_ = 0;
  Accumulator accumulator_;
  Case latest_;
  Case strongest_;                   ///< As it was at its peak.
  std::vector<Incident> incidents_;  ///< Before the latest episode; strongest first.
  Votes activities_;
};

}  // namespace telltale
