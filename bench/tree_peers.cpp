#include <LightGBM/c_api.h>
#include <fmt/core.h>
#include <onnxruntime/core/session/onnxruntime_cxx_api.h>
#include <xgboost/c_api.h>

#include <memory>

#include "base/error.h"
#include "scorer.h"

namespace telltale::bench {
namespace {

using Handle = std::shared_ptr<void>;

void check_xgboost(int status) {
  if (status != 0) throw Error(XGBGetLastError());
}

void check_lightgbm(int status) {
  if (status != 0) throw Error(LGBM_GetLastError());
}

/// Predicts in place, which spares the making of a DMatrix.
Scorer xgboost(const std::string& path, const Matrix& rows, size_t batch) {
  BoosterHandle created = nullptr;
  check_xgboost(XGBoosterCreate(nullptr, 0, &created));
  const Handle booster(created, XGBoosterFree);
  check_xgboost(XGBoosterLoadModel(created, path.c_str()));
  check_xgboost(XGBoosterSetParam(created, "nthread", "1"));
  check_xgboost(XGProxyDMatrixCreate(&created));
  const Handle proxy(created, XGDMatrixFree);

  std::vector<std::string> arrays;
  for (size_t first = 0; first < rows.rows(); first += batch) {
    arrays.push_back(
        fmt::format(R"({{"data":[{},true],"shape":[{},{}],"typestr":"<f4","version":3}})",
                    reinterpret_cast<uintptr_t>(rows.row(first).data()), batch, rows.columns()));
  }
  return {"XGBoost", [=](std::span<float> margins) {
            constexpr const char* kMargins =
                R"({"type":1,"training":false,"iteration_begin":0,"iteration_end":0,)"
                R"("strict_shape":false,"missing":NaN,"cache_id":0})";
            for (size_t i = 0; i < arrays.size(); ++i) {
              const bst_ulong* shape = nullptr;
              bst_ulong dimensions = 0;
              const float* result = nullptr;
              check_xgboost(XGBoosterPredictFromDense(booster.get(), arrays[i].c_str(), kMargins,
                                                      proxy.get(), &shape, &dimensions, &result));
              std::copy_n(result, batch, &margins[i * batch]);
            }
          }};
}

Scorer lightgbm(const std::string& path, const Matrix& rows, size_t batch) {
  constexpr const char* kSettings = "num_threads=1 verbosity=-1";
  const auto columns = static_cast<int32_t>(rows.columns());
  void* created = nullptr;
  int iterations = 0;
  check_lightgbm(LGBM_BoosterCreateFromModelfile(path.c_str(), &iterations, &created));
  const Handle booster(created, LGBM_BoosterFree);
  if (batch > 1) {
    return {"LightGBM", [=, &rows](std::span<float> margins) {
              std::vector<double> results(rows.rows());
              int64_t count = 0;
              check_lightgbm(LGBM_BoosterPredictForMat(
                  booster.get(), rows.row(0).data(), C_API_DTYPE_FLOAT32, rows.rows(), columns, 1,
                  C_API_PREDICT_RAW_SCORE, 0, -1, kSettings, &count, results.data()));
              std::ranges::copy(results, margins.begin());
            }};
  }
  check_lightgbm(LGBM_BoosterPredictForMatSingleRowFastInit(booster.get(), C_API_PREDICT_RAW_SCORE,
                                                            0, -1, C_API_DTYPE_FLOAT32, columns,
                                                            kSettings, &created));
  const Handle fast(created, LGBM_FastConfigFree);
  return row_by_row("LightGBM", [booster, fast, &rows](size_t row) {
    int64_t count = 0;
    double margin = 0;
    check_lightgbm(
        LGBM_BoosterPredictForMatSingleRowFast(fast.get(), rows.row(row).data(), &count, &margin));
    return margin;
  });
}

/// A session whose input and output tensors are made once, and reused.
class OnnxRuntime {
 public:
  OnnxRuntime(const std::string& path, size_t columns, size_t batch)
      : session_(environment_, path.c_str(), one_thread()),
        input_(tensor(batch, columns)),
        output_(tensor(batch, 1)) {}

  void score(std::span<const float> rows, std::span<float> margins) {
    constexpr const char* kInput = "rows";
    constexpr const char* kOutput = "margins";
    std::ranges::copy(rows, input_.GetTensorMutableData<float>());
    session_.Run(options_, &kInput, &input_, 1, &kOutput, &output_, 1);
    std::copy_n(output_.GetTensorData<float>(), margins.size(), margins.begin());
  }

 private:
  static Ort::SessionOptions one_thread() {
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1);
    return options;
  }
  static Ort::Value tensor(int64_t rows, int64_t columns) {
    const std::array shape{rows, columns};
    return Ort::Value::CreateTensor<float>(Ort::AllocatorWithDefaultOptions(), shape.data(), 2);
  }

  Ort::Env environment_;
  Ort::Session session_;
  Ort::RunOptions options_;
  Ort::Value input_;
  Ort::Value output_;
};

}  // namespace

Scorer onnx_runtime(const std::string& path, const Matrix& rows, size_t batch) {
  const auto runtime = std::make_shared<OnnxRuntime>(path, rows.columns(), batch);
  return {"ONNX Runtime", [=, &rows](std::span<float> margins) {
            for (size_t first = 0; first < rows.rows(); first += batch) {
              runtime->score({rows.row(first).data(), batch * rows.columns()},
                             margins.subspan(first, batch));
            }
          }};
}

std::vector<Scorer> tree_peers(const std::string& stem, const Matrix& rows, size_t batch) {
  return {xgboost(stem + ".json", rows, batch), lightgbm(stem + ".txt", rows, batch),
          onnx_runtime(stem + ".onnx", rows, batch)};
}

}  // namespace telltale::bench
