#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/html/markup.h"

// The parts that every report is made of.
namespace telltale {

/// One file that runs no script and fetches nothing.
std::string html_page(std::string_view title, std::string_view subtitle, const Html& body);

Html section(std::string_view heading, std::string_view remark, const Html& content);
/// Figures or tiles, side by side where there is room.
Html row_of(std::string_view style, const Html& items);
Html figure(std::string_view caption, const Html& content);
/// A headline number.
Html tile(std::string_view name, std::string_view value, std::string_view remark);

/// A heading that starts with '>' aligns its column to the right.
Html table(const std::vector<std::string>& headings, const std::vector<std::vector<Html>>& rows);
/// A value on a ground that deepens with `depth`, from 0 to 1.
Html shaded(const Html& content, double depth, bool is_bad = false);

}  // namespace telltale
