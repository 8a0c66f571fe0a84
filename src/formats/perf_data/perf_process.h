#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "formats/input/input.h"

namespace telltale::formats {

/// A run of the installed perf, as the source of what it writes. If perf fails, the last `read`
/// throws an `Error` with perf's own words.
class PerfProcess : public ByteSource {
 public:
  /// Which stream carries the result: `perf stat` uses standard error.
  enum class Result { kOnOutput, kOnError };

  /// `name` is the file that messages are about; `data` becomes perf's standard input.
  PerfProcess(std::string name, std::vector<std::string> arguments, const Descriptor& data,
              Result result);
  PerfProcess(const PerfProcess&) = delete;
  PerfProcess& operator=(const PerfProcess&) = delete;
  ~PerfProcess() override;

  size_t read(std::span<char> buffer) override;

 private:
  int wait();
  std::string complaint() const;

  std::string name_;
  Descriptor result_;
  Descriptor messages_;
  pid_t pid_ = -1;
};

/// A file with no name, which vanishes with its descriptor.
Descriptor anonymous_file();

}  // namespace telltale::formats
