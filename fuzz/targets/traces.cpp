#include "harness.h"

void telltale::fuzz::try_input(std::string_view bytes) {
  read_as({"trace-table", "register-dump"}, bytes);
}
