#include "code/site_cache.h"

#include <algorithm>
#include <atomic>
#include <string_view>

namespace telltale::code {
namespace {

constexpr int64_t kCreditPerSample = 2;
/// An address is hot if it comes up twice within so many samples.
constexpr uint64_t kHotSamples = 128;
constexpr size_t kEntryBytes = 480;
constexpr uint64_t kLeastWatchedBytes = 64;
constexpr uint64_t kMostWatchedBytes = 1024;

uint64_t next_site_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

/// All processes share the sites of a file. Other code is each process's own, and outlasts its
/// mapping, which a JIT compiler renews with every change of protection.
CacheKey key_of(const ProcessCode::Place& place, pid_t pid, uint64_t address) {
  if (place.is_fixed()) return {place.module->file().identity(), address - place.bias};
  const uint64_t source = place.mapping != nullptr ? place.mapping->backing->inode + 1 : 0;
  return {source << 32 | static_cast<uint32_t>(pid), address};
}

std::string module_name(const Mapping* mapping) {
  if (mapping == nullptr) return "[unknown]";
  const std::string& path = mapping->backing->path;
  return names_file(path) || path == kVdsoPath ? path : "[generated]";
}

/// 0 if the bytes cannot be read.
uint64_t fingerprint_of(ProcessCode& code, uint64_t address, Range range) {
  const std::vector<uint8_t> bytes = code.read(address, range).bytes;
  if (bytes.empty()) return 0;
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

std::shared_ptr<const CodeSite> SiteCache::site_at(ProcessCode& code, pid_t pid, uint64_t address) {
  ++samples_;
  credit_ = std::min(credit_ + kCreditPerSample, kMostCredit);
  const ProcessCode::Place place = code.place_of(address);
  const CacheKey key = key_of(place, pid, address);

  Entry* entry = entries_.find(key);
  bool readable = true;
  if (entry != nullptr && !place.is_fixed()) {
    const uint64_t fingerprint = fingerprint_of(code, address, entry->watched);
    // Once the process has gone, what it last ran here is the best that can be had.
    readable = fingerprint != 0;
    if (readable && fingerprint != entry->fingerprint) entry = nullptr;
  }
  if (entry == nullptr) {
    const Effort effort = credit_ > 0 ? Effort::kThorough : Effort::kGlance;
    Entry fresh = analyze(code, pid, address, effort);
    const size_t bytes = kEntryBytes + fresh.site->module.size();
    entry = &entries_.put(key, std::move(fresh), bytes);
  } else if (readable && wants_study(*entry, pid)) {
    *entry = analyze(code, pid, address, Effort::kThorough);
  }
  entry->last_sample = samples_;
  return entry->site;
}

bool SiteCache::wants_study(const Entry& entry, pid_t pid) const {
  const bool improvable =
      entry.effort == Effort::kGlance || (entry.unresolved_in != 0 && entry.unresolved_in != pid);
  return improvable && (credit_ > 0 || samples_ - entry.last_sample <= kHotSamples);
}

SiteCache::Entry SiteCache::analyze(ProcessCode& code, pid_t pid, uint64_t address, Effort effort) {
  const ProcessCode::Place place = code.place_of(address);
  const Architecture architecture = place.module ? place.module->architecture() : kHostArchitecture;
  Analyzer& analyzer = analyzer_for(architecture);
  const uint64_t work_before = analyzer.work();
  const std::optional<Analysis> found = analyzer.analyze(code, address, effort);
  const Analysis analysis = found.value_or(Analysis{.loop = Range::around(address, 0, 1),
                                                    .function_start = address,
                                                    .effort = Effort::kThorough});
  if (analysis.effort == Effort::kThorough) {
    credit_ = std::max(credit_ - static_cast<int64_t>(analyzer.work() - work_before), -kMostCredit);
  }

  Entry entry{.site = std::make_shared<const CodeSite>(CodeSite{
                  .id = next_site_id(),
                  .module = module_name(place.mapping),
                  .offset = address - place.bias,
                  .loop_start = analysis.loop.start - place.bias,
                  .loop_end = analysis.loop.end - place.bias,
                  .function_start = analysis.function_start - place.bias,
                  .decoded = found.has_value(),
                  .mix = analysis.mix,
                  .call = architecture == kHostArchitecture ? analysis.call : CallSite(),
                  .origin = place.module ? place.mapping->backing->origin : nullptr,
              }),
              .effort = analysis.effort,
              .unresolved_in = analysis.unresolved_calls ? pid : 0};
  if (!place.is_fixed()) {
    const auto clamp = [](uint64_t bytes) {
      return std::clamp(bytes, kLeastWatchedBytes, kMostWatchedBytes);
    };
    entry.watched = Range::around(address, clamp(address - analysis.loop.start),
                                  clamp(analysis.loop.end - address));
    entry.fingerprint = fingerprint_of(code, address, entry.watched);
  }
  return entry;
}

Analyzer& SiteCache::analyzer_for(Architecture architecture) {
  std::unique_ptr<Analyzer>& analyzer = analyzers_[static_cast<size_t>(architecture)];
  if (!analyzer) analyzer = std::make_unique<Analyzer>(architecture);
  return *analyzer;
}

}  // namespace telltale::code
