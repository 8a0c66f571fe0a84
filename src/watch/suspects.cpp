#include "watch/suspects.h"

#include <algorithm>

#include "code/mix.h"

namespace telltale {
namespace {

constexpr size_t kMostAddresses = 512;
constexpr size_t kMostPlaces = 3;
/// A function with less of the blame than this, beside the first, is not worth naming.
constexpr double kLeastShareOfFirst = 0.1;
/// A probe spends most of its time in what it calls: helpers, waits and the clock.
constexpr double kWeightOfMeasuring = 100;

double weight_of(const live::Code& code) {
  // A recording may come from a version with other channels.
  const bool measures =
      code.mix.size() == kMixChannels.size() && code.mix[mix_channel("code.function.measures")] > 0;
  return measures ? kWeightOfMeasuring : 1;
}

}  // namespace

void Suspects::add(const live::Tick& tick, const std::shared_ptr<const Thread>& process) {
  // When full, every count falls by one, which keeps the frequent addresses (Misra and Gries).
  if (by_address_.size() >= kMostAddresses && !by_address_.contains({tick.pid, tick.code->id})) {
    for (auto& [key, suspect] : by_address_) --suspect.samples;
    std::erase_if(by_address_, [](const auto& entry) { return entry.second.samples <= 0; });
    return;
  }
  ++by_address_.try_emplace({tick.pid, tick.code->id}, Suspect{tick, process})
        .first->second.samples;
}

std::vector<Place> Suspects::places(
    const std::function<double(const live::Tick&)>& suspicion) const {
  struct Function {
    double blame = 0;
    double hottest_blame = -1;
    const Suspect* hottest = nullptr;
  };
  std::map<std::tuple<int32_t, std::string_view, uint64_t>, Function> functions;
  for (const auto& [key, suspect] : by_address_) {
    const live::Code& code = *suspect.tick.code;
    Function& function = functions[{suspect.tick.pid, code.site.module, code.function_start}];
    const double blame = suspect.samples * suspicion(suspect.tick) * weight_of(code);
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
    places.push_back({.thread = *suspect.process, .site = suspect.tick.code->located()});
    places.back().thread->tid = suspect.tick.tid;
  }
  return places;
}

}  // namespace telltale
