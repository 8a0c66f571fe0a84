#pragma once

#include <memory>
#include <string>

#include "base/error.h"

namespace telltale {

/// A finding in the format of its output.
struct Message {
  std::string text;
  std::string id;
  std::string host;
  bool is_urgent = true;
};

/// What may wait for one sink.
inline constexpr size_t kMostQueuedBytes = size_t{8} << 20;

/// The reader of a pipe that cannot be opened again has gone.
class ReaderGone : public Error {
  using Error::Error;
};

class Sink {
 public:
  virtual ~Sink() = default;
  /// May block for ever. After an `Error` it is called again with the same message, unless the
  /// error is a `fleet::Undeliverable` or a `ReaderGone`.
  virtual void write(const Message& message) = 0;
  /// Nothing more is waiting.
  virtual void rest() {}
};

std::unique_ptr<Sink> descriptor_sink(int descriptor, std::string name);
/// Appends, and follows the name when a log is rotated. The file may be a named pipe.
std::unique_ptr<Sink> file_sink(std::string path);
/// Passes on to `sink` what is not among the last lines of that file already.
std::unique_ptr<Sink> resumed_sink(std::string path, std::unique_ptr<Sink> sink);
std::unique_ptr<Sink> local_socket_sink(const std::string& path);
std::unique_ptr<Sink> network_sink(std::string name, std::string host, std::string port, int type);

}  // namespace telltale
