#include "recording/trace_builder.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "recording/signal_names.h"

namespace telltale {
namespace {

std::optional<size_t> find_program_counter(const std::vector<TraceSignal>& signals) {
  std::optional<size_t> best;
  int best_rank = 0;
  for (size_t i = 0; i < signals.size(); ++i) {
    const int rank = signals[i].values.width() < 8 ? 0 : program_counter_rank(signals[i].name);
    if (rank <= best_rank) continue;
    best = i;
    best_rank = rank;
  }
  return best;
}

}  // namespace

size_t TraceBuilder::add_signal(const std::string& name, uint32_t width) {
  // Models find their inputs without regard to letter case.
  const size_t uses = ++name_uses_[lower_case(name)];
  if (uses > 1) return add_signal(name + '#' + std::to_string(uses), width);
  trace_.signals.push_back({name, Signal(width)});
  const Held none{std::vector<uint64_t>(words_for(width))};
  pending_.push_back({none, none});
  signal_bytes_ += 2 * none.words.size() * sizeof(uint64_t);
  return pending_.size() - 1;
}

void TraceBuilder::widen(size_t signal, uint32_t width) {
  Signal& values = trace_.signals[signal].values;
  if (width <= values.width()) return;
  signal_bytes_ -= values.bytes();
  values = values.widened(width);
  signal_bytes_ += values.bytes();
  pending_[signal].coming.words.resize(words_for(width));
  pending_[signal].stored.words.resize(words_for(width));
}

void TraceBuilder::set(size_t signal, Words value) {
  Pending& pending = pending_[signal];
  if (!std::exchange(pending.touched, true)) touched_.push_back(signal);
  std::vector<uint64_t>& words = pending.coming.words;
  pending.coming.known = !value.empty();
  for (size_t i = 0; i < words.size(); ++i) words[i] = i < value.size() ? value[i] : 0;
  words.back() &= low_bits((trace_.signals[signal].values.width() - 1) % 64 + 1);
}

void TraceBuilder::set_site(const Site& site) {
  std::vector<Site>& sites = columns_.log.sites;
  const auto [entry, is_new] =
      site_ids_.try_emplace({site.address, site.module, site.symbol, site.line}, sites.size());
  if (is_new) sites.push_back(site);
  site_.coming = entry->second;
}

void TraceBuilder::set_thread(const Thread& thread) {
  std::vector<Thread>& threads = columns_.log.threads;
  const auto [entry, is_new] =
      thread_ids_.try_emplace({thread.pid, thread.tid, thread.program}, threads.size());
  if (is_new) threads.push_back(thread);
  thread_.coming = entry->second;
}

void TraceBuilder::set_place(uint32_t site, uint32_t thread) {
  site_.coming = site;
  thread_.coming = thread;
}

void TraceBuilder::add_gap(std::string why) {
  trace_.gaps.push_back({cycles(), std::move(why)});
  add_break();
}

void TraceBuilder::add_break() {
  std::vector<uint32_t>& breaks = trace_.breaks;
  if (cycles() > (breaks.empty() ? 0 : breaks.back())) breaks.push_back(cycles());
}

void TraceBuilder::store(Signal& signal, Words value) {
  signal_bytes_ -= signal.bytes();
  signal.change(cycles(), value);
  signal_bytes_ += signal.bytes();
}

void TraceBuilder::store(Signal& signal, Index& index) {
  if (std::exchange(index.stored, index.coming) == index.coming) return;
  const uint64_t word = index.coming;
  store(signal, Words(&word, word == kNoIndex ? 0 : 1));
}

void TraceBuilder::end_cycle(double stamp) {
  if (cycles() == UINT32_MAX) throw Error("a trace may have at most 4,294,967,295 cycles");
  for (const size_t signal : touched_) {
    auto& [coming, stored, touched] = pending_[signal];
    touched = false;
    uint64_t differs = std::exchange(stored.known, coming.known) != coming.known;
    for (size_t i = 0; i < coming.words.size(); ++i) {
      differs |= std::exchange(stored.words[i], coming.words[i]) ^ coming.words[i];
    }
    if (differs != 0) store(trace_.signals[signal].values, coming.known ? coming.words : Words());
  }
  touched_.clear();
  store(trace_.sites, site_);
  store(trace_.threads, thread_);
  trace_.stamps.add(stamp);
}

Recording TraceBuilder::finish(std::string run) && {
  if (cycles() > 0 && is_missing(trace_.start_stamp)) trace_.start_stamp = trace_.stamps.at(0);
  if (cycles() > 0 && is_missing(trace_.end_stamp)) {
    trace_.end_stamp = trace_.stamps.at(cycles() - 1);
  }
  trace_.declared_signals = std::max(trace_.declared_signals, trace_.signals.size());
  trace_.program_counter = find_program_counter(trace_.signals);
  for (const TraceSignal& signal : trace_.signals) {
    columns_.channels.push_back({.name = signal.name, .kind = ChannelKind::kSignal});
  }
  columns_.trace = std::make_shared<const Trace>(std::move(trace_));
  return {std::move(run), std::move(columns_)};
}

}  // namespace telltale
