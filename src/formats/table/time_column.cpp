#include "formats/table/time_column.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/table/clock_time.h"
#include "formats/table/units.h"

namespace telltale::formats {
namespace {

constexpr const char* kTimeHint = "write seconds, 14:05:09.5 or 2024-03-01T14:05:09.5";

bool are_whole(std::span<const double> values, double scale, double tolerance) {
  return std::ranges::all_of(values, [&](double value) {
    return std::abs(value * scale - std::round(value * scale)) < tolerance;
  });
}

double shortest_step(std::span<const double> times) {
  double shortest = HUGE_VAL;
  for (size_t row = 1; row < times.size(); ++row) {
    if (times[row] != times[row - 1])
      shortest = std::min(shortest, std::abs(times[row] - times[row - 1]));
  }
  return shortest;
}

/// "24-03-15 14:05", which may have its year at either end.
bool starts_with_short_date(std::string_view cell) {
  return cell.size() > 8 && contains("-/.", cell.substr(2, 1)) && cell[5] == cell[2] &&
         !is_digit(cell[8]);
}

}  // namespace

bool TimeColumn::set_unit(std::string_view unit) {
  const std::optional<double> seconds = seconds_per(unit);
  if (seconds) unit_s_ = seconds;
  return seconds.has_value();
}

bool TimeColumn::add_clock_time(std::string_view cell, Column& column) {
  const std::vector<double>& times = column.numbers();
  const auto previous = times.empty() ? std::nullopt : std::optional(times.back());
  const std::optional<double> day_first = clock_time_s(cell, previous, DateOrder::kDayFirst);
  if (is_slashed_date(cell)) {
    const std::optional<double> other = clock_time_s(cell, previous, DateOrder::kMonthFirst);
    if (!day_first && !other) return false;
    if (month_first_.empty()) first_slashed_date_ = {std::string(cell), job_.input.line_number()};
    month_first_.insert(month_first_.end(), times.begin() + std::ssize(month_first_), times.end());
    month_first_.push_back(other.value_or(kMissing));
  } else if (!day_first) {
    return false;
  }
  if (!has_clock_times_ && cell.size() == std::string_view("14:05").size()) {
    job_.notes.warnings.add(
        fmt::format("times like {} were read as hours and minutes", in_quotes(cell)), job_.input);
  }
  if (!first_short_date_ && starts_with_short_date(cell))
    first_short_date_ = {std::string(cell), job_.input.line_number()};
  column.add_number(day_first.value_or(kMissing));
  return has_clock_times_ = true;
}

void TimeColumn::add(std::string_view cell, Column& column) {
  // Nanoseconds since 1970 stay below it, and sums and differences of such times stay finite.
  constexpr double kLatest = 1e20;
  if (may_be_clock_time(cell) && add_clock_time(cell, column)) return;
  column.add(cell, job_.input.line_number());
  if (!column.is_text() && std::abs(column.numbers().back()) < kLatest) return;
  throw job_.input.error(
      fmt::format("{} in column {} is not a time", in_quotes(cell), in_quotes(column.name())),
      kTimeHint);
}

/// Times count from the start of each run, so the order matters only where a run's date changes.
void TimeColumn::settle_date_order(std::vector<double>& times, std::span<const uint32_t> runs) {
  month_first_.insert(month_first_.end(), times.begin() + std::ssize(month_first_), times.end());
  const bool day_fits = std::ranges::none_of(times, is_missing);
  const bool month_fits = std::ranges::none_of(month_first_, is_missing);
  if (month_fits && !day_fits) times = std::move(month_first_);
  if (month_fits != day_fits) return;

  std::map<uint32_t, double> days_apart;
  for (size_t row = 0; row < times.size(); ++row) {
    const double days = std::round((times[row] - month_first_[row]) / kDayS);
    if (days_apart.try_emplace(runs.empty() ? 0 : runs[row], days).first->second == days) continue;
    throw job_.input.error(
        fmt::format("in dates like {}, it is unclear whether the day or the month comes first",
                    in_quotes(first_slashed_date_.text)),
        kTimeHint, first_slashed_date_.line);
  }
}

/// A run that seems to last for a year has passed one midnight, in dates whose year comes first.
void TimeColumn::refuse_years_first(std::span<const double> times,
                                    std::span<const uint32_t> runs) const {
  constexpr double kLongestRunS = 300 * kDayS;
  std::map<uint32_t, double> starts;
  for (size_t row = 0; row < times.size(); ++row) {
    const double start = starts.try_emplace(runs.empty() ? 0 : runs[row], times[row]).first->second;
    if (std::abs(times[row] - start) < kLongestRunS) continue;
    throw job_.input.error(fmt::format("in dates like {}, it is unclear which number is the year",
                                       in_quotes(first_short_date_->text)),
                           kTimeHint, first_short_date_->line);
  }
}

/// No run is thousands of years in, so such times are finer units since 1970, or else no seconds.
bool TimeColumn::settle_epoch(std::vector<double>& times, const std::string& name) {
  constexpr double kYear2000S = 946'684'800;
  constexpr double kYear2100S = 4'102'444'800;
  constexpr double kMostSeconds = 1e11;
  const auto [least, most] = std::ranges::minmax(times);
  if (most < kMostSeconds) return false;
  for (const auto& [unit, per_s] : {std::pair{"ms", 1e3}, {"us", 1e6}, {"ns", 1e9}}) {
    if (least < kYear2000S * per_s || most >= kYear2100S * per_s) continue;
    for (double& time : times) time /= per_s;
    job_.notes.warnings.add(
        fmt::format("column {} was read as {} since 1970", in_quotes(name), unit), job_.input);
    return true;
  }
  job_.notes.warnings.add(
      fmt::format("column {} was read as seconds, but its values are too large for that; give its "
                  "unit, as in \"time (ns)\"",
                  in_quotes(name)),
      job_.input);
  return true;
}

/// A spreadsheet keeps a date as days since 1900, to the millisecond, and saves that number if the
/// cell has lost its format. Seconds since midnight or since a boot can be as large.
void TimeColumn::settle_unit(std::vector<double>& times, const std::string& name) {
  constexpr double kYear2000 = 36526;
  constexpr double kYear2100 = 73051;
  constexpr double kOverAMinute = 61 / kDayS;
  constexpr size_t kFewestRows = 3;
  const auto is_a_date = [](double days) { return days >= kYear2000 && days < kYear2100; };
  if (!std::ranges::all_of(times, is_a_date)) return;
  const bool fits_days = times.size() >= kFewestRows && are_whole(times, kDayS * 1e3, 0.02) &&
                         !are_whole(times, 1e6, 0.001);
  const bool is_dense = shortest_step(times) < kOverAMinute;
  if (fits_days && is_dense) {
    for (double& time : times) time = std::round(time * kDayS * 1e3) / 1e3;
    job_.notes.warnings.add(
        fmt::format("column {} holds a spreadsheet's dates, and was read as days", in_quotes(name)),
        job_.input);
  } else if (fits_days || is_dense) {
    job_.notes.warnings.add(
        fmt::format("column {} was read as seconds; if it holds a spreadsheet's dates, save "
                    "them like 2024-03-01T14:05:09",
                    in_quotes(name)),
        job_.input);
  }
}

std::vector<double> TimeColumn::release(Column& column, std::span<const uint32_t> runs) {
  std::vector<double> times = column.release_numbers();
  if (!month_first_.empty()) settle_date_order(times, runs);
  if (first_short_date_) refuse_years_first(times, runs);
  if (has_clock_times_) return times;
  if (unit_s_) {
    for (double& time : times) time *= *unit_s_;
  } else if (!settle_epoch(times, column.name())) {
    settle_unit(times, column.name());
  }
  return times;
}

}  // namespace telltale::formats
