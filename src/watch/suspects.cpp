#include "watch/suspects.h"

#include <algorithm>

#include "watch/leads.h"

namespace telltale {
namespace {

constexpr size_t kMostAddresses = 512;
constexpr size_t kMostPlaces = 3;
/// A function with less of the blame than this, beside the first, is not worth naming.
constexpr double kLeastShareOfTopSuspect = 0.1;
/// A probe spends most of its time in what it calls: helpers, and beyond them waits and the clock.
constexpr double kWeightOfMeasuring = 3000;
constexpr double kWeightOfHelping = 30;

/// A wrapper's caller answers for the request that it makes.
const live::Code& blamed_code(const live::Tick& tick) {
  return tick.caller ? *tick.caller : *tick.code;
}

}  // namespace

void Suspects::add(const live::Tick& tick, const std::shared_ptr<const Thread>& process,
                   double weight) {
  const std::pair key{tick.pid, blamed_code(tick).id};
  // When full, every count falls as much, which keeps the frequent addresses (Misra and Gries).
  if (by_address_.size() >= kMostAddresses && !by_address_.contains(key)) {
    for (auto& [other, suspect] : by_address_) suspect.samples -= weight;
    std::erase_if(by_address_, [](const auto& entry) { return entry.second.samples <= 0; });
    return;
  }
  by_address_.try_emplace(key, Suspect{tick, process}).first->second.samples += weight;
}

std::vector<Place> Suspects::places(const Suspicion& suspicion) const {
  std::vector<Place> places;
  for (HotFunction& function : functions(suspicion, kMostPlaces, kLeastShareOfTopSuspect))
    places.push_back({.thread = std::move(function.thread), .site = std::move(function.site)});
  return places;
}

std::vector<HotFunction> Suspects::functions(const Suspicion& suspicion, size_t most,
                                             double least_share_of_first) const {
  struct Function {
    double blame = 0;
    double hottest_blame = -1;
    const Suspect* hottest = nullptr;
  };
  std::map<std::tuple<int32_t, std::string_view, uint64_t>, Function> by_function;
  double all_blame = 0;
  // A timed walk is suspicious only at its timer, which may be in another function.
  std::map<int32_t, double> suspicion_of_probe;
  for (const auto& [key, suspect] : by_address_) {
    if (!is_in_probe(*suspect.tick.code)) continue;
    double& highest = suspicion_of_probe[suspect.tick.pid];
    highest = std::max(highest, suspicion(suspect.tick));
  }
  for (const auto& [key, suspect] : by_address_) {
    const live::Code& code = blamed_code(suspect.tick);
    Function& function = by_function[{suspect.tick.pid, code.site.module, code.function_start}];
    const double weight = takes_measurement(code) ? kWeightOfMeasuring : kWeightOfHelping;
    const double blame =
        suspect.samples * (is_in_probe(code) ? weight * suspicion_of_probe[suspect.tick.pid]
                                             : suspicion(suspect.tick));
    function.blame += blame;
    all_blame += blame;
    if (blame > function.hottest_blame) function = {function.blame, blame, &suspect};
  }

  std::vector<Function> ranked;
  ranked.reserve(by_function.size());
  for (const auto& [key, function] : by_function) ranked.push_back(function);
  std::ranges::stable_sort(ranked, std::greater(), &Function::blame);
  std::vector<HotFunction> named;
  for (const Function& function : ranked) {
    if (named.size() == most || function.blame < least_share_of_first * ranked[0].blame) break;
    const Suspect& suspect = *function.hottest;
    named.push_back({blamed_code(suspect.tick).located(), *suspect.process,
                     all_blame > 0 ? function.blame / all_blame : 0});
    named.back().thread->tid = suspect.tick.tid;
  }
  return named;
}

}  // namespace telltale
