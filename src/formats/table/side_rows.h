#pragma once

#include <span>
#include <string_view>

#include "formats/table/column_names.h"

// What people and spreadsheets put among a table's samples.
namespace telltale::formats {

using RowCells = std::span<const std::string_view>;

/// For a row that has all its cells: "#b,worm,2", but not "#2,worm,2" or "#N/A,worm,2".
bool is_commented_out(std::string_view first_cell);

/// One cell of prose, such as "Exported on Monday" or "(2 rows)".
bool is_remark(RowCells cells);

/// "-----+-----", or the mark that ends a file of DOS.
bool is_ruling(RowCells cells);

/// Totals, averages and the like.
bool is_summary(RowCells cells, std::span<const ColumnRole> roles);

}  // namespace telltale::formats
