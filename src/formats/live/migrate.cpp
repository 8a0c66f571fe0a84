#include "formats/live/migrate.h"

#include <algorithm>
#include <utility>

namespace telltale::formats {
namespace {

using Kind = live::SocketCall::Kind;

/// Whether reads and writes were of sockets is unknown, so they get the benefit of the doubt.
constexpr std::pair<std::string_view, Kind> kKindOfChannel[] = {
    {"code.syscall.connect", Kind::kConnect},
    {"code.syscall.send", Kind::kSend},
    {"code.syscall.receive", Kind::kReceive},
    {"code.syscall.read", Kind::kReceive},
    {"code.syscall.write", Kind::kBulkSend}};

void add_calls(live::Log& log, size_t channel, Kind kind) {
  for (live::Event& event : log.events) {
    auto* tick = std::get_if<live::Tick>(&event);
    if (tick != nullptr && tick->code->mix[channel] > 0) tick->call.kind = kind;
  }
}

void add_event(const std::vector<live::EventName>& events, live::Trouble& trouble) {
  for (const live::EventName& event : events) {
    if (trouble.message.starts_with(event.name + ' ')) trouble.event = event.name;
  }
}

}  // namespace

void add_implied_fields(live::Log& log) {
  const std::vector<std::string>& channels = log.header.code_channels;
  for (const auto& [name, kind] : kKindOfChannel) {
    const auto found = std::ranges::find(channels, name);
    if (found != channels.end()) add_calls(log, found - channels.begin(), kind);
  }
  for (live::Event& event : log.events) {
    if (auto* trouble = std::get_if<live::Trouble>(&event)) {
      add_event(log.header.events, *trouble);
      add_event(log.header.sample_events, *trouble);
    }
  }
}

}  // namespace telltale::formats
