#pragma once

#include <telltale/error.h>

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Telltale's public interface; docs/library.md is its manual. Failures throw `telltale::Error`.
namespace telltale {
namespace api {

/// The value of what was not measured, which is never zero. Any NaN will do; test with std::isnan.
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

enum class Verdict { kBenign, kMalicious, kUnknown };

/// "benign", "malicious" or "unknown".
TELLTALE_API std::string_view to_string(Verdict verdict);

struct Reason {
  std::string feature;
  double value = kMissing;
  double typical = kMissing;  ///< In benign training data.
  double contribution = 0;    ///< To the log-odds of malice.
};

/// A span of a run and, where a recording knows it, the code that ran most in it.
struct Place {
  double start_s = kMissing;
  double end_s = kMissing;
  /// In place of times, if the run has none; and a trace's cycles. From 0, without `end_row`.
  size_t begin_row = 0;
  size_t end_row = 0;
  std::string program;
  int pid = -1;
  std::string symbol;
  std::string file;
  int line = 0;
};

/// What Telltale says of a run: the line that `telltale scan --json` prints.
struct Finding {
  std::string run;  ///< Of a file; empty for a stream.
  Verdict verdict = Verdict::kUnknown;
  double score = kMissing;  ///< From 0 to 1, and malicious from one half. Missing if unknown.
  std::string behaviour;    ///< If malicious, and the model has a name for it.
  std::string activity;     ///< If benign, and most of the run was such work as encryption.
  std::string why_unknown;
  std::string hint;             ///< What to do about an unknown verdict.
  std::vector<Reason> reasons;  ///< The strongest for the verdict first.
  std::vector<Place> where;     ///< If malicious; the strongest first.
};

/// The score of one window. An alarm takes a run of high ones, so this is no finding.
struct Window {
  Place place;
  Verdict verdict = Verdict::kUnknown;
  double score = kMissing;
};

/// A trained model. It never changes, copies share it, and any number of threads may use it.
class TELLTALE_API Model {
 public:
  /// Of a file that `telltale train` wrote.
  static Model load(const std::string& path);
  /// Of the contents of such a file, which are not needed afterwards.
  static Model from_bytes(std::string_view bytes);
#ifndef TELLTALE_SCORING_ONLY
  /// The command's own model. It judges timer samples, as `telltale record` keeps them.
  static Model builtin();
#endif

  /// The channels that it reads, in order of name.
  std::vector<std::string> channels() const;
  /// The time between the rows that it learned from; missing if it takes rows as they come.
  /// Finer rows are merged, and rows over 1.5 times as long give no verdict.
  double step_s() const;
  /// Whether a stream raises alarms as it goes, in constant memory. If not, the model judges whole
  /// runs, and a stream keeps its rows.
  bool judges_windows() const;

  struct Impl;
  const Impl& impl() const { return *impl_; }

 private:
  explicit Model(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

struct StreamOptions {
  double start_s = 0;  ///< When the first row begins, on the clock of `Stream::add`.
  size_t reasons = 5;  ///< The most that a finding gives.
  /// Told of each window, from within `add` and `finish`.
  std::function<void(const Window&)> on_window = nullptr;
};

/// Judges one run, row by row, as `telltale scan` judges a table of those rows. One thread at a
/// time may use it.
class TELLTALE_API Stream {
 public:
  /// `channels` name the values of each row, in any spelling that a table may use. Those that the
  /// model does not read are passed over. Throws if it needs one that is not among them.
  Stream(Model model, const std::vector<std::string>& channels, StreamOptions options = {});
  Stream(Stream&&) noexcept;
  Stream& operator=(Stream&&) noexcept;
  ~Stream();

  /// Adds what each channel counted or read from the end of the last row until `end_s`. Returns a
  /// finding when an alarm is raised, once for each incident. A row that is refused changes
  /// nothing.
  std::optional<Finding> add(double end_s, std::span<const double> values);
  std::optional<Finding> add(double end_s, std::initializer_list<double> values) {
    return add(end_s, std::span(values.begin(), values.size()));
  }
  /// For a run without times.
  std::optional<Finding> add(std::span<const double> values) { return add(kMissing, values); }
  std::optional<Finding> add(std::initializer_list<double> values) { return add(kMissing, values); }

  /// The verdict on the run, were it to end now. Ask now and then: a stream that has gone blind
  /// raises no alarm, and says so here.
  Finding finding() const;
  /// Ends the run: scores its last window, and returns the verdict.
  Finding finish();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

#ifndef TELLTALE_SCORING_ONLY
struct ScanOptions {
  std::string format = {};  ///< As `--format` names it; by default chosen by content.
  size_t reasons = 5;
};

/// A finding for each run of a file, manifest or folder, as `telltale scan` gives them.
TELLTALE_API std::vector<Finding> scan_file(const Model& model, const std::string& path,
                                            const ScanOptions& options = {});
#endif

}  // namespace api

// Inside the library, the same short names belong to its own, larger types.
#ifndef TELLTALE_BUILDING_API
using namespace api;
#endif

}  // namespace telltale
