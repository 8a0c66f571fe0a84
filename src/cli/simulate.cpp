#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "report/json.h"
#include "report/text_table.h"

namespace telltale {

int run_simulate(const Arguments& arguments) {
  SimulationOptions options = arguments.signal.simulation;
  options.progress = show_progress;
  const size_t count = write_simulation(arguments.output, options);
  if (arguments.json) {
    print_result(
        json_line({{"folder", arguments.output}, {"captures", count}, {"simulated", true}}));
  } else {
    print_result(
        fmt::format("Wrote {0} simulated captures. Next:\n  telltale train {1}/train.csv -o model\n"
                    "  telltale eval -m model {1}/test.csv\n",
                    count, printable(arguments.output)));
  }
  return kExitFine;
}

}  // namespace telltale
