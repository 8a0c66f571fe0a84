#pragma once

#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace telltale::bench {

/// A graph from "window" to "result", whose tensors are made once.
class OnnxGraph {
 public:
  explicit OnnxGraph(const std::string& path) {
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1);
    session_ = Ort::Session(environment_, path.c_str(), options);
    window_ = tensor(session_.GetInputTypeInfo(0));
    result_ = tensor(session_.GetOutputTypeInfo(0));
  }

  const float* run(std::span<const float> window) {
    static constexpr const char* kNames[] = {"window", "result"};
    std::ranges::copy(window, window_.GetTensorMutableData<float>());
    session_.Run(run_, &kNames[0], &window_, 1, &kNames[1], &result_, 1);
    return result_.GetTensorData<float>();
  }

 private:
  static Ort::Value tensor(const Ort::TypeInfo& type) {
    const std::vector<int64_t> shape = type.GetTensorTypeAndShapeInfo().GetShape();
    return Ort::Value::CreateTensor<float>(Ort::AllocatorWithDefaultOptions(), shape.data(),
                                           shape.size());
  }

  Ort::Env environment_;
  Ort::RunOptions run_;
  Ort::Session session_{nullptr};
  Ort::Value window_{nullptr};
  Ort::Value result_{nullptr};
};

}  // namespace telltale::bench
