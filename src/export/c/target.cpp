#include "export/c/target.h"

#include "export/c/source.h"
#include "export/tools.h"
#include "export/vectors.h"

namespace telltale::exporting {
namespace {

constexpr std::string_view kTest = R"(/* Compares the detector with Telltale's reference:
     cc @{name}.c @{name}_test.c -o test && ./test
   A line of the vectors holds: last, the values, verdict, log-odds and alarm, in hexadecimal. */
#include <inttypes.h>
#include <stdio.h>

#include "@{name}.h"

static int read_numbers(FILE *file, int64_t *numbers, int count) {
  uint64_t number;
  while (count > 0 && fscanf(file, "%" SCNx64, &number) == 1) {
    *numbers++ = (int64_t)number;
    --count;
  }
  return count == 0;
}

int main(void) {
  static @{name}_state state;
  @{name}_result result;
  int64_t line[1 + @{NAME}_INPUTS + 3];
  const int64_t *expected = line + 1 + @{NAME}_INPUTS;
  long count = 0;
  FILE *file = fopen("@{name}_vectors.txt", "r");
  while (file != NULL && read_numbers(file, line, 1 + @{NAME}_INPUTS + 3)) {
    @{name}_step(&state, line + 1, (int)line[0], &result);
    ++count;
    if (result.verdict != expected[0] || result.log_odds != expected[1] ||
        result.alarm != expected[2]) {
      printf("FAIL at vector %ld\n", count);
      return 1;
    }
  }
  printf("%s %ld vectors\n", count > 0 ? "PASS" : "FAIL", count);
  return count == 0;
}
)";

}  // namespace

Bundle write_c(const Job& job) {
  Bundle bundle{c_source(job)};
  bundle.files.push_back({job.file("_test.c"), fill(kTest, c_blanks(job))});
  add_vectors(job, bundle);
  return bundle;
}

std::string verify_c(const Job& job, const Bundle& bundle) {
  const Workshop workshop(bundle.files);
  workshop.run({"cc", "gcc"},
               {"-std=c99", "-O1", job.file(".c"), job.file("_test.c"), "-o", "test"});
  require_pass(workshop.run({"./test"}, {}), bundle.vectors);
  return "Compiled with cc, it equals the reference bit for bit";
}

}  // namespace telltale::exporting
