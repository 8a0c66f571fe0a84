#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "export/bundle.h"
#include "integer/builder.h"
#include "models/model.h"

namespace telltale::exporting {

struct Options {
  std::string name = "detector";  ///< Starts every file's name, and every public identifier.
  size_t vectors = 10'000;        ///< Inputs to test with.
  // For Verilog.
  integer::Style style = integer::Style::kParallel;
  size_t front_end = 0;  ///< Instructions in a sample, where a commit stream is to be counted.
};

class Job {
 public:
  explicit Job(const Model& of, Options chosen = {}) : model(of), options(std::move(chosen)) {}

  std::string file(const std::string& ending) const { return options.name + ending; }
  /// The model in integers, lowered when it is first asked for. Throws if it has no such form.
  const integer::Program& program(integer::Style style = integer::Style::kSmall) const;

  const Model& model;
  Options options;
  std::vector<Frame> real;  ///< Runs to test with, on the model's grid. There may be none.

 private:
  mutable std::map<integer::Style, integer::Program> programs_;
};

/// Throws unless the name is an identifier. Of the runs it takes the first, as many as the vectors
/// need.
Job make_job(const Model& model, Options options, const std::vector<Recording>& runs);

}  // namespace telltale::exporting
