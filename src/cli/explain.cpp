#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "cli/attempts.h"
#include "cli/console.h"
#include "cli/idle_flags.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/outputs.h"
#include "cli/session.h"
#include "cli/verdicts.h"
#include "code/symbols/elf_file.h"
#include "report/explanation.h"
#include "report/html/explanation_page.h"
#include "watch/explain_subject.h"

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
  warn_of_idle_target_flags(arguments);
  if (wants_monitor(arguments)) {
    warn_if_given(arguments, {"--elf", "--seed", "--keep-outliers", "--reasons"},
                  "a monitor gives alerts and states, and ranks nothing");
    return scan_monitor_command(arguments, true);
  }
  require_files_or_target("explain", arguments);
  for (const std::string& path : {arguments.report, arguments.folded, arguments.perfetto})
    check_output(path, arguments);
  const Model model = chosen_model(arguments);
  const ExplainOptions options{arguments.reasons.value_or(kUsualReasons), arguments.training.seed,
                               arguments.drop_outliers, namer_of(arguments.elf_files)};

  std::optional<Explanation> most_suspicious;
  const auto show = [&](const Judged& subject) {
    Explanation explanation = explain_subject(model, subject, options);
    print_result(arguments.json ? explanation_json(explanation) : explanation_text(explanation));
    if (!most_suspicious ||
        is_more_suspicious(explanation.finding.score, most_suspicious->finding.score))
      most_suspicious = std::move(explanation);
  };
  if (has_target(arguments))
    show({.name = target_name(arguments), .log = log_target(model, arguments)});
  Attempts attempt;
  for (const std::string& path : arguments.files) {
    attempt([&] { std::ranges::for_each(subjects_of(read_input(path, arguments)), show); });
  }
  if (!most_suspicious) return attempt.exit_code();

  if (!arguments.report.empty()) write_file(arguments.report, explanation_page(*most_suspicious));
  if (!arguments.perfetto.empty()) write_file(arguments.perfetto, perfetto_trace(*most_suspicious));
  if (!arguments.folded.empty()) {
    if (most_suspicious->stacks.empty())
      print_warning("no stacks: the recording does not say what code ran in its telling steps");
    write_file(arguments.folded, folded_stacks(*most_suspicious));
  }
  return attempt.exit_code();
}

}  // namespace telltale
