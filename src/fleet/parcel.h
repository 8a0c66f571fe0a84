#pragma once

#include <cstddef>
#include <string>

#include "base/error.h"

namespace telltale::fleet {

/// What a recording may unpack to. A worker holds it in memory, several times over.
inline constexpr size_t kLargestRecording = size_t{64} << 20;

/// One message to or from a stream.
struct Parcel {
  std::string subject;
  std::string id;    ///< The server stores an id once.
  std::string name;  ///< Of the file that the body was, if any.
  std::string body;
};

/// A failure to deliver that no later attempt could mend.
class Undeliverable : public Error {
  using Error::Error;
};

}  // namespace telltale::fleet
