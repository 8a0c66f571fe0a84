#include "formats/perf_script/sample_builder.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/input/limits.h"
#include "formats/input/scan.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

/// On 32-bit machines only the module tells, as programs may lie in the upper half too.
bool is_in_kernel(const FrameLine& frame) {
  const std::string_view file = frame.module.substr(frame.module.rfind('/') + 1);
  return frame.address >> 63 != 0 || file.starts_with("[kernel.") ||
         file.starts_with("[guest.kernel") || file == "vmlinux" || file.starts_with("vmlinux-") ||
         file.ends_with(".ko") || contains(file, ".ko.");
}

}  // namespace

uint32_t SampleBuilder::channel_of(const SampleLine& line) {
  const auto [spelling, is_new] = spellings_.intern(line.event);
  if (!is_new) return channel_of_spelling_[spelling];
  if (is_probe(line.event)) return channel_of_spelling_.emplace_back(kNoIndex);

  std::string name = line.event.empty() ? "samples" : canonical_event(line.event);
  const auto [channel, is_new_channel] = channel_names_.intern(lower_case(name));
  if (channel >= kMaxChannels) {
    throw input_.error(fmt::format("there are more than {} events", kMaxChannels),
                       "is this the output of perf script?");
  }
  if (is_new_channel) {
    const char* unit = !line.period ? "samples" : is_clock_event(name) ? "ns" : "";
    columns_.channels.push_back({std::move(name), unit, ChannelKind::kSampled});
  }
  return channel_of_spelling_.emplace_back(channel);
}

uint32_t SampleBuilder::thread_of(const SampleLine& line) {
  if (line.program.empty() && line.tid == -1) return kNoIndex;
  std::vector<Thread>& threads = columns_.log.threads;
  const auto [thread, is_new] =
      threads_.find_or_add(hash_of(line.program) + line.tid, [&](uint32_t i) {
        return threads[i].tid == line.tid && threads[i].pid == line.pid &&
               threads[i].program == line.program;
      });
  if (is_new) threads.push_back({std::string(line.program), line.pid, line.tid});
  return thread;
}

void SampleBuilder::add_sample(const SampleLine& line) {
  close_chain();
  latest_time_ns_ = line.time_ns;
  if (!origin_ns_) origin_ns_ = line.time_ns;
  const double time = line.time_ns && origin_ns_ ? *line.time_ns - *origin_ns_ : 0;
  const uint32_t channel = channel_of(line);
  in_marker_ = channel == kNoIndex;
  if (in_marker_) {
    columns_.log.markers.push_back({time, std::string(line.event)});
  } else {
    const auto weight = static_cast<double>(line.period.value_or(1));
    columns_.log.samples.push_back({time, weight, channel, kNoIndex, thread_of(line), line.cpu});
  }
}

void SampleBuilder::add_frame(const FrameLine& line) {
  if (in_marker_) return;
  if (chain_.size() == kMaxChainDepth) {
    throw input_.error(fmt::format("the call chain is deeper than {} frames", kMaxChainDepth),
                       "shorten the chains with `perf script --max-stack`");
  }
  chain_.push_back(site_of(line));
}

uint32_t SampleBuilder::site_of(const FrameLine& line) {
  std::vector<Site>& sites = columns_.log.sites;
  const uint64_t hash = line.address + hash_of(line.symbol) + 3 * hash_of(line.module);
  const auto [site, is_new] = sites_.find_or_add(hash, [&](uint32_t i) {
    return sites[i].address == line.address && sites[i].symbol == line.symbol &&
           sites[i].module == line.module && sites[i].inlined == line.inlined;
  });
  if (is_new) {
    sites.push_back({.address = line.address,
                     .module = std::string(line.module),
                     .symbol = std::string(line.symbol),
                     .symbol_offset = line.symbol_offset,
                     .in_kernel = is_in_kernel(line),
                     .inlined = line.inlined});
  }
  return site;
}

void SampleBuilder::set_source(const SourceLine& line) {
  if (chain_.empty()) return;
  Site& site = columns_.log.sites[chain_.back()];
  site.file = line.file;
  site.line = line.line;
}

void SampleBuilder::close_chain() {
  if (chain_.empty()) return;
  std::vector<CallFrame>& frames = columns_.log.frames;
  uint32_t caller = kNoIndex;
  for (; !chain_.empty(); chain_.pop_back()) {
    const uint32_t site = chain_.back();
    const auto [frame, is_new] = frames_.find_or_add(
        uint64_t{caller} << 32 | site,
        [&](uint32_t i) { return frames[i].site == site && frames[i].caller == caller; });
    if (is_new) frames.push_back({site, caller});
    caller = frame;
  }
  columns_.log.samples.back().frame = caller;
}

Columns SampleBuilder::finish() {
  close_chain();
  SampleLog& log = columns_.log;
  if (!std::ranges::is_sorted(log.samples, {}, &Sample::time_s)) {
    std::ranges::stable_sort(log.samples, {}, &Sample::time_s);
  }
  std::ranges::stable_sort(log.markers, {}, &Marker::time_s);
  const double start = has_samples() ? log.samples.front().time_s : 0;
  if (origin_ns_) {
    *origin_ns_ += static_cast<int64_t>(start);
    columns_.origin_s = static_cast<double>(*origin_ns_) / 1e9;
  }
  for (Sample& sample : log.samples) sample.time_s = (sample.time_s - start) / 1e9;
  for (Marker& marker : log.markers) marker.time_s = (marker.time_s - start) / 1e9;
  return std::move(columns_);
}

}  // namespace telltale::formats
