#include "explain/finding.h"
#include "harness.h"
#include "integer/lower.h"
#include "models/model_file.h"
#include "recording/trace_builder.h"
#include "report/finding.h"
#include "report/model.h"

namespace telltale::fuzz {
namespace {

Recording trace_of(const std::vector<std::string>& signals) {
  TraceBuilder builder;
  for (const std::string& name : signals) builder.add_signal(name, 32);
  for (uint64_t cycle = 0; cycle < 64; ++cycle) {
    for (size_t i = 0; i < signals.size(); ++i) builder.set(i, cycle * cycle * i % 7);
    builder.end_cycle(static_cast<double>(cycle));
  }
  return std::move(builder).finish("trace");
}

}  // namespace

void try_input(std::string_view bytes) {
  // Sealed afresh, so that a change reaches the loader and is not stopped by the checksum.
  const Model model =
      decode_model(seal({kModelFormatVersion, bytes.substr(bytes.find('\n') + 1)}), "input");
  model_text(model);
  model_json(model);
  const Recording run = (model.reads_signals() ? trace_of : rows_of)(model.events());
  finding_text(explain(model, run, Judge(model)(run), 5), /*detailed=*/true);
  encode_model(model);
  if (!model.words.inputs.empty()) integer::lower(model);
}

}  // namespace telltale::fuzz
