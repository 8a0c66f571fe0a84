#include "formats/perf_stat/saved_line.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/counts/printed_count.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/perf_stat/places.h"

namespace telltale::formats {
namespace {

constexpr size_t kFewestSavedCells = 5;
constexpr size_t kMostSavedCells = 32;

/// A number without sign, exponent or grouped digits.
std::optional<double> saved_decimal(std::string_view cell) {
  const std::optional<double> number = take_decimal(cell);
  return cell.empty() ? number : std::nullopt;
}

/// perf writes at most two decimals, so the mark of "1,234" sets off thousands.
std::optional<double> saved_amount(std::string_view cell) {
  constexpr double kLargest = 1e19;
  if (cell.empty() || !is_digit(cell[0])) return std::nullopt;
  const std::optional<LocalNumber> number = local_number(cell);
  if (!number || !(number->value < kLargest)) return std::nullopt;
  return number->doubtful_mark != 0 ? as_thousands(number->value) : number->value;
}

bool has_lost_digits(std::string_view cell, double value) {
  const size_t exponent = cell.find_first_of("eE");
  if (exponent == kNotFound) return false;
  return value >= std::pow(10.0, std::ranges::count_if(cell.substr(0, exponent), is_digit));
}

bool starts_with_letter(std::string_view cell) { return !cell.empty() && is_letter(cell[0]); }

}  // namespace

bool SavedLines::parse(std::string_view line, Count& count) {
  // A spreadsheet that expected another separator kept each line in one cell.
  line = without_outer_quotes(line);
  for (const char separator : {';', '\t', '|', ','}) {
    if (line.find(separator) == kNotFound) continue;
    split(line, separator);
    if (cells_.size() < kFewestSavedCells) continue;
    constexpr size_t kLatestEvent = 5;  // After a time, a place, its CPUs, a value and a unit.
    for (size_t event = 2; event <= kLatestEvent && event < cells_.size(); ++event) {
      if (parse_around(event, count)) return true;
    }
  }
  return false;
}

void SavedLines::split(std::string_view line, char separator) {
  cells_.clear();
  while (!line.empty() && cells_.size() < kMostSavedCells) {
    const bool is_quoted = take(line, '"');
    cells_.push_back(trim(take_field(line, is_quoted ? '"' : separator)));
    if (is_quoted) take_field(line, separator);
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool SavedLines::parse_around(size_t event, Count& count) {
  if (!starts_with_letter(cells_[event])) return false;
  count = {.event = cells_[event], .unit = cells_[event - 1]};
  if (!is_one_of(count.unit, {"", "msec", "ns", "Joules", "MiB"})) return false;
  std::string_view value = cells_[event - 2];
  if (!take_absence(value, count.figures)) {
    const std::optional<double> amount = saved_amount(value);
    if (!amount || has_lost_digits(value, *amount)) return false;
    count.figures.value = *amount;
  }
  size_t next = event + 1;
  // Commas part the terms of "cpu/event=0x2e,umask=0x41/", and the spreadsheet made cells of them.
  while (std::ranges::count(count.event, '/') == 1 && next < cells_.size() &&
         starts_with_letter(cells_[next])) {
    count.event = {count.event.data(), cells_[next].data() + cells_[next].size()};
    ++next;
  }
  return parse_lead(event - 2, count) && parse_tail(next, count);
}

/// `[TIME] [PLACE [CPUS]]`
bool SavedLines::parse_lead(size_t end, Count& count) {
  // More is a time whose point was taken for a mark of thousands.
  constexpr double kLongestRunS = 1e8;
  size_t at = 0;
  if (end > 0 && cells_[0] == "summary") {
    ++at;
  } else if (const std::optional<double> time_s =
                 end > 0 ? saved_decimal(cells_[0]) : std::nullopt) {
    if (*time_s >= kLongestRunS) return false;
    count.time_s = *time_s;
    has_coarse_time_ =
        cells_[0].size() - std::min(cells_[0].size(), cells_[0].find_first_of(".,")) <= 4;
    ++at;
  }
  if (at == end) return true;
  count.place = cells_[at++];
  std::string_view place = count.place;
  if (!take_cpus(place).empty() && place.empty())
    return at == end || (at + 1 == end && all_digits(cells_[at]));
  const size_t dash = count.place.rfind('-');
  return at == end && dash != kNotFound && all_digits(count.place.substr(dash + 1));
}

/// `[CGROUP] [SPREAD%] RUNNING_NS PERCENT [METRIC [UNIT]]`
bool SavedLines::parse_tail(size_t at, Count& count) const {
  const auto cell = [&] { return at < cells_.size() ? cells_[at] : std::string_view(); };
  if (cell().empty() || !is_digit(cell()[0])) {
    count.cgroup = cell();
    ++at;
  }
  if (std::string_view spread = cell(); spread.ends_with('%')) {
    count.figures.spread_percent = take_decimal(spread).value_or(kMissing);
    ++at;
  }
  const std::optional<double> running_ns = saved_amount(cell());
  ++at;
  const std::optional<double> percent = saved_decimal(cell());
  if (!running_ns || !percent || *percent > 101) return false;
  count.figures.running_ns = *running_ns;
  count.figures.running_percent = *percent;
  // More numbers mean that decimal commas were taken for separators.
  at += 2;
  return cell().empty() || !is_digit(cell()[0]);
}

}  // namespace telltale::formats
