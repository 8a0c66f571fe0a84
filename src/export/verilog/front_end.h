#pragma once

#include "export/vectors.h"

// Counts classes of instructions where a processor commits them, and feeds the core, as Islam,
// Omidi and Khasawneh do.
namespace telltale::exporting {

/// NAME_front_end.v. Throws unless all of the model's inputs are plain counts.
File front_end(const Job& job);

/// A made-up stream of commits, whose values are 0 or 1, with the reference's answers.
std::vector<Vector> commit_vectors(const Job& job);

}  // namespace telltale::exporting
