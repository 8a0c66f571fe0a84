#pragma once

#include <cstddef>
#include <exception>
#include <string_view>

// Results go to standard output; progress, warnings and errors go to standard error.
namespace telltale {

void print_result(std::string_view text);
/// Throws if the results could not all be written, as on a full disk.
void flush_results();

void print_note(std::string_view text);
void print_warning(std::string_view text, std::string_view hint = {});
void print_error(const std::exception& failure);

/// A `Progress`. Quick jobs show nothing; a terminal gets a bar, and a log an occasional line.
void show_progress(std::string_view job, size_t done, size_t total);

}  // namespace telltale
