#pragma once

#include "export/onnx/network.h"
#include "models/model.h"

// What `Extractor` and `Needs` do, as ONNX nodes. All works on a batch of windows of one length.
namespace telltale::exporting::onnx {

struct Windows {
  Tensor values;      ///< By window, step and input.
  Tensor step_s;      ///< By window and step. Only rates need it.
  Tensor duration_s;  ///< Of each window's run.
};

bool uses(const Graph& graph, Op op);

/// Floats, by window and feature; for a model of sequences, by window, step and feature. They are
/// worked out in doubles, and added up in `Extractor`'s order, so that a tree's tests agree.
Tensor features_of(const FeaturePlan& plan, const Windows& windows);

/// For each window, whether it has what the model needs.
Tensor sees(const Model& model, const Tensor& values);

}  // namespace telltale::exporting::onnx
