#include <fmt/format.h>

#include "cli/flags/flags.h"
#include "formats/capture/capture.h"

namespace telltale {

void add_reading_flags(CLI::App& command, Arguments& to) {
  const auto add = [&](const std::string& flag, auto& value, const std::string& help) {
    return command.add_option(flag, value, help)->group("Reading")->type_name("COLUMN");
  };
  add("--format", to.reading.format,
      fmt::format("Instead of choosing by content: {}; of signals: {}",
                  fmt::join(format_names(), ", "), fmt::join(capture_format_names(), ", ")))
      ->type_name("NAME");
  add("--label", to.reading.label_column, "The column of labels, if not 'label'");
  add("--run", to.reading.run_column, "The column of run names, if not 'run'");
  add("--program", to.reading.program_column, "The column of programs, if not 'program'");
  add("--time", to.reading.time_column, "The column of seconds, if not 'time'");
  add("--ignore", to.reading.text_columns, "Numeric columns that must not become features")
      ->delimiter(',')
      ->allow_extra_args(false);
  add("--signals", to.reading.signals, "The signals of a trace to read, such as pc,'cpu.r*'")
      ->type_name("PATTERNS")
      ->delimiter(',')
      ->allow_extra_args(false);
  add("--clock", to.reading.clock, "The signal of a VCD whose rising edges are the cycles, or none")
      ->type_name("SIGNAL");
  add("--sheet", to.reading.sheet, "The sheet of a workbook to read")->type_name("NAME");
  add_capture_flags(command, to);
}

void inspect_flags(CLI::App& command, Arguments& to) {
  command.add_option("FILE", to.files, "A recording, data set or model; - is standard input")
      ->required()
      ->type_name("");
  add_report_flag(command, to);
  add_graph_flags(command, to, true);
  add_reading_flags(command, to);
}

}  // namespace telltale
