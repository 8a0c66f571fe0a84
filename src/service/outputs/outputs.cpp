#include "service/outputs/outputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/text_table.h"
#include "service/outputs/places.h"

namespace telltale {
namespace {

constexpr std::chrono::milliseconds kWaitInSlices(50);

Message message_for(const OutputSettings& output, const Notice& notice) {
  return {output.format->encode(notice, is_local_socket(output.place)), notice["id"],
          notice["host"], notice.severity() == Severity::kHigh};
}

std::string loss_text(const Outlet& outlet, uint64_t findings) {
  return fmt::format("{}: {} could not be written", outlet.name(), counted(findings, "finding"));
}

}  // namespace

Outputs::Sinks Outputs::prepare(std::span<const OutputSettings> outputs) const {
  Sinks sinks;
  for (const OutputSettings& output : outputs) {
    if (places_.contains(output.place) || output.place == kFleetPlace) continue;
    std::unique_ptr<Sink>& sink = sinks[output.place] = sink_at(output.place);
    if (resumes_ && is_file(output.place)) sink = resumed_sink(output.place, std::move(sink));
  }
  return sinks;
}

std::vector<Outputs::News> Outputs::replace(std::vector<OutputSettings> outputs, Sinks sinks) {
  outputs_ = std::move(outputs);
  std::vector<News> news;
  std::erase_if(places_, [&](const auto& entry) {
    if (std::ranges::count(outputs_, entry.first, &OutputSettings::place) > 0) return false;
    const Outlet& outlet = *entry.second.outlet;
    const Outlet::Status status = outlet.status();
    const uint64_t abandoned = status.fault.empty() ? 0 : status.queued;
    meters_.add(Meter::kDropped, entry.first,
                abandoned + status.dropped - entry.second.seen.dropped);
    if (abandoned + status.dropped > 0)
      news.push_back({loss_text(outlet, abandoned + status.dropped)});
    return true;
  });
  for (auto& [place, sink] : sinks) {
    if (places_.contains(place)) continue;
    places_[place].outlet = std::make_unique<Outlet>(
        place == kStandardOutput ? "standard output" : place, std::move(sink));
  }
  return news;
}

void Outputs::send(const Notice& notice, const std::function<bool(const Outlet::Status&)>& waits) {
  for (const OutputSettings& output : outputs_) {
    if (notice.severity() < output.least) continue;
    Outlet& outlet = *places_.at(output.place).outlet;
    Message message = message_for(output, notice);
    while (!outlet.has_room(message) && waits(outlet.status()))
      outlet.wait_until_empty(kWaitInSlices);
    outlet.put(std::move(message));
  }
}

void Outputs::send_trouble(const Notice& notice, const std::string& spared) {
  for (const OutputSettings& output : outputs_) {
    const bool has_been_read = output.place == kStandardOutput && output.format->is_for_people;
    if (notice.severity() < output.least || output.place == spared || has_been_read) continue;
    places_.at(output.place).outlet->put(message_for(output, notice));
  }
}

bool Outputs::drain(const std::function<bool(const Outlet::Status&)>& waits) const {
  bool is_written = true;
  for (const auto& [name, place] : places_) {
    while (!place.outlet->wait_until_empty(kWaitInSlices) && waits(place.outlet->status()))
      continue;
    const Outlet::Status status = place.outlet->status();
    is_written &= status.queued == 0 && !status.is_closed;
  }
  return is_written;
}

std::vector<Outputs::News> Outputs::news() {
  std::vector<News> news;
  size_t queued = 0;
  bool are_well = true;
  for (auto& [name, place] : places_) {
    const Outlet& outlet = *place.outlet;
    const Outlet::Status now = outlet.status();
    const Outlet::Status before = std::exchange(place.seen, now);
    meters_.add(Meter::kWritten, name, now.written - before.written);
    meters_.add(Meter::kDropped, name, now.dropped - before.dropped);
    queued += now.queued;
    are_well &= now.fault.empty();

    const uint64_t dropped = now.dropped - place.told_dropped;
    if (!now.fault.empty()) {
      if (now.fault != before.fault)
        news.push_back(
            {now.fault + (now.is_closed ? "" : "; findings wait in memory"), true, name});
      if (dropped > 0 && !now.is_closed && !std::exchange(place.told_dropping, true))
        news.push_back({outlet.name() + ": its queue is full, so findings are lost", true, name});
      continue;
    }
    if (!before.fault.empty()) news.push_back({outlet.name() + " works again", false});
    if (dropped > 0) news.push_back({loss_text(outlet, dropped)});
    place.told_dropped = now.dropped;
    place.told_dropping = false;
  }
  meters_.set(Meter::kQueued, "", queued);
  meters_.set(Meter::kHealthy, "outputs", are_well);
  return news;
}

std::vector<std::string> Outputs::losses() const {
  std::vector<std::string> losses;
  for (const auto& [name, place] : places_) {
    const Outlet::Status status = place.outlet->status();
    if (status.queued + status.dropped == 0) continue;
    losses.push_back(loss_text(*place.outlet, status.queued + status.dropped));
  }
  return losses;
}

bool Outputs::are_all_closed() const {
  const auto is_closed = [](const auto& entry) { return entry.second.seen.is_closed; };
  return !places_.empty() && std::ranges::all_of(places_, is_closed);
}

}  // namespace telltale
