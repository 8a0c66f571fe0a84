#pragma once

#include <stdexcept>
#include <string>
#include <utility>

/// Marks what the shared library exports.
#define TELLTALE_API __attribute__((visibility("default")))

namespace telltale {

/// The one kind of failure that the library throws: what failed and where, and what to try.
class TELLTALE_API Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

}  // namespace telltale
