#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace telltale {

/// A hot loop or phase of a program.
struct State {
  std::string name;
  bool is_start = false;
  bool is_end = false;
  std::vector<size_t> next;  ///< The states that may follow.
  double shortest_s = 0;     ///< The paper's tS.
  double typical_s = 0;

  // The paper's tL, twice. Between them a score neither raises an alert nor lets one be raised.
  float possible_above = 0;
  float sure_above = 0;

  bool leads_to(size_t state) const { return std::ranges::find(next, state) != next.end(); }
};

/// The Markov model of one program.
struct StateGraph {
  std::string program;
  std::vector<State> states;
  double patience_s = 0;  ///< The paper's tM: how long the program may go unseen.
};

}  // namespace telltale
