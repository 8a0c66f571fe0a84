#include "harness.h"

void telltale::fuzz::try_input(std::string_view bytes) {
  const ReadOptions choices[] = {{}, {.clock = "none"}, {.signals = {"*c*", "?"}}};
  read_as({"vcd"}, bytes, choices[bytes.size() % std::size(choices)]);
}
