#include <fmt/core.h>

#include <utility>

#include "cli/attempts.h"
#include "cli/console.h"
#include "cli/monitor/commands.h"
#include "models/model_file.h"
#include "report/json.h"
#include "report/model.h"
#include "report/reading.h"
#include "report/text_table.h"

namespace telltale {
namespace {

void inspect_file(const std::string& path, const Arguments& arguments) {
  if (inspect_signal(path, arguments)) return;
  if (is_model_file(path)) {
    const Model model = load_model(path);
    return print_result(arguments.json ? model_json(model) : model_text(model));
  }
  const Reading reading = read_recordings(path, arguments.reading);
  print_result(arguments.json ? json_line(reading_json(reading)) : reading_text(reading));
}

}  // namespace

int run_inspect(const Arguments& arguments) {
  Attempts attempt;
  const char* gap = "";
  for (const std::string& path : arguments.files) {
    if (!arguments.json && arguments.files.size() > 1)
      print_result(fmt::format("{}==> {} <==\n", std::exchange(gap, "\n"), printable(path)));
    attempt([&] { inspect_file(path, arguments); });
  }
  return attempt.exit_code();
}

}  // namespace telltale
