#include "watch/suspects.h"

#include <algorithm>

#include "watch/leads.h"

namespace telltale {
namespace {

constexpr size_t kMostAddresses = 512;
constexpr size_t kMostPlaces = 3;
/// A function with less of the blame than this, beside the first, is not worth naming.
constexpr double kLeastShareOfFirst = 0.1;
/// A probe spends most of its time in what it calls: helpers, and beyond them waits and the clock.
constexpr double kWeightOfMeasuring = 3000;
constexpr double kWeightOfHelping = 30;

/// A wrapper's caller answers for the request that it makes.
const live::Code& blamed_code(const live::Tick& tick) {
  return tick.caller ? *tick.caller : *tick.code;
}

}  // namespace

void Suspects::add(const live::Tick& tick, const std::shared_ptr<const Thread>& process) {
  const std::pair key{tick.pid, blamed_code(tick).id};
  // When full, every count falls by one, which keeps the frequent addresses (Misra and Gries).
  if (by_address_.size() >= kMostAddresses && !by_address_.contains(key)) {
    for (auto& [other, suspect] : by_address_) --suspect.samples;
    std::erase_if(by_address_, [](const auto& entry) { return entry.second.samples <= 0; });
    return;
  }
  ++by_address_.try_emplace(key, Suspect{tick, process}).first->second.samples;
}

std::vector<Place> Suspects::places(
    const std::function<double(const live::Tick&)>& suspicion) const {
  struct Function {
    double blame = 0;
    double hottest_blame = -1;
    const Suspect* hottest = nullptr;
  };
  std::map<std::tuple<int32_t, std::string_view, uint64_t>, Function> functions;
  // A timed walk is suspicious only at its timer, which may be in another function.
  std::map<int32_t, double> suspicion_of_probe;
  for (const auto& [key, suspect] : by_address_) {
    if (!is_in_probe(*suspect.tick.code)) continue;
    double& most = suspicion_of_probe[suspect.tick.pid];
    most = std::max(most, suspicion(suspect.tick));
  }
  for (const auto& [key, suspect] : by_address_) {
    const live::Code& code = blamed_code(suspect.tick);
    Function& function = functions[{suspect.tick.pid, code.site.module, code.function_start}];
    const double weight = takes_measurement(code) ? kWeightOfMeasuring : kWeightOfHelping;
    const double blame =
        suspect.samples * (is_in_probe(code) ? weight * suspicion_of_probe[suspect.tick.pid]
                                             : suspicion(suspect.tick));
    function.blame += blame;
    if (blame > function.hottest_blame) function = {function.blame, blame, &suspect};
  }

  std::vector<Function> ranked;
  ranked.reserve(functions.size());
  for (const auto& [key, function] : functions) ranked.push_back(function);
  std::ranges::stable_sort(ranked, std::greater(), &Function::blame);
  std::vector<Place> places;
  for (const Function& function : ranked) {
    if (places.size() == kMostPlaces || function.blame < kLeastShareOfFirst * ranked[0].blame)
      break;
    const Suspect& suspect = *function.hottest;
    places.push_back({.thread = *suspect.process, .site = blamed_code(suspect.tick).located()});
    places.back().thread->tid = suspect.tick.tid;
  }
  return places;
}

}  // namespace telltale
