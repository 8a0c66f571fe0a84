#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace telltale {

/// Told how far a long job has come. May be called from several threads at once.
using Progress = std::function<void(std::string_view job, size_t done, size_t total)>;

inline void ignore_progress(std::string_view /*job*/, size_t /*done*/, size_t /*total*/) {}

}  // namespace telltale
