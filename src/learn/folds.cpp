#include "learn/folds.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

namespace telltale {
namespace {

/// What keeps runs together, from coarse to fine.
enum class Level { kColumn, kProgram, kRun, kTime };
constexpr std::array<std::string_view, 4> kLevelNames{"", "program", "run", "time"};

constexpr size_t kBlocksPerRun = 10;
constexpr size_t kFewestBlockRows = 4;

struct Member {
  LabelledRun run;
  Level level;
  std::string value;  ///< Of the column or program.
  size_t id;          ///< Of the run, or block of time.

  /// A run without a value is a group of its own.
  auto group() const { return std::tuple(level, std::string_view(value), value.empty() ? id : 0); }
};

bool has_class(const LabelledRun& run, bool malicious) {
  return malicious ? run.has_malicious() : run.has_benign();
}

bool any_has_tag(const Dataset& dataset, std::string_view name) {
  return std::ranges::any_of(dataset.runs,
                             [&](const auto& run) { return !run.recording.tag(name).empty(); });
}

class Grouper {
 public:
  explicit Grouper(std::string column) : column_(std::move(column)) {}

  void add(const LabelledRun& run, Level level) {
    const size_t rows = run.recording.row_count();
    if (level == Level::kRun) return members.push_back({run, level, "", next_id_++});
    if (level == Level::kTime) {
      return add_blocks(run, std::clamp<size_t>(rows / kFewestBlockRows, 1, kBlocksPerRun));
    }
    // One long run may hold several programs or groups, one after another.
    const std::string_view tag = level == Level::kColumn ? column_ : kProgramTag;
    std::string_view value = run.recording.tag(tag);
    size_t begin = 0;
    for (size_t row = 1; run.changes() && row < rows; ++row) {
      const std::string_view next = run.recording.tag_at(tag, row);
      if (next.empty() || next == value) continue;
      members.push_back({run.slice(std::exchange(begin, row), row), level, std::string(value), 0});
      value = next;
    }
    members.push_back({run.slice(begin, rows), level, std::string(value), next_id_++});
  }

  void add_blocks(const LabelledRun& run, size_t blocks) {
    const size_t rows = run.recording.row_count();
    for (size_t i = 0; i < blocks; ++i) {
      members.push_back(
          {run.slice(rows * i / blocks, rows * (i + 1) / blocks), Level::kTime, "", next_id_++});
    }
  }

  size_t groups_of(bool malicious) const {
    std::set<decltype(members[0].group())> groups;
    for (const Member& member : members) {
      if (has_class(member.run, malicious)) groups.insert(member.group());
    }
    return groups.size();
  }

  void refine(bool malicious, Level level) {
    for (Member& member : std::exchange(members, {})) {
      if (member.level < level && has_class(member.run, malicious)) {
        add(member.run, level);
      } else {
        members.push_back(std::move(member));
      }
    }
  }

  std::vector<Member> members;

 private:
  std::string column_;
  size_t next_id_ = 0;
};

Level first_level(const Dataset& dataset, const std::string& by) {
  if (by.empty()) return any_has_tag(dataset, kProgramTag) ? Level::kProgram : Level::kRun;
  if (equal_ignoring_case(by, "run")) return Level::kRun;
  if (any_has_tag(dataset, by)) {
    return equal_ignoring_case(by, kProgramTag) ? Level::kProgram : Level::kColumn;
  }
  if (equal_ignoring_case(by, "sample")) return Level::kTime;
  std::set<std::string> valid{"run", "sample"};
  for (std::string& name : dataset.runs[0].recording.tag_names()) valid.insert(std::move(name));
  valid.erase(std::string(kLabelTag));
  throw Error(fmt::format("cannot split by '{}': the data has no such column", by),
              fmt::format("use one of: {}", fmt::join(valid, ", ")));
}

/// Makes a class's groups finer until one can be held out, and returns the level reached.
Level spread_class(Grouper& grouper, bool malicious, Level level, bool has_programs,
                   const FoldOptions& options) {
  if (grouper.groups_of(malicious) == 0) return level;
  while (grouper.groups_of(malicious) < (level == Level::kProgram ? options.fewest_programs : 2)) {
    if (level == Level::kTime) {
      throw Error(
          fmt::format("too little {} data to hold any out", malicious ? "malicious" : "benign"),
          "give several runs of each class, or longer ones");
    }
    level = static_cast<Level>(static_cast<int>(level) + 1);
    if (level == Level::kProgram && !has_programs) level = Level::kRun;
    grouper.refine(malicious, level);
  }
  return level;
}

struct Group {
  std::vector<size_t> members;
  std::array<double, 2> size{};  ///< How many of its runs have each class.
  Level level = Level::kRun;
};

/// Coarse and large groups go first, each to the fold that has the least of its classes.
void deal(std::vector<Group> groups, uint64_t seed, Folds& folds) {
  Random(seed).shuffle(groups);
  std::ranges::stable_sort(groups, {}, [](const Group& group) {
    return std::pair(group.level, -std::ssize(group.members));
  });
  std::vector<std::array<double, 2>> loads(folds.count);
  for (const Group& group : groups) {
    const auto load = std::ranges::min_element(loads, {}, [&](const auto& has) {
      return std::pair(has[0] * group.size[0] + has[1] * group.size[1], has[0] + has[1]);
    });
    for (const size_t i : {0, 1}) (*load)[i] += group.size[i];
    for (const size_t member : group.members) folds.fold_of[member] = load - loads.begin();
  }
}

std::vector<Group> collect_groups(const std::vector<Member>& members) {
  std::vector<Group> groups;  // In order of appearance, so that names cannot move the folds.
  std::map<decltype(members[0].group()), size_t> index;
  for (size_t i = 0; i < members.size(); ++i) {
    const auto [entry, is_new] = index.try_emplace(members[i].group(), groups.size());
    if (is_new) groups.push_back({.level = members[i].level});
    Group& group = groups[entry->second];
    group.members.push_back(i);
    for (const bool malicious : {false, true})
      group.size[malicious] += has_class(members[i].run, malicious);
  }
  return groups;
}

void name_groups(const std::vector<Member>& members, Level level, Folds& folds) {
  constexpr size_t kMostNamed = 3;
  std::vector<std::set<std::string_view>> names(folds.count);
  for (size_t i = 0; i < members.size(); ++i) {
    if (members[i].level == level) names[folds.fold_of[i]].insert(members[i].value);
  }
  for (const auto& some : names) {
    folds.groups.push_back(some.size() > kMostNamed ? ""
                                                    : fmt::format("{}", fmt::join(some, ", ")));
  }
}

void require_spread(const Folds& folds) {
  for (const bool malicious : {false, true}) {
    std::set<size_t> holding;
    for (size_t i = 0; i < folds.fold_of.size(); ++i) {
      if (has_class(folds.dataset.runs[i], malicious)) holding.insert(folds.fold_of[i]);
    }
    if (holding.size() != 1) continue;
    throw Error(fmt::format("split by {}, all {} data falls into one fold", folds.by,
                            malicious ? "malicious" : "benign"),
                "try another --seed, or more --folds");
  }
}

}  // namespace

Dataset Folds::without(size_t fold) const {
  Dataset rest{.behaviours = dataset.behaviours};
  for (size_t i = 0; i < dataset.runs.size(); ++i) {
    if (fold_of[i] != fold) rest.runs.push_back(dataset.runs[i]);
  }
  return rest;
}

Folds make_folds(const Dataset& dataset, const FoldOptions& options) {
  const Level asked = first_level(dataset, options.by);
  Grouper grouper(options.by);
  for (const LabelledRun& run : dataset.runs) {
    if (asked == Level::kTime) {
      grouper.add_blocks(run, std::max<size_t>(1, run.recording.row_count()));
    } else {
      grouper.add(run, asked);
    }
  }
  const bool has_programs = any_has_tag(dataset, kProgramTag);
  const std::array reached{spread_class(grouper, false, asked, has_programs, options),
                           spread_class(grouper, true, asked, has_programs, options)};

  Folds folds{.dataset = {.behaviours = dataset.behaviours}};
  const Level level = std::ranges::min(grouper.members, {}, &Member::level).level;
  const auto name_of = [&](Level of) {
    if (of == Level::kColumn) return options.by;
    return std::string(asked == Level::kTime ? "sample" : kLevelNames[static_cast<int>(of)]);
  };
  // A named column may have an exception; but "program" must mean that no program was shared.
  folds.by = name_of(level == Level::kColumn ? level : std::ranges::max(reached));
  folds.cuts_runs = grouper.members.size() > dataset.runs.size();
  for (const bool malicious : {false, true}) {
    if (reached[malicious] == asked) continue;
    folds.notes.push_back(fmt::format(
        "The {} class has only one {}, so it is spread over the folds by {}.",
        malicious ? "malicious" : "benign", name_of(asked), name_of(reached[malicious])));
  }

  std::vector<Group> groups = collect_groups(grouper.members);
  const size_t coarse = std::ranges::count(groups, level, &Group::level);
  folds.count = std::clamp<size_t>(coarse, 2, options.folds);
  folds.fold_of.resize(grouper.members.size());
  deal(std::move(groups), options.seed, folds);
  name_groups(grouper.members, level, folds);
  for (Member& member : grouper.members) folds.dataset.runs.push_back(std::move(member.run));
  require_spread(folds);
  return folds;
}

Folds training_folds(const Dataset& dataset, uint64_t seed) {
  // Holding out one of a handful of programs measures luck, and would choose by it.
  return make_folds(dataset, {.folds = 4, .fewest_programs = 5, .seed = seed});
}

}  // namespace telltale
