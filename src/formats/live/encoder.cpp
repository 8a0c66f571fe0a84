#include "formats/live/encoder.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace telltale {
namespace {

using Json = nlohmann::ordered_json;

/// Bounds the memory of a long recording. A code that is forgotten is simply written again.
constexpr size_t kMostCodesRemembered = 100'000;

std::string text_of(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Json names_of(const std::vector<live::EventName>& events) {
  Json list = Json::array();
  for (const live::EventName& event : events)
    list.push_back({{"name", event.name}, {"unit", event.unit}});
  return list;
}

std::string optional_fields(const live::Tick& tick) {
  const live::SocketCall& call = tick.call;
  if (call.kind == live::SocketCall::Kind::kNone && tick.registers.empty()) return "";
  std::string text = fmt::format(
      R"(,"{}",{},{},{})", kSocketCallNames[static_cast<size_t>(call.kind)], call.descriptor,
      call.messages, tick.caller ? fmt::to_string(tick.caller->id) : "null");
  // As text, since many readers of JSON round numbers to 53 bits.
  if (!tick.registers.empty()) text += fmt::format(R"(,"{:x}")", fmt::join(tick.registers, " "));
  return text;
}

}  // namespace

LiveEncoder::LiveEncoder(const live::Header& header, const std::string& run, int64_t origin_ns)
    : origin_ns_(origin_ns) {
  pending_ =
      text_of({{"telltale-recording", kRecordingFormatVersion},
               {"revision", kRecordingFormatRevision},
               {"run", run},
               {"sample_hz", header.sample_hz},
               {"sees_kernel", header.sees_kernel},
               {"code_channels", header.code_channels},
               {"sample_events", names_of(header.sample_events)},
               {"events", names_of(header.events)},
               {"registers", header.registers},
               {"monotonic_start_ns", header.monotonic_start_ns + origin_ns},
               {"unix_start_ns", header.unix_start_ns > 0 ? header.unix_start_ns + origin_ns : 0},
               {"host", header.host}}) +
      '\n';
}

void LiveEncoder::write(const live::Event& event) {
  std::visit([this](const auto& concrete) { add(concrete); }, event);
}

void LiveEncoder::add(const live::Process& process) {
  const Thread& who = process.identity;
  pending_ += text_of({"process", since_origin(process.time_ns), who.pid, who.program,
                       who.executable, who.container, who.cgroup}) +
              '\n';
}

void LiveEncoder::add_code(const live::Code& code) {
  if (written_codes_.size() >= kMostCodesRemembered) written_codes_.clear();
  if (!written_codes_.insert(code.id).second) return;
  std::vector<std::string> mix;  // Most channels are zero: the others, each after its index.
  for (size_t i = 0; i < code.mix.size(); ++i) {
    if (code.mix[i] != 0) mix.push_back(fmt::format("{},{}", i, code.mix[i]));
  }
  const Site site = code.located();
  pending_ += fmt::format("[\"code\",{},{},{},{},{},{},{},{},{},{},[{}]]\n", code.id,
                          text_of(site.module), site.address, site.loop_start, site.loop_end,
                          code.function_start, text_of(site.symbol), text_of(site.file), site.line,
                          code.decoded, fmt::join(mix, ","));
}

void LiveEncoder::add(const live::Tick& tick) {
  add_code(*tick.code);
  if (tick.caller) add_code(*tick.caller);
  pending_ +=
      fmt::format("[\"tick\",{},{},{},{},{},{},{},{}{}]\n", since_origin(tick.time_ns), tick.pid,
                  tick.tid, tick.cpu, tick.period_ns, tick.in_kernel, tick.code->id,
                  tick.counts.empty() ? "[]" : text_of(tick.counts), optional_fields(tick));
}

void LiveEncoder::add(const live::Exit& exit) {
  pending_ += fmt::format("[\"exit\",{},{}]\n", since_origin(exit.time_ns), exit.pid);
}

void LiveEncoder::add(const live::Counts& counts) {
  pending_ += text_of({"counts", since_origin(counts.time_ns), counts.values}) + '\n';
}

void LiveEncoder::add(const live::Trouble& trouble) {
  pending_ += text_of({"trouble", since_origin(trouble.time_ns), trouble.kind, trouble.count,
                       trouble.message, trouble.hint, trouble.event}) +
              '\n';
}

void LiveEncoder::add(const live::Clock& clock) {
  pending_ += fmt::format("[\"clock\",{},{}]\n", since_origin(clock.time_ns),
                          clock.unix_start_ns + origin_ns_);
}

void LiveEncoder::add(const live::End& end) {
  pending_ += fmt::format("[\"end\",{}]\n", since_origin(end.time_ns));
}

}  // namespace telltale
