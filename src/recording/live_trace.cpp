#include "recording/live_trace.h"

#include <algorithm>

namespace telltale::live {
namespace {

/// Samples further apart than this are of separate looks.
constexpr int64_t kLongestPauseNs = 100'000'000;

/// The code says only that it writes or reads, and not that it is to the network.
constexpr std::pair<const char*, SocketCall::Kind> kSocketSignals[] = {
    {"socket.connect", SocketCall::Kind::kConnect},
    {"socket.send", SocketCall::Kind::kSend},
    {"socket.bulk_send", SocketCall::Kind::kBulkSend},
    {"socket.receive", SocketCall::Kind::kReceive}};

bool is_share_of_loop(std::string_view channel) {
  return channel.starts_with("code.loop.") || channel.starts_with("code.loads.");
}

}  // namespace

Tracer::Tracer(const Header& header, Sites sites) : sites_(sites) {
  for (const std::string& name : header.registers) builder_.add_signal(name, 64);
  for (size_t i = 0; i < header.code_channels.size(); ++i) {
    if (is_share_of_loop(header.code_channels[i])) continue;
    code_channels_.push_back(i);
    builder_.add_signal(header.code_channels[i], 1);
  }
  for (const auto& [name, kind] : kSocketSignals) builder_.add_signal(name, 1);
  builder_.trace().tick_s = 1e-9;
  builder_.trace().start_stamp = 0;
}

uint32_t Tracer::site_of(const Code& code) {
  if (sites_ == Sites::kLeftOut) return kNoIndex;
  std::vector<Site>& sites = builder_.columns().log.sites;
  const auto [entry, is_new] = site_of_code_.try_emplace(code.id, sites.size());
  if (is_new) sites.push_back(code.located());
  return entry->second;
}

uint32_t Tracer::thread_of(const Tick& tick, const Thread& process) {
  std::vector<Thread>& threads = builder_.columns().log.threads;
  const auto [entry, is_new] = thread_of_tid_.try_emplace(tick.tid, threads.size());
  // A thread keeps its id when it starts another program.
  if (is_new || threads[entry->second].program != process.program) {
    entry->second = threads.size();
    threads.emplace_back(process).tid = tick.tid;
  }
  return entry->second;
}

void Tracer::add(const Tick& tick, const Thread& process) {
  if (tick.registers.empty()) return;
  if (tick.time_ns - last_ns_ > kLongestPauseNs) builder_.add_break();
  last_ns_ = std::max(last_ns_, tick.time_ns);
  size_t signal = 0;
  for (const uint64_t value : tick.registers) builder_.set(signal++, value);
  for (const size_t channel : code_channels_) {
    if (tick.code->decoded) {
      builder_.set(signal++, uint64_t{tick.code->mix[channel] > 0});
    } else {
      builder_.set_missing(signal++);
    }
  }
  for (const auto& [name, kind] : kSocketSignals)
    builder_.set(signal++, uint64_t{tick.call.kind == kind});
  builder_.set_place(site_of(tick.caller ? *tick.caller : *tick.code), thread_of(tick, process));
  builder_.end_cycle(static_cast<double>(last_ns_));
}

Recording Tracer::finish(std::string run) && { return std::move(builder_).finish(std::move(run)); }

}  // namespace telltale::live
