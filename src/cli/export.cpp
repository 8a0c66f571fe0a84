#include "report/export.h"

#include <filesystem>

#include "base/names.h"
#include "base/output_set.h"
#include "base/random.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "export/agreement.h"
#include "export/targets.h"
#include "export/verilog/cost.h"

namespace telltale {
namespace {

void check_flags(const Arguments& arguments, const exporting::Target& target) {
  const exporting::Options& options = arguments.exporting;
  if (target.name != "verilog" &&
      (arguments.cost || options.front_end > 0 || options.style != exporting::Options().style))
    throw Error("--cost, --front-end and --style are for --to verilog");
  if (arguments.cost) exporting::require_cost_tools();
}

std::vector<std::string> write_files(const exporting::Bundle& bundle, const Arguments& arguments) {
  OutputSet files;
  std::vector<std::string> paths;
  for (const exporting::File& file : bundle.files) {
    files.add(paths.emplace_back(std::filesystem::path(arguments.output) / file.name), file.bytes);
    check_output(paths.back(), arguments);
  }
  files.commit();
  return paths;
}

}  // namespace

int run_export(const Arguments& arguments) {
  const exporting::Target& target = find_named(exporting::targets(), arguments.target, "--to");
  check_flags(arguments, target);
  const Model model = chosen_model(arguments);
  std::vector<Recording> runs = read_runs(arguments);
  Random(0).shuffle(runs);  // Not all may be used, and files often hold one class after the other.

  ExportSummary summary{.target = std::string(target.name),
                        .precision = target.is_integer ? model.words.precision : 0};
  const exporting::Job job = exporting::make_job(model, arguments.exporting, runs);
  if (target.is_integer) summary.agreement = exporting::agreement_on(job, runs);
  exporting::require_usable(model, runs);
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
