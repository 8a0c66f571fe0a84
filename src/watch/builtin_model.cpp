#include "watch/builtin_model.h"

#include "models/model_file.h"

asm(".pushsection .rodata\n"
    "telltale_builtin_begin: .incbin \"" TELLTALE_BUILTIN_MODEL
    "\"\n"
    "telltale_builtin_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char telltale_builtin_begin[],
    telltale_builtin_end[];

namespace telltale {

std::string_view builtin_model_bytes() { return {telltale_builtin_begin, telltale_builtin_end}; }

Model builtin_model() { return decode_model(builtin_model_bytes(), "the built-in model"); }

}  // namespace telltale
