#include <fmt/core.h>

#include <array>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "models/model_file.h"
#include "report/finding.h"

namespace telltale {
namespace {

constexpr size_t kUsualReasons = 5;

class Scan {
 public:
  Scan(const Model& model, const Arguments& arguments)
      : model_(model), arguments_(arguments), judge_(model) {}

  /// A file that cannot be read does not keep the others from their verdicts.
  void scan_file(const std::string& path) {
    try {
      const Reading reading = read_input(path, arguments_);
      const bool alone = arguments_.files.size() == 1 && reading.runs.size() == 1;
      for (const Recording& recording : reading.runs) scan_run(recording, alone);
    } catch (const Error& error) {
      print_error(error);
      failed_ = true;
    }
  }

  int finish() const {
    const size_t all =
        count(Verdict::kMalicious) + count(Verdict::kBenign) + count(Verdict::kUnknown);
    if (!arguments_.json && all > 1) {
      print_result(fmt::format("\n{} runs: {} malicious, {} benign, {} unknown\n", all,
                               count(Verdict::kMalicious), count(Verdict::kBenign),
                               count(Verdict::kUnknown)));
    }
    if (failed_) return kExitError;
    if (count(Verdict::kMalicious) > 0) return kExitMalicious;
    return count(Verdict::kUnknown) > 0 ? kExitUnknown : kExitFine;
  }

 private:
  size_t count(Verdict verdict) const { return counts_[static_cast<size_t>(verdict)]; }

  void scan_run(const Recording& recording, bool alone) {
    const Judgement judgement = judge_(recording);
    ++counts_[static_cast<size_t>(judgement.verdict)];
    if (arguments_.windows) {
      if (judgement.verdict == Verdict::kUnknown) {
        print_warning(fmt::format("{}: {}", recording.run(), judgement.blindness.reason));
      }
      return print_result(
          (arguments_.json ? windows_json : windows_text)(recording.run(), judgement));
    }
    const Finding finding =
        explain(model_, recording, judgement, arguments_.reasons.value_or(kUsualReasons));
    const bool detailed = alone || arguments_.reasons || finding.verdict == Verdict::kMalicious;
    print_result(arguments_.json ? finding_json(finding) : finding_text(finding, detailed));
  }

  const Model& model_;
  const Arguments& arguments_;
  Judge judge_;
  std::array<size_t, 3> counts_{};
  bool failed_ = false;
};

}  // namespace

int run_scan(const Arguments& arguments) {
  const Model model = load_model(arguments.model);
  Scan scan(model, arguments);
  for (const std::string& path : arguments.files) scan.scan_file(path);
  return scan.finish();
}

}  // namespace telltale
