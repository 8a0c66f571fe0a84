#pragma once

#include <span>
#include <string>
#include <vector>

#include "integer/program.h"

namespace telltale::exporting {

/// The parts of a C function that runs a program once. Its ports, and all that it remembers, are
/// members of `*state`.
struct CBody {
  std::string tables;
  std::string members;
  std::string statements;
};

CBody c_body(const integer::Program& program);

// What the kernel's dialect of C has in common with that.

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
