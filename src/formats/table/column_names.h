#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.h"

// What a column's name says about it. Names, ids and absolute times are never evidence.
namespace telltale::formats {

struct ColumnHeading {
  std::string name;
  bool is_text = false;       ///< The format says so, whatever the cells look like.
  bool may_be_label = false;  ///< It is the label if no name says otherwise.
};

/// In lower case, with '_' between words: "process_id" for "Process ID" and "processId".
std::string snake_case(std::string_view name);

std::vector<ColumnHeading> headings_of(std::span<const std::string> names);

/// From `kLabel` on, a table has at most one column of each.
enum class ColumnRole {
  kMeasured,  ///< A channel, if it turns out to hold numbers.
  kText,
  kId,  ///< Also dates, sample rates and probes: it tells rows apart, and nothing of behaviour.
  kLabel,
  kRun,
  kProgram,
  kTime,
};

/// Throws if the options name a column that is not there, or two columns have one name.
std::vector<ColumnRole> assign_roles(const ReadJob& job, std::span<const ColumnHeading> headings);

/// The name by which a column of text is known as a tag.
std::string tag_name(std::string_view heading, ColumnRole role);

/// Whether this is a reserved name or a known event, and so a sign of a header.
bool is_familiar_name(std::string_view name);

/// A label as its class is known: blank for "NA", and "1" for "1.0".
std::string_view plain_label(std::string_view cell);

}  // namespace telltale::formats
