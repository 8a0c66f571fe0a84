#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

// An ONNX graph in the making, and its file. It knows nothing of detectors.
namespace telltale::exporting::onnx {

/// As `TensorProto.DataType` numbers them.
enum Type : int64_t { kFloat = 1, kInt64 = 7, kBool = 9, kDouble = 11 };

using Ints = std::vector<int64_t>;
using Attribute =
    std::variant<int64_t, std::string, Ints, std::vector<float>, std::vector<std::string>>;
using Attributes = std::map<std::string, Attribute>;

class Network;

/// The result of a node, or a constant. A plain number stands for a double.
struct Tensor {
  Tensor(double value = 0) : number(value) {}
  Tensor(Network& owner, std::string text) : network(&owner), name(std::move(text)) {}

  Network* network = nullptr;
  std::string name;
  double number = 0;
};

class Network {
 public:
  /// A length, or the name of one that varies.
  using Dimension = std::variant<int64_t, std::string>;

  /// Inputs and outputs are of doubles.
  Tensor input(const std::string& name, const std::vector<Dimension>& shape);
  void output(const std::string& name, const Tensor& value, const std::vector<Dimension>& shape);

  /// Without a shape, a vector.
  template <typename Number>
  Tensor constant(const std::vector<Number>& values, Ints shape = {}) {
    if (shape.empty()) shape = {std::ssize(values)};
    return constant(type_of<Number>(), shape, values.data(), values.size() * sizeof(Number));
  }
  template <typename Number>
  Tensor scalar(Number value) {
    return constant(type_of<Number>(), {}, &value, sizeof value);
  }

  /// The same node is made once. An operator of the domain ai.onnx.ml is named with it.
  Tensor node(const std::string& op, const std::vector<Tensor>& inputs,
              const Attributes& attributes = {});

  /// A `ModelProto`.
  std::string file(const std::string& description,
                   const std::map<std::string, std::string>& metadata) const;

 private:
  template <typename Number>
  static constexpr Type type_of() {
    if constexpr (std::is_floating_point_v<Number>) return sizeof(Number) == 4 ? kFloat : kDouble;
    return sizeof(Number) == 1 ? kBool : kInt64;
  }
  Tensor constant(Type type, const Ints& shape, const void* bytes, size_t size);

  std::string graph_;                         ///< The fields of a `GraphProto`.
  std::map<std::string, std::string> names_;  ///< By the fields of a node or constant.
  bool uses_ml_ = false;
};

/// In the network of whichever input has one.
Tensor call(const std::string& op, const std::vector<Tensor>& inputs,
            const Attributes& attributes = {});

inline Tensor operator+(const Tensor& a, const Tensor& b) { return call("Add", {a, b}); }
inline Tensor operator-(const Tensor& a, const Tensor& b) { return call("Sub", {a, b}); }
inline Tensor operator*(const Tensor& a, const Tensor& b) { return call("Mul", {a, b}); }
inline Tensor operator/(const Tensor& a, const Tensor& b) { return call("Div", {a, b}); }
inline Tensor operator<(const Tensor& a, const Tensor& b) { return call("Less", {a, b}); }
inline Tensor operator>(const Tensor& a, const Tensor& b) { return b < a; }
inline Tensor operator&(const Tensor& a, const Tensor& b) { return call("And", {a, b}); }
inline Tensor operator|(const Tensor& a, const Tensor& b) { return call("Or", {a, b}); }
inline Tensor operator!(const Tensor& a) { return call("Not", {a}); }
inline Tensor equal(const Tensor& a, const Tensor& b) { return call("Equal", {a, b}); }
/// Not NaN. IsNaN takes no doubles in older runtimes.
inline Tensor is_number(const Tensor& a) { return equal(a, a); }
inline Tensor where(const Tensor& bit, const Tensor& if_set, const Tensor& otherwise) {
  return call("Where", {bit, if_set, otherwise});
}
inline Tensor cast(const Tensor& a, Type type) { return call("Cast", {a}, {{"to", type}}); }
inline Tensor gather(const Tensor& a, const Tensor& indexes, int64_t axis) {
  return call("Gather", {a, indexes}, {{"axis", axis}});
}
/// A length of 0 stays as it was, and one of -1 takes the rest.
inline Tensor reshape(const Tensor& a, const Ints& shape) {
  return call("Reshape", {a, a.network->constant(shape)});
}
/// The axis goes.
inline Tensor sum(const Tensor& a, int64_t axis) {
  return call("ReduceSum", {a, a.network->constant(Ints{axis})}, {{"keepdims", 0}});
}
/// A scalar integer.
inline Tensor length(const Tensor& a, int64_t axis) {
  return gather(call("Shape", {a}), a.network->scalar(axis), 0);
}
/// Of such integers.
Tensor shape_of(const std::vector<Tensor>& lengths);
/// NaN stays NaN, which Clip, Min and Max do not promise.
Tensor clamp(const Tensor& a, double low, double high);

}  // namespace telltale::exporting::onnx
