#include "harness.h"
#include "support/zipped.h"

void telltale::fuzz::try_input(std::string_view bytes) {
  // Zipped here, so that a change to a file reaches its parser and is not stopped by the checksum.
  read_as({"xlsx", "ila"}, bytes.starts_with("== ")
                               ? testing::zipped(files_in(bytes), /*is_stored=*/true)
                               : std::string(bytes));
}
