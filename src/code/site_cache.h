#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <memory>

#include "code/analysis/analyzer.h"
#include "code/code_site.h"
#include "code/lru_cache.h"
#include "code/process/process_code.h"

namespace telltale::code {

/// Remembers sites, and decides how much work a new one gets.
///
/// In a compiler nearly every sample has a new address, and studying each would cost too much. So
/// each sample earns a little credit, and studies spend it. Without credit a new address gets a
/// glance, and is studied only if it soon comes up again, as those of a hot loop do.
class SiteCache {
 public:
  std::shared_ptr<const CodeSite> site_at(ProcessCode& code, pid_t pid, uint64_t address);

 private:
  struct Entry {
    std::shared_ptr<const CodeSite> site;
    Effort effort = Effort::kGlance;
    pid_t unresolved_in = 0;   ///< The process that could not tell where its calls lead, if any.
    uint64_t last_sample = 0;  ///< By `samples_`.
    Range watched;             ///< For code that can change: the bytes behind `fingerprint`.
    uint64_t fingerprint = 0;
  };

  bool wants_study(const Entry& entry, pid_t pid) const;
  Entry analyze(ProcessCode& code, pid_t pid, uint64_t address, Effort effort);
  Analyzer& analyzer_for(Architecture architecture);

  /// In instructions to decode. A few milliseconds' worth.
  static constexpr int64_t kMostCredit = 16'000;

  LruCache<Entry> entries_{3 << 20};                    ///< Weighed in bytes.
  std::array<std::unique_ptr<Analyzer>, 3> analyzers_;  ///< By architecture, once needed.
  uint64_t samples_ = 0;
  int64_t credit_ = kMostCredit;
};

}  // namespace telltale::code
