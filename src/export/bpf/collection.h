#pragma once

#include <string_view>

namespace telltale::exporting::bpf {

/// The C that is the same for every model: it counts a target's events, step by step, and calls
/// `judge()` on each.
std::string_view collection_source();

}  // namespace telltale::exporting::bpf
