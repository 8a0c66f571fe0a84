#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace telltale {

/// The one kind of failure that the library throws: what failed and where, and what to try.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

/// "PATH: ACTION: " and the text of `errno`.
Error system_failure(std::string_view path, std::string_view action);

}  // namespace telltale
