#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/error.h"
#include "formats/live/writer.h"

namespace telltale {

/// A recording that may not be wanted, and whose failure need not end the measurement.
class Recorder {
 public:
  using OnFailure = std::function<void(const Error&)>;

  /// An empty path records nothing. Without `on_failure`, a failure throws.
  Recorder(const std::string& path, const live::Header& header, const std::string& run,
           OnFailure on_failure)
      : on_failure_(std::move(on_failure)) {
    if (!path.empty()) attempt([&] { writer_.emplace(path, header, run); });
  }

  void write(const live::Event& event) {
    if (writer_) attempt([&] { writer_->write(event); });
  }
  void flush() {
    if (writer_) attempt([&] { writer_->flush(); });
  }

 private:
  template <typename Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const Error& error) {
      if (!on_failure_) throw;
      writer_.reset();
      on_failure_(error);
    }
  }

  OnFailure on_failure_;
  std::optional<LiveWriter> writer_;
};

}  // namespace telltale
