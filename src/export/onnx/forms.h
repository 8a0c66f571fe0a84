#pragma once

#include "export/onnx/network.h"
#include "models/form.h"

namespace telltale::exporting::onnx {

/// A double for each window of `features_of`.
Tensor margin_of(const Form& form, const Tensor& features);

}  // namespace telltale::exporting::onnx
