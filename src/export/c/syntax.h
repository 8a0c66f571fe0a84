#pragma once

#include <span>
#include <string>
#include <vector>

#include "integer/program.h"

// What portable C and the kernel's dialect spell alike. They differ in where values live, and in
// whether code may branch.
namespace telltale::exporting {

/// Indented, and ended.
std::string c_line(size_t depth, const std::string& text);

/// Whether it takes more than `int32_t`.
bool is_wide(const integer::Range& range);

/// It works out a term, unless it has a write to make.
struct CStatement {
  integer::TermId term = 0;
  const integer::Write* write = nullptr;
};

/// A write goes out as soon as no read is left that it would spoil, so that few terms are live.
/// Constants get no statement.
std::vector<CStatement> c_statements(const integer::Program& program, const integer::Block& block);

/// Of any term but a constant or a read, given the text of its operands.
std::string c_formula(const integer::Term& term, const std::string& a, const std::string& b,
                      const std::string& c);

std::string c_table(const std::string& type, const std::string& declarator,
                    std::span<const int64_t> contents);

/// The smallest that holds the range.
std::string c_type(const integer::Range& range);

/// As C spells it, whatever its size.
std::string c_number(int64_t value);

}  // namespace telltale::exporting
