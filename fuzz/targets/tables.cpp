#include "formats/collections/manifest.h"
#include "harness.h"
#include "learn/dataset.h"

void telltale::fuzz::try_input(std::string_view bytes) {
  formats::Input input = formats::Input::of_text(bytes, "input");
  if (formats::is_manifest(input.peek())) {
    // Only listed, since its paths could name any file on the machine.
    formats::Notes notes;
    formats::list_manifest({input, {}, notes});
  } else {
    make_dataset(read_as({"table", "arff"}, bytes).runs, "input");
  }
}
