#include "formats/counts/count_sources.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/input/limits.h"
#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

std::string joined(std::string_view first, std::string_view second) {
  return fmt::format("{}{}{}", first, first.empty() || second.empty() ? "" : " ", second);
}

Scope scope_of(const Count& count) {
  // A cgroup is counted on every CPU, like the whole system.
  if (count.place.empty()) return count.cgroup.empty() ? Scope::kUnknown : Scope::kSystem;
  const bool is_thread = all_digits(count.place.substr(count.place.rfind('-') + 1));
  return is_thread ? Scope::kUnknown : Scope::kSystem;
}

}  // namespace

uint32_t CountSources::find_spelling(const Count& count) {
  const uint64_t hash = hash_of(count.event) + 3 * hash_of(count.place) + 5 * hash_of(count.cgroup);
  const auto [spelling, is_new] =
      spelling_numbers_.find_or_add(hash, [&](uint32_t i) { return spellings_[i].matches(count); });
  if (is_new) {
    spellings_.push_back({std::string(count.event), std::string(count.place),
                          std::string(count.cgroup), find_source(count)});
  }
  return spelling;
}

uint32_t CountSources::find_source(const Count& count) {
  const EventFacts& event = events_.facts_of(count.event);
  const uint32_t channel = event.is_probe ? kNoIndex : find_channel(event, count.unit);
  const std::string_view kind_of_core = event.kind_of_core;
  const std::string place = joined(count.place, count.cgroup);
  const std::string group_key = fmt::format("{} {}", channel, place);
  const auto [source, is_new] = source_keys_.intern(joined(group_key, kind_of_core));
  if (is_new) {
    sources_.push_back({channel, joined(place, kind_of_core),
                        kind_of_core.empty() ? kNoIndex : hybrid_keys_.intern(group_key).first,
                        scope_of(count), event.is_clock});
  }
  return source;
}

uint32_t CountSources::find_channel(const EventFacts& event, std::string_view unit) {
  const auto [channel, is_new] = channel_keys_.intern(lower_case(event.name));
  if (channel >= kMaxChannels) {
    throw input_.error(fmt::format("there are more than {} events", kMaxChannels),
                       "record fewer events");
  }
  if (is_new) {
    channels_.push_back({event.name, std::string(event.is_clock ? "ms" : unit)});
  }
  return channel;
}

}  // namespace telltale::formats
