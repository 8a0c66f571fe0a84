#include "explain/hot_code.h"

#include <fmt/core.h>

#include <algorithm>

namespace telltale {

std::string function_name(const Site& site) {
  return site.symbol.empty() ? fmt::format("{:#x}", site.address) : site.symbol;
}

const Site* HotCode::named(const Site& site) {
  if (!site.symbol.empty()) return &site;
  const auto [entry, is_new] = unnamed_.try_emplace({site.module, site.address}, site);
  if (is_new && namer_) namer_(entry->second);
  return &entry->second;
}

void HotCode::add_cycles(size_t step, std::vector<Visit>& visits) {
  const size_t begin = frame_.row_edges[step];
  const size_t end = frame_.row_edges[step + 1];
  for (size_t row = begin; row < end; ++row) {
    const Site* site = recording_.site_at(row);
    const std::optional<uint64_t> address = recording_.address_at(row);
    if (!address) continue;
    visits.push_back({site != nullptr ? named(*site) : named(Site{*address}),
                      recording_.thread_at(row), kNoIndex,
                      weights_[step] / static_cast<double>(end - begin)});
  }
}

void HotCode::add_samples(size_t step, std::vector<Visit>& visits) {
  const SampleLog& log = recording_.log();
  std::span<const Sample> samples = log.samples;
  if (!frame_.edges_s.empty()) {
    const auto from = [&](size_t edge) {
      return std::ranges::lower_bound(samples, frame_.edges_s[edge], {}, &Sample::time_s);
    };
    samples = {from(step), step + 1 == frame_.steps ? samples.end() : from(step + 1)};
  }
  for (const Sample& sample : samples) {
    const Site* site = log.site_of(sample);
    visits.push_back({site != nullptr ? named(*site) : nullptr,
                      sample.thread == kNoIndex ? nullptr : &log.threads[sample.thread],
                      site != nullptr ? log.frames[sample.frame].caller : kNoIndex,
                      weights_[step] / static_cast<double>(samples.size())});
  }
}

std::vector<HotCode::Visit> HotCode::visits(Window steps) {
  std::vector<Visit> all;
  for (size_t step = steps.begin; step < steps.end; ++step) {
    if (weights_[step] <= 0) continue;
    recording_.trace() != nullptr ? add_cycles(step, all) : add_samples(step, all);
  }
  return all;
}

std::vector<HotFunction> HotCode::functions(Window steps) {
  struct Tally {
    std::map<uint64_t, double> by_address;
    double heaviest = 0;
    HotFunction function;
  };
  std::map<std::tuple<std::string_view, std::string_view, uint64_t>, Tally> tallies;
  for (const Visit& visit : visits(steps)) {
    if (visit.site == nullptr) continue;
    const Site& site = *visit.site;
    Tally& tally = tallies[{site.module, site.symbol, site.symbol.empty() ? site.address : 0}];
    tally.function.weight += visit.weight;
    const double here = tally.by_address[site.address] += visit.weight;
    if (here <= tally.heaviest) continue;
    tally.heaviest = here;
    tally.function.site = site;
    if (visit.thread != nullptr) tally.function.thread = *visit.thread;
  }
  std::vector<HotFunction> ranked;
  ranked.reserve(tallies.size());
  for (auto& [key, tally] : tallies) ranked.push_back(std::move(tally.function));
  // A kernel function says little of whose work it did.
  std::ranges::stable_sort(ranked, {}, [](const HotFunction& function) {
    return std::pair(function.site.in_kernel, -function.weight);
  });
  return ranked;
}

std::optional<Thread> HotCode::busiest_thread(Window steps) {
  std::map<const Thread*, double> weights;
  for (const Visit& visit : visits(steps)) weights[visit.thread] += visit.weight;
  weights.erase(nullptr);
  if (weights.empty()) return std::nullopt;
  return *std::ranges::max_element(weights, {}, [](const auto& entry) {
            return entry.second;
          })->first;
}

std::map<Stack, double> HotCode::stacks() {
  const SampleLog& log = recording_.log();
  std::map<Stack, double> all;
  for (const Visit& visit : visits({0, frame_.steps})) {
    if (visit.site == nullptr) continue;
    Stack stack{function_name(*visit.site)};
    for (uint32_t frame = visit.caller; frame != kNoIndex; frame = log.frames[frame].caller) {
      stack.push_back(function_name(*named(log.sites[log.frames[frame].site])));
    }
    if (visit.thread != nullptr && !visit.thread->program.empty())
      stack.push_back(visit.thread->program);
    std::ranges::reverse(stack);
    all[stack] += visit.weight;
  }
  return all;
}

}  // namespace telltale
