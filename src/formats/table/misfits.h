#pragma once

#include "formats/input/input.h"
#include "recording/recording.h"

// Tables that read without fault, though their rows are not all samples.
namespace telltale::formats {

/// For a table whose times repeat. Throws if it has a row for each event.
void refuse_rows_of_events(const Columns& table, const Input& input, size_t header_line);

/// For a table of a run in each row. Throws if the last only adds up the others.
void refuse_unnamed_totals(const Columns& table, const Input& input, size_t last_line);

}  // namespace telltale::formats
