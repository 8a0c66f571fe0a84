#include <fmt/core.h>

#include "cli/flags/flags.h"
#include "export/targets.h"

namespace telltale {

void export_flags(CLI::App& command, Arguments& to) {
  exporting::Options& options = to.exporting;
  add_model_flag(command, to, "The model to export")->required();
  command.add_option("--to", to.target, "What to write" + choices(exporting::targets()))
      ->required()
      ->type_name("TARGET");
  add_output_flag(command, to, "DIR", "The folder to write into");
  command.add_option("DATA", to.files, "Recordings to test with, beside the made-up edge cases")
      ->type_name("");
  command.add_flag("--verify", to.verify, "Build and run it, and compare it with the reference");
  command.add_option("--name", options.name, "Of its files and identifiers (default detector)")
      ->type_name("NAME");
  command.add_option("--vectors", options.vectors, "How many inputs to test with (default 10000)")
      ->check(between(1, 10'000'000))
      ->type_name("N");

  const auto set_style = [&options](const std::string& name) {
    options.style = name == "small" ? integer::Style::kSmall : integer::Style::kParallel;
  };
  const std::vector for_verilog{
      command
          .add_option_function<std::string>("--style", set_style,
                                            "parallel (default): few cycles\nsmall: one copy of "
                                            "each piece of arithmetic, used in turn")
          ->transform(one_of("--style", {"parallel", "small"}))
          ->type_name("STYLE"),
      command
          .add_option("--front-end", options.front_end,
                      "Also count classes of committed instructions, with a sample every N")
          ->check(between(1, 1'000'000'000))
          ->type_name("N"),
      command.add_flag("--cost", to.cost, "Measure area, latency and switching, with Yosys")};
  for (CLI::Option* flag : for_verilog) flag->group("Verilog");
  add_reading_flags(command, to);
}

}  // namespace telltale
