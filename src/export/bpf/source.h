#pragma once

#include <cstdint>
#include <string>

#include "export/job.h"

namespace telltale::exporting::bpf {

struct Source {
  std::string text;
  uint64_t fingerprint = 0;  ///< Of the rest of the text. The object holds it too.
};

/// C for the kernel, which needs no header of the kernel's or libbpf's. Throws if the model has no
/// form in integers, or is too slow for an interrupt.
Source source_of(const Job& job);
inline Source source_of(const Model& model) { return source_of(Job(model)); }

}  // namespace telltale::exporting::bpf
