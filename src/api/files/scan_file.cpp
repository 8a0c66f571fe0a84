#include "api/bridge.h"
#include "formats/subjects.h"
#include "watch/builtin_model.h"
#include "watch/watcher.h"

// The part of the interface that a scoring-only build goes without.
namespace telltale {

api::Model api::Model::builtin() {
  static const Model decoded(std::make_shared<Impl>(Impl{builtin_model()}));
  return decoded;
}

std::vector<api::Finding> api::scan_file(const Model& model, const std::string& path,
                                         const ScanOptions& options) {
  const Reading reading = read_recordings(path, {.format = options.format});
  const telltale::Model& inner = model.impl().model;
  Judge judge(inner);
  const auto judge_run = [&](const Recording& run) {
    return explain(inner, run, judge(run), options.reasons);
  };
  std::vector<Finding> findings;
  for (const auto& [name, run, log] : subjects_of(reading)) {
    findings.push_back(
        to_public(!log ? judge_run(*run)
                  : pace_of(inner) == live::Pace::kSampleGroups
                      ? watch_log(inner, *log, {name, options.reasons})
                      : judge_run(live::recordings_of(log, live::Pace::kIntervals, name)[0])));
  }
  return findings;
}

}  // namespace telltale
