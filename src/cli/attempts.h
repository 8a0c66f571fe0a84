#pragma once

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace telltale {

/// A file that cannot be read does not keep a command from its other files.
class Attempts {
 public:
  template <typename Work>
  void operator()(Work work) {
    try {
      work();
    } catch (const Error& error) {
      print_error(error);
      failed_ = true;
    }
  }

  int exit_code(int without_failure = kExitFine) const {
    return failed_ ? kExitError : without_failure;
  }

 private:
  bool failed_ = false;
};

}  // namespace telltale
