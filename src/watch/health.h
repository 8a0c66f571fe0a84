#pragma once

#include <map>
#include <optional>
#include <string>

#include "explain/finding.h"
#include "recording/live.h"

namespace telltale {

/// Keeps track of what a watcher could not see. Each method returns a finding if one is due:
/// trouble of one kind is reported at most every ten seconds.
class Health {
 public:
  std::optional<Finding> note(const live::Trouble& trouble);
  std::optional<Finding> note(const live::Tick& tick);
  std::optional<Finding> note_window(bool seen, int64_t time_ns);
  /// A process under suspicion ended, or watching did, before that could be confirmed or lifted.
  void note_unresolved(const Thread& process);

  /// For trouble that has no bearing on the verdict.
  std::optional<Finding> report(const live::Trouble& trouble);

  /// Why a quiet run still cannot be called benign.
  std::optional<Blindness> blindness() const;

 private:
  struct Tally {
    double all = 0;
    double failed = 0;

    /// Whether failures are many enough, and common enough, to hide a loop.
    bool is_grave(double fewest) const { return failed >= fewest && failed > 0.1 * all; }
  };

  std::map<std::string, int64_t> reported_ns_;
  std::optional<Blindness> blind_;
  Tally delivery_;
  Tally recent_decoding_;
  Tally windows_;
  Blindness loss_;
};

}  // namespace telltale
