#include <algorithm>

#include "base/statistics.h"
#include "report/html/chart.h"
#include "report/html/page.h"
#include "report/monitor/page.h"
#include "report/monitor/time_plot.h"
#include "report/text_table.h"

namespace telltale {
namespace {

/// The mean over time, and what stands out of it.
class MeanSpectrum {
 public:
  explicit MeanSpectrum(const Spectrogram& spectrogram) : spectrogram_(spectrogram) {
    const auto& columns = spectrogram.powers.columns();
    std::vector<double> powers(columns[0].means.size());
    for (const Strip::Column& column : columns) {
      for (size_t i = 0; i < powers.size(); ++i)
        powers[i] += column.means[i] / static_cast<double>(columns.size());
    }
    floor_ = std::max(median(powers), 1e-30);
    for (const double power : powers) decibels_.push_back(over_floor(power));
    find_lines();
    end_ = decibels_.size();
    if (lines_.empty() || !spectrogram.info.is_complex) return;
    const auto [lowest, highest] = std::ranges::minmax(lines_);
    const size_t margin = std::max<size_t>(24, (highest - lowest) / 4);
    first_ = lowest - std::min(lowest, margin);
    end_ = std::min(end_, highest + margin + 1);
  }

  Html picture(double duration_s, const Marks& marks) const {
    constexpr size_t kMostRows = 420;
    const auto& columns = spectrogram_.powers.columns();
    const size_t bins_in_row = (end_ - first_ - 1) / kMostRows + 1;
    Matrix shades(columns.size(), (end_ - first_ - 1) / bins_in_row + 1);
    const double range = std::clamp(std::ranges::max(decibels_), 25.0, 40.0);
    for (size_t x = 0; x < columns.size(); ++x) {
      for (size_t bin = first_; bin < end_; ++bin) {
        float& shade = shades.row((end_ - 1 - bin) / bins_in_row)[x];
        shade = std::max(shade, static_cast<float>(over_floor(columns[x].means[bin]) / range));
      }
    }
    TimePlot plot(duration_s, kMostRows);
    plot.add_image(shades, columns[0].begin_s, columns.back().end_s);
    const double top = hz_of(end_ - 0.5);
    const double bottom =
        top - static_cast<double>(shades.rows() * bins_in_row) * spectrogram_.bin_hz;
    for (const double hz : ticks_of({.least = bottom, .most = top}))
      plot.add_label((top - hz) / (top - bottom), hz_text(hz));
    for (const auto& [alert, words] : marks) plot.add_alert(alert, words);
    return plot.draw("Power by frequency and time; bright is strong");
  }

  Html chart() const {
    Series curve;
    for (size_t bin = first_; bin < end_; ++bin)
      curve.points.push_back({hz_of(bin) / 1000, decibels_[bin]});
    return draw({"The mean spectrum",
                 {"kHz", hz_of(first_) / 1000, hz_of(end_ - 1) / 1000},
                 {"dB over the floor", -5, std::ranges::max(decibels_) + 5},
                 {curve},
                 520});
  }

  Html line_table() const {
    constexpr size_t kListed = 11;
    std::vector<size_t> listed(lines_.begin(), lines_.begin() + std::min(kListed, lines_.size()));
    std::ranges::sort(listed);
    std::vector<std::vector<Html>> rows;
    double below_hz = kMissing;
    for (const size_t bin : listed) {
      const double hz = hz_of(centre_of(bin));
      rows.push_back({html("{}", hz_text(hz)),
                      html("{}", is_missing(below_hz) ? "" : "+" + hz_text(hz - below_hz)),
                      html("{:.0f} dB", decibels_[bin])});
      below_hz = hz;
    }
    return table({"frequency", ">from the one before", ">over the floor"}, rows);
  }

 private:
  double over_floor(double power) const { return 10 * std::log10(std::max(power / floor_, 1e-3)); }
  double hz_of(double bin) const { return spectrogram_.lowest_hz + bin * spectrogram_.bin_hz; }

  static std::string hz_text(double hz) {
    return std::abs(hz) < 1000 ? fmt::format("{:.0f} Hz", hz)
                               : fmt::format("{:.5g} kHz", std::round(hz / 100) / 10);
  }

  /// The top of a parabola through the bin and its neighbours.
  double centre_of(size_t bin) const {
    const double below = decibels_[bin - 1];
    const double above = decibels_[bin + 1];
    return static_cast<double>(bin) + (above - below) / (2 * (2 * decibels_[bin] - above - below));
  }

  void find_lines() {
    constexpr size_t kAround = 8;
    constexpr double kLeastRise = 4;
    for (size_t bin = 1; bin + 1 < decibels_.size(); ++bin) {
      if (decibels_[bin] <= std::max(decibels_[bin - 1], decibels_[bin + 1])) continue;
      const auto around = std::span(decibels_).subspan(bin - std::min(bin, kAround));
      const double usual =
          median({around.begin(), around.begin() + std::min(around.size(), 2 * kAround + 1)});
      if (decibels_[bin] > std::max(usual, 0.0) + kLeastRise) lines_.push_back(bin);
    }
    std::ranges::sort(lines_, std::greater(), [&](size_t bin) { return decibels_[bin]; });
  }

  const Spectrogram& spectrogram_;
  double floor_ = 0;
  std::vector<double> decibels_;
  std::vector<size_t> lines_;  ///< Strongest first.
  size_t first_ = 0;           ///< The bins that are worth showing.
  size_t end_ = 0;
};

Html level_plot(const Strip& levels, double duration_s, const Marks& marks) {
  const auto level_of = [](const Strip::Column& column) { return double{column.means[0]}; };
  const double least = level_of(std::ranges::min(levels.columns(), {}, level_of));
  const double most =
      std::max(level_of(std::ranges::max(levels.columns(), {}, level_of)), least + 1e-12);
  TimePlot plot(duration_s, 140);
  std::vector<std::pair<double, double>> points;
  for (const Strip::Column& column : levels.columns())
    points.emplace_back((column.begin_s + column.end_s) / 2,
                        (most - level_of(column)) / (most - least));
  plot.add_line(points);
  plot.add_label(0, short_number(most));
  plot.add_label(1, short_number(least));
  for (const auto& [alert, words] : marks) plot.add_alert(alert, words);
  return plot.draw("The signal's mean over time");
}

}  // namespace

Html signal_sections(const Spectrogram& spectrogram, double duration_s, const Marks& marks) {
  const MeanSpectrum spectrum(spectrogram);
  Html figures = figure("Spectrogram", spectrum.picture(duration_s, marks));
  if (!spectrogram.levels.columns().empty())
    figures += figure("Level", level_plot(spectrogram.levels, duration_s, marks));
  figures += row_of("figures", figure("Mean spectrum", spectrum.chart()) +
                                   figure("Strongest lines", spectrum.line_table()));
  return section("Signal",
                 "A loop shows as sidebands: lines at its frequency, and multiples of that, on "
                 "both sides of the clock.",
                 figures);
}

}  // namespace telltale
