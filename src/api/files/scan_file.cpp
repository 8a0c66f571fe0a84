#include "api/bridge.h"
#include "watch/builtin_model.h"
#include "watch/scanner.h"

// The part of the interface that a scoring-only build goes without.
namespace telltale {

api::Model api::Model::builtin() {
  static const Model decoded(std::make_shared<Impl>(Impl{builtin_model()}));
  return decoded;
}

std::vector<api::Finding> api::scan_file(const Model& model, const std::string& path,
                                         const ScanOptions& options) {
  const Reading reading = read_recordings(path, {.format = options.format});
  Scanner scanner(model.impl().model);
  std::vector<Finding> findings;
  for (const Judged& subject : subjects_of(reading))
    findings.push_back(to_public(scanner(subject, {.reasons = options.reasons})));
  return findings;
}

}  // namespace telltale
