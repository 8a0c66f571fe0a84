#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "learn/examples.h"
#include "models/form.h"

namespace telltale::bench {

/// One library, ready to score some rows that it already holds in the layout that it likes best.
struct Scorer {
  std::string name;
  std::function<void(std::span<float> margins)> score;
};

/// Makes a scorer of `margin_of(index of a row)`.
template <typename MarginOf>
Scorer row_by_row(std::string name, MarginOf margin_of) {
  return {std::move(name), [margin_of](std::span<float> margins) {
            for (size_t row = 0; row < margins.size(); ++row) margins[row] = margin_of(row);
          }};
}

/// XGBoost, LightGBM and ONNX Runtime, on the files that trees.py made from `stem`.trees. Each call
/// to them scores `batch` of the rows.
std::vector<Scorer> tree_peers(const std::string& stem, const Matrix& rows, size_t batch);

Scorer onnx_runtime(const std::string& path, const Matrix& rows, size_t batch);
Scorer liblinear_peer(const Linear& form, const Examples& examples);
Scorer libsvm_peer(const KernelMachine& form, const Examples& examples);

}  // namespace telltale::bench
