#pragma once

#include <telltale/telltale.h>

#include "explain/finding.h"

// Between the public types, in `api`, and the library's own of the same names.
namespace telltale {

struct api::Model::Impl {
  telltale::Model model;
};

/// `origin_s` is added to the times.
api::Place to_public(const Place& place, double origin_s);
api::Finding to_public(const Finding& finding, double origin_s = 0);
api::Verdict to_public(Verdict verdict);

}  // namespace telltale
