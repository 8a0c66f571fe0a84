#include "learn/train.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/output_file.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "models/model_file.h"
#include "report/model.h"

namespace telltale {

int run_train(const Arguments& arguments) {
  constexpr double kLittleBetterThanChance = 0.64;  // The log loss of a coin is 0.69.
  for (const std::string& path : arguments.files) {
    std::error_code absent;
    if (std::filesystem::equivalent(path, arguments.output, absent)) {
      throw Error(path + ": the model would replace its own training data", "give -o another name");
    }
  }
  OutputFile::check(arguments.output);
  const auto [model, trials] = train(read_dataset(arguments), arguments.training);
  OutputFile file(arguments.output);
  file.write(encode_model(model));
  file.commit();

  print_result(arguments.json ? model_json(model, trials) : model_text(model, trials));
  if (std::ranges::find(trials, true, &Trial::chosen)->fitness.log_loss > kLittleBetterThanChance) {
    print_warning("on held-out data this model is little better than chance: do not rely on it");
  }
  return kExitFine;
}

}  // namespace telltale
