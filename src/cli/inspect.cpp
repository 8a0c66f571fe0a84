#include "cli/commands.h"
#include "cli/console.h"
#include "cli/monitor/commands.h"
#include "models/model_file.h"
#include "report/json.h"
#include "report/model.h"
#include "report/reading.h"

namespace telltale {

int run_inspect(const Arguments& arguments) {
  for (const std::string& path : arguments.files) {
    if (inspect_signal(path, arguments)) continue;
    if (is_model_file(path)) {
      const Model model = load_model(path);
      print_result(arguments.json ? model_json(model) : model_text(model));
    } else {
      const Reading reading = read_recordings(path, arguments.reading);
      print_result(arguments.json ? json_line(reading_json(reading)) : reading_text(reading));
    }
  }
  return kExitFine;
}

}  // namespace telltale
