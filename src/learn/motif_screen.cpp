#include "learn/motif_screen.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "base/random.h"
#include "base/text.h"
#include "features/motifs.h"
#include "recording/trace.h"

namespace telltale {
namespace {

// A sighting is one word, so that sorting gathers them: a motif's hash, a signal, and a run.
constexpr int kRunBits = 14;
constexpr int kSignalBits = 64 - kMotifHashBits - kRunBits;
/// Runs are drawn at random until they have this many changes, which take 12 bytes each.
constexpr size_t kEnoughChanges = 24'000'000;

constexpr size_t kFewestRuns = 3;
/// How many motifs as telling chance may be expected to give, among those of the same shape.
constexpr double kMostByChance = 0.05;
/// A motif's share of the benign runs, over its share of the malicious ones.
constexpr double kMostImpurity = 0.2;
constexpr double kLeastShareOfDetail = 0.55;
constexpr size_t kMostMotifsOfRound = 48;
constexpr size_t kMostRounds = 16;

uint64_t hash_in(uint64_t sighting) { return sighting >> (kSignalBits + kRunBits); }
uint32_t signal_in(uint64_t sighting) { return sighting >> kRunBits & ((1 << kSignalBits) - 1); }
uint32_t run_in(uint64_t sighting) { return sighting & ((1 << kRunBits) - 1); }

/// Hands `visit` each stretch of neighbours that have the same key.
template <typename Key, typename Visit>
void each_group(std::span<const uint64_t> sightings, Key key, Visit visit) {
  for (size_t first = 0, end = 0; first < sightings.size(); first = end) {
    while (end < sightings.size() && key(sightings[end]) == key(sightings[first])) ++end;
    visit(sightings.subspan(first, end - first));
  }
}

struct Run {
  bool malicious;
  size_t fold;
  std::vector<std::vector<SignalChange>> signals;
  size_t changes = 0;
};

/// Also sets each signal's width.
std::vector<Run> read_runs(const Folds& folds, const Survey& survey,
                           std::vector<uint32_t>& widths) {
  std::map<std::string, size_t> places;
  for (const ChannelSurvey& channel : survey.channels) {
    if (places.size() < 1 << kSignalBits) places.emplace(lower_case(channel.name), places.size());
  }
  widths.resize(places.size());
  std::vector<size_t> order(folds.dataset.runs.size());
  std::iota(order.begin(), order.end(), 0);
  Random(0).shuffle(order);
  std::vector<Run> runs;
  size_t changes = 0;
  for (const size_t index : order) {
    if (changes >= kEnoughChanges || runs.size() == 1 << kRunBits) break;
    const Recording& recording = folds.dataset.runs[index].recording;
    Run& run =
        runs.emplace_back(Run{folds.dataset.runs[index].has_malicious(), folds.fold_of[index]});
    run.signals.resize(places.size());
    SignalViewer viewer(recording);
    for (size_t i = 0; i < recording.channels().size(); ++i) {
      const auto place = places.find(lower_case(recording.channels()[i].name));
      if (place == places.end() || recording.signal(i) == nullptr) continue;
      widths[place->second] = std::max(widths[place->second], recording.signal(i)->values.width());
      // A slice is viewed with its surroundings, which its label says nothing of.
      std::ranges::copy_if(viewer.view(*recording.signal(i)).changes,
                           std::back_inserter(run.signals[place->second]),
                           [&](const SignalChange& change) {
                             return static_cast<size_t>(change.row) < recording.row_count();
                           });
      run.changes += run.signals[place->second].size();
    }
    changes += run.changes;
  }
  return runs;
}

/// The log of the chance that `hits` of `runs`, and at most `others` of `other_runs`, hold a motif
/// that has nothing to do with the label: nearly Fisher's exact test, for few `others`.
double log_chance(double hits, double runs, double others, double other_runs) {
  const auto log_choices = [](double of, double taken) {
    int sign = 0;  // `std::lgamma` writes this to a global.
    return lgamma_r(of + 1, &sign) - lgamma_r(taken + 1, &sign) - lgamma_r(of - taken + 1, &sign);
  };
  other_runs = std::max(other_runs, others);
  return log_choices(runs, hits) + log_choices(other_runs, others) -
         log_choices(runs + other_runs, hits + others);
}

/// The motifs of one shape, counted either in single signals or over all of them.
struct Family {
  std::vector<size_t> by_runs;  ///< How many of them occur in each number of runs.
  /// Of the one that speaks best for innocence. Where programs differ in much besides their label,
  /// this shows what to expect of chance better than any count does.
  double benign_log_chance = 0;
};

struct Suspect {
  uint64_t motif;
  size_t family;
  std::optional<uint32_t> signal;  ///< Without one, it counts in all of `widths` but `usual_in`.
  std::vector<uint32_t> usual_in;
  uint32_t widths = 0;
  std::vector<uint32_t> malicious_runs;
  size_t benign_runs;
};

class Screen {
 public:
  Screen(const Folds& folds, const Survey& survey)
      : runs_(read_runs(folds, survey, widths_)),
        families_(2 * motif_shapes(), {std::vector<size_t>(runs_.size() + 1)}),
        is_covered_(runs_.size()) {
    std::array<double, 2> changes{1, 1};
    for (const Run& run : runs_) {
      ++sizes_[run.malicious];
      changes[run.malicious] += static_cast<double>(run.changes);
    }
    uncovered_ = sizes_[1];
    // Longer runs hold more of everything.
    benign_worth_ = std::min(sizes_[0], sizes_[1] * changes[0] / changes[1]);
    if (std::min(sizes_[0], sizes_[1]) < kFewestRuns) return;
    for (size_t shape = 0; shape < motif_shapes(); ++shape) count(shape);
  }

  /// Takes the most telling motifs, and then the same among the runs that lack those.
  std::vector<const Suspect*> choose() {
    std::vector<const Suspect*> chosen;
    for (size_t round = 0; round < kMostRounds; ++round) {
      const std::vector<const Suspect*> ranked = telling();
      if (ranked.empty()) break;
      for (const Suspect* suspect : equals_of_first(ranked)) {
        chosen.push_back(suspect);
        uncovered_ -= static_cast<double>(new_runs(*suspect));
        for (const uint32_t run : suspect->malicious_runs) is_covered_[run] = true;
      }
    }
    return chosen;
  }

  bool applies(const Suspect& suspect, uint32_t signal) const {
    if (suspect.signal) return suspect.signal == signal;
    return (suspect.widths & width_bit(signal)) != 0 &&
           !std::ranges::binary_search(suspect.usual_in, signal);
  }

 private:
  /// Wide signals are all alike. A flag does much by accident that a register does not.
  uint32_t width_bit(uint32_t signal) const { return 1U << std::min(widths_[signal], 16U); }

  /// One event holds many motifs. The plainer of them would also turn up in unseen benign runs.
  std::vector<const Suspect*> equals_of_first(std::vector<const Suspect*> ranked) const {
    const Suspect& first = *ranked[0];
    const double enough = 0.9 * static_cast<double>(new_runs(first));
    std::erase_if(ranked, [&](const Suspect* suspect) {
      const auto shared = std::ranges::count_if(suspect->malicious_runs, [&](uint32_t run) {
        return !is_covered_[run] && std::ranges::binary_search(first.malicious_runs, run);
      });
      return suspect->benign_runs > first.benign_runs || static_cast<double>(shared) < enough;
    });
    const auto detail = [](const Suspect* suspect) { return motif_detail(suspect->motif); };
    const double least = kLeastShareOfDetail * detail(std::ranges::max(ranked, {}, detail));
    std::erase_if(ranked, [&](const Suspect* suspect) { return detail(suspect) < least; });
    ranked.resize(std::min(ranked.size(), kMostMotifsOfRound));
    return ranked;
  }

  std::vector<uint64_t> sightings_of(size_t shape) const {
    std::vector<uint64_t> sightings;
    std::vector<uint64_t> motifs;
    std::array<uint64_t, 1024> lately{};  // Most are repeats, and need not be sorted.
    for (uint64_t run = 0; run < runs_.size(); ++run) {
      for (uint64_t signal = 0; signal < runs_[run].signals.size(); ++signal) {
        motifs.clear();
        list_motifs(shape, runs_[run].signals[signal], motifs);
        for (const uint64_t motif : motifs) {
          const uint64_t sighting = (motif << kSignalBits | signal) << kRunBits | run;
          if (std::exchange(lately[motif % lately.size()], sighting) != sighting)
            sightings.push_back(sighting);
        }
      }
    }
    hwy::Sorter()(sightings.data(), sightings.size(), hwy::SortAscending());
    sightings.erase(std::ranges::unique(sightings).begin(), sightings.end());
    return sightings;
  }

  void count(size_t shape) {
    std::vector<uint32_t> in_one;
    std::vector<uint32_t> in_any;
    each_group(sightings_of(shape), hash_in, [&](std::span<const uint64_t> of_motif) {
      if (of_motif.size() < kFewestRuns) return;
      const uint64_t motif = uint64_t{shape} << kMotifHashBits | hash_in(of_motif[0]);
      // What is everyday in the program counter may still be telling in a register.
      std::vector<uint32_t> usual_in;
      uint32_t widths = 0;
      in_any.clear();
      each_group(of_motif, signal_in, [&](std::span<const uint64_t> of_signal) {
        in_one.clear();
        std::ranges::transform(of_signal, std::back_inserter(in_one), run_in);
        consider({motif, 2 * shape, signal_in(of_signal[0])}, in_one);
        if (static_cast<double>(benign_among(in_one)) >= std::max(3.0, sizes_[0] / 20)) {
          usual_in.push_back(signal_in(of_signal[0]));
        } else {
          in_any.insert(in_any.end(), in_one.begin(), in_one.end());
          widths |= width_bit(signal_in(of_signal[0]));
        }
      });
      std::ranges::sort(in_any);
      in_any.erase(std::ranges::unique(in_any).begin(), in_any.end());
      consider({motif, 2 * shape + 1, std::nullopt, std::move(usual_in), widths}, in_any);
    });
  }

  size_t benign_among(std::span<const uint32_t> runs) const {
    return std::ranges::count_if(runs, [&](uint32_t run) { return !runs_[run].malicious; });
  }

  void consider(Suspect suspect, std::span<const uint32_t> runs) {
    if (runs.size() < kFewestRuns) return;
    Family& family = families_[suspect.family];
    ++family.by_runs[runs.size()];
    suspect.benign_runs = benign_among(runs);
    const auto benign = static_cast<double>(suspect.benign_runs);
    const double malicious = static_cast<double>(runs.size()) - benign;
    if (malicious / sizes_[1] <= kMostImpurity * benign / sizes_[0]) {
      family.benign_log_chance =
          std::min(family.benign_log_chance, log_chance(benign, sizes_[0], malicious, sizes_[1]));
    }
    if (benign / sizes_[0] > kMostImpurity * malicious / sizes_[1]) return;
    std::ranges::copy_if(runs, std::back_inserter(suspect.malicious_runs),
                         [&](uint32_t run) { return runs_[run].malicious; });
    // What one fold alone holds, validation would take for knowledge of unseen runs.
    const size_t fold = runs_[suspect.malicious_runs[0]].fold;
    if (std::ranges::any_of(suspect.malicious_runs,
                            [&](uint32_t run) { return runs_[run].fold != fold; })) {
      suspects_.push_back(std::move(suspect));
    }
  }

  size_t new_runs(const Suspect& suspect) const {
    return std::ranges::count_if(suspect.malicious_runs,
                                 [&](uint32_t run) { return !is_covered_[run]; });
  }

  /// The log of how many motifs of its family chance would make as telling of the runs that are
  /// left. Only those in about as many runs are rivals (after Tarone).
  double log_expected(const Suspect& suspect) const {
    const size_t hits = new_runs(suspect);
    if (hits < kFewestRuns) return HUGE_VAL;
    const Family& family = families_[suspect.family];
    const double chance = log_chance(static_cast<double>(hits), uncovered_,
                                     static_cast<double>(suspect.benign_runs), benign_worth_);
    if (chance >= family.benign_log_chance) return HUGE_VAL;
    const size_t most = std::min(runs_.size(), 2 * suspect.malicious_runs.size());
    const auto rivals = std::span(family.by_runs).subspan(hits, most + 1 - hits);
    return chance + std::log(std::accumulate(rivals.begin(), rivals.end(), 1.0));
  }

  /// Best first, but those that no benign run holds before all others.
  std::vector<const Suspect*> telling() const {
    std::vector<std::tuple<bool, double, const Suspect*>> passed;
    for (const Suspect& suspect : suspects_) {
      const double expected = log_expected(suspect);
      if (expected < std::log(kMostByChance))
        passed.emplace_back(suspect.benign_runs > 0, expected, &suspect);
    }
    std::ranges::sort(passed);
    std::vector<const Suspect*> ranked;
    ranked.reserve(passed.size());
    for (const auto& entry : passed) ranked.push_back(std::get<2>(entry));
    return ranked;
  }

  std::vector<uint32_t> widths_;
  std::vector<Run> runs_;
  std::array<double, 2> sizes_{};  ///< Of the classes.
  double benign_worth_ = 0;        ///< The benign runs, counted in runs as long as the malicious.
  std::vector<Family> families_;
  std::vector<Suspect> suspects_;
  std::vector<bool> is_covered_;  ///< For each run, whether a chosen motif is in it.
  double uncovered_ = 0;          ///< How many malicious runs are not.
};

}  // namespace

void screen_motifs(const Folds& folds, Survey& survey) {
  Screen screen(folds, survey);
  const std::vector<const Suspect*> chosen = screen.choose();
  for (uint32_t signal = 0; signal < survey.channels.size() && signal < 1 << kSignalBits;
       ++signal) {
    std::vector<uint64_t>& motifs = survey.channels[signal].motifs;
    for (const Suspect* suspect : chosen) {
      if (screen.applies(*suspect, signal)) motifs.push_back(suspect->motif);
    }
    std::ranges::sort(motifs);
    motifs.erase(std::ranges::unique(motifs).begin(), motifs.end());
  }
}

}  // namespace telltale
