#include "report/export.h"

#include <filesystem>

#include "base/names.h"
#include "base/output_file.h"
#include "base/random.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "export/targets.h"
#include "export/verilog/cost.h"
#include "integer/lower.h"
#include "integer/samples.h"
#include "models/judge.h"

namespace telltale {
namespace {

void check_flags(const Arguments& arguments, const exporting::Target& target) {
  const exporting::Options& options = arguments.exporting;
  if (target.name != "verilog" &&
      (arguments.cost || options.front_end > 0 || options.style != exporting::Options().style))
    throw Error("--cost, --front-end and --style are for --to verilog");
  if (arguments.cost) exporting::require_cost_tools();
}

/// Throws if the model is blind on all the runs, since they would then test nothing.
void compare_verdicts(const Model& model, const std::vector<Recording>& runs, bool in_integers,
                      ExportSummary& summary) {
  constexpr double kMostWork = 2e9;  // Of the integer program: some seconds.
  const Model lowered = in_integers ? integer::in_integers(model) : model;
  const double most_windows = in_integers ? kMostWork / integer::lower(model).work() : 1;
  Judge exact(model);
  Judge rounded(lowered);
  std::optional<Blindness> blindness;
  size_t windows = 0;
  for (const Recording& run : runs) {
    if (static_cast<double>(windows) >= most_windows) break;
    const Judgement expected = exact(run);
    if (expected.verdict == Verdict::kUnknown) {
      blindness = expected.blindness;
      continue;
    }
    windows += expected.log_odds.size();
    if (!in_integers) continue;
    const std::vector<double> found = rounded(run).log_odds;
    summary.windows += found.size();
    for (size_t i = 0; i < found.size(); ++i)
      summary.agreeing_windows += verdict_of(found[i]) == verdict_of(expected.log_odds[i]);
  }
  if (windows == 0 && blindness) throw Error(blindness->reason, blindness->hint);
}

/// No file takes its name until all are written, so a full disk leaves the older export whole.
std::vector<std::string> write_files(const exporting::Bundle& bundle, const Arguments& arguments) {
  const std::filesystem::path folder = arguments.output;
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(arguments.output + ": cannot make the folder: " + failure.message());
  std::vector<std::string> paths;
  std::vector<std::unique_ptr<OutputFile>> drafts;
  for (const exporting::File& file : bundle.files) {
    check_output(paths.emplace_back(folder / file.name), arguments);
    drafts.emplace_back(std::make_unique<OutputFile>(paths.back()))->write(file.bytes);
  }
  for (const auto& draft : drafts) draft->commit();
  return paths;
}

}  // namespace

int run_export(const Arguments& arguments) {
  const exporting::Target& target = find_named(exporting::targets(), arguments.target, "--to");
  check_flags(arguments, target);
  const Model model = chosen_model(arguments);
  std::vector<Recording> runs;
  for (const std::string& path : arguments.files)
    std::ranges::move(read_input(path, arguments).runs, std::back_inserter(runs));
  Random(0).shuffle(runs);  // Not all may be used, and files often hold one class after the other.

  ExportSummary summary{.target = std::string(target.name),
                        .precision = target.is_integer ? model.words.precision : 0};
  compare_verdicts(model, runs, target.is_integer, summary);
  const exporting::Job job = exporting::make_job(model, arguments.exporting, runs);
  const exporting::Bundle bundle = target.write(job);
  summary.files = write_files(bundle, arguments);
  summary.vectors = bundle.vectors;
  summary.real_vectors = bundle.real_vectors;
  if (arguments.verify) summary.verification = target.verify(job, bundle);
  if (arguments.cost) summary.cost = exporting::hardware_cost(job);
  print_result(arguments.json ? export_json(summary) : export_text(summary));
  return kExitFine;
}

}  // namespace telltale
