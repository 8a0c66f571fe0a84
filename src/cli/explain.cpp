#include <charconv>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/outputs.h"
#include "cli/session.h"
#include "cli/subjects.h"
#include "code/symbols/elf_file.h"
#include "report/explanation.h"
#include "report/html/explanation_page.h"
#include "watch/explain_log.h"

namespace telltale {
namespace {

/// Takes FILE, or FILE@ADDRESS with the load address in hexadecimal.
std::shared_ptr<const ElfFile> open_elf(const std::string& argument) {
  const size_t at = argument.rfind("@0x");
  if (at == std::string::npos) return std::make_shared<ElfFile>(argument, 0);
  uint64_t load_address = 0;
  const char* end = argument.data() + argument.size();
  const auto parsed = std::from_chars(argument.data() + at + 3, end, load_address, 16);
  if (parsed.ptr != end || parsed.ec != std::errc()) {
    throw Error(argument + ": the load address is not a hexadecimal number",
                "for example: --elf program@0x555555554000");
  }
  return std::make_shared<ElfFile>(argument.substr(0, at), load_address);
}

SiteNamer namer_of(const std::vector<std::string>& arguments) {
  std::vector<std::shared_ptr<const ElfFile>> files(arguments.size());
  std::ranges::transform(arguments, files.begin(), open_elf);
  return [files](Site& site) {
    for (const auto& file : files) file->name(site);
  };
}

}  // namespace

int run_explain(const Arguments& arguments) {
  if (wants_monitor(arguments)) return scan_monitor_command(arguments, true);
  require_files_or_target("explain", arguments);
  for (const std::string& path : {arguments.report, arguments.folded, arguments.perfetto})
    check_output(path, arguments);
  const Model model = chosen_model(arguments);
  const ExplainOptions options{arguments.reasons.value_or(kUsualReasons), arguments.training.seed,
                               arguments.drop_outliers, namer_of(arguments.elf_files)};

  std::optional<Explanation> most_suspicious;
  const auto show = [&](Explanation explanation) {
    print_result(arguments.json ? explanation_json(explanation) : explanation_text(explanation));
    const auto suspicion = [](const Explanation& of) { return std::fmax(-1, of.finding.score); };
    if (!most_suspicious || suspicion(explanation) > suspicion(*most_suspicious))
      most_suspicious = std::move(explanation);
  };
  if (has_target(arguments))
    show(explain_log(model, log_target(model, arguments), target_name(arguments), options));
  for (const std::string& path : arguments.files) {
    const Reading reading = read_input(path, arguments);
    for (const auto& [name, run, log] : subjects_of(reading, path))
      show(log ? explain_log(model, log, name, options) : explain_fully(model, *run, options));
  }

  if (!arguments.report.empty()) write_output(arguments.report, explanation_page(*most_suspicious));
  if (!arguments.perfetto.empty())
    write_output(arguments.perfetto, perfetto_trace(*most_suspicious));
  if (!arguments.folded.empty()) {
    if (most_suspicious->stacks.empty())
      print_warning("no stacks: the recording does not say what code ran in its telling steps");
    write_output(arguments.folded, folded_stacks(*most_suspicious));
  }
  return kExitFine;
}

}  // namespace telltale
