#include "export/onnx/network.h"

#include <algorithm>
#include <array>
#include <bit>
#include <protozero/pbf_writer.hpp>

namespace telltale::exporting::onnx {
namespace {

using protozero::pbf_writer;

static_assert(std::endian::native == std::endian::little, "raw tensors are little-endian");

constexpr int64_t kFormatVersion = 7;
constexpr int64_t kOperatorSet = 13;
constexpr std::string_view kMlDomain = "ai.onnx.ml";

// The numbers of the fields of onnx.proto's messages.
// clang-format off
namespace model { enum { kIrVersion = 1, kProducer, kDoc = 6, kGraph, kOpset, kMetadata = 14 }; }
namespace graph { enum { kNode = 1, kName, kInitializer = 5, kInput = 11, kOutput }; }
namespace step { enum { kInput = 1, kOutput, kOp = 4, kAttribute, kDomain = 7 }; }
namespace attribute { enum { kName = 1, kInt = 3, kText, kFloats = 7, kInts, kTexts, kType = 20 }; }
namespace tensor { enum { kDims = 1, kType, kName = 8, kRaw }; }
/// In the order of `Attribute`.
constexpr std::array kAttributeTypes{2, 3, 7, 6, 8};
// clang-format on
/// The other messages have a first field and a second.
enum { kFirst = 1, kSecond };

void write_attribute(pbf_writer out, const std::string& name, const Attribute& value) {
  out.add_string(attribute::kName, name);
  out.add_int32(attribute::kType, kAttributeTypes[value.index()]);
  if (const auto* one = std::get_if<int64_t>(&value)) out.add_int64(attribute::kInt, *one);
  if (const auto* one = std::get_if<std::string>(&value)) out.add_string(attribute::kText, *one);
  if (const auto* all = std::get_if<Ints>(&value))
    out.add_packed_int64(attribute::kInts, all->begin(), all->end());
  if (const auto* all = std::get_if<std::vector<float>>(&value))
    out.add_packed_float(attribute::kFloats, all->begin(), all->end());
  if (const auto* all = std::get_if<std::vector<std::string>>(&value)) {
    for (const std::string& text : *all) out.add_string(attribute::kTexts, text);
  }
}

/// A `ValueInfoProto`.
std::string port(const std::string& name, const std::vector<Network::Dimension>& dimensions) {
  std::string bytes;
  pbf_writer info(bytes);
  info.add_string(kFirst, name);
  {
    pbf_writer type(info, kSecond);
    pbf_writer tensor(type, kFirst);
    tensor.add_int32(kFirst, kDouble);
    pbf_writer shape(tensor, kSecond);
    for (const Network::Dimension& dimension : dimensions) {
      pbf_writer out(shape, kFirst);
      const auto* length = std::get_if<int64_t>(&dimension);
      length != nullptr ? out.add_int64(kFirst, *length)
                        : out.add_string(kSecond, std::get<std::string>(dimension));
    }
  }
  return bytes;
}

}  // namespace

Tensor Network::input(const std::string& name, const std::vector<Dimension>& shape) {
  pbf_writer(graph_).add_message(graph::kInput, port(name, shape));
  return {*this, name};
}

void Network::output(const std::string& name, const Tensor& value,
                     const std::vector<Dimension>& shape) {
  std::string fields;
  pbf_writer out(fields);
  out.add_string(step::kInput, value.name);
  out.add_string(step::kOutput, name);
  out.add_string(step::kOp, "Identity");
  pbf_writer(graph_).add_message(graph::kNode, fields);
  pbf_writer(graph_).add_message(graph::kOutput, port(name, shape));
}

Tensor Network::constant(Type type, const Ints& shape, const void* bytes, size_t size) {
  std::string fields;
  pbf_writer out(fields);
  out.add_packed_int64(tensor::kDims, shape.begin(), shape.end());
  out.add_int32(tensor::kType, static_cast<int32_t>(type));
  out.add_bytes(tensor::kRaw, static_cast<const char*>(bytes), size);
  const auto [entry, is_new] = names_.try_emplace(fields, "c" + std::to_string(names_.size()));
  out.add_string(tensor::kName, entry->second);
  if (is_new) pbf_writer(graph_).add_message(graph::kInitializer, fields);
  return {*this, entry->second};
}

Tensor Network::node(const std::string& op, const std::vector<Tensor>& inputs,
                     const Attributes& attributes) {
  std::string fields;
  pbf_writer out(fields);
  for (const Tensor& input : inputs)
    out.add_string(step::kInput, input.network != nullptr ? input.name : scalar(input.number).name);
  const bool is_ml = op.starts_with(kMlDomain);
  uses_ml_ |= is_ml;
  if (is_ml) out.add_string(step::kDomain, std::string(kMlDomain));
  out.add_string(step::kOp, op.substr(is_ml ? kMlDomain.size() + 1 : 0));
  for (const auto& [name, value] : attributes)
    write_attribute({out, step::kAttribute}, name, value);
  const auto [entry, is_new] = names_.try_emplace(fields, "t" + std::to_string(names_.size()));
  out.add_string(step::kOutput, entry->second);
  // The one operator here that must name a second result.
  if (op == "TopK") out.add_string(step::kOutput, entry->second + "_places");
  if (is_new) pbf_writer(graph_).add_message(graph::kNode, fields);
  return {*this, entry->second};
}

std::string Network::file(const std::string& description,
                          const std::map<std::string, std::string>& metadata) const {
  std::string graph = graph_;
  pbf_writer(graph).add_string(graph::kName, "telltale");
  std::string bytes;
  pbf_writer out(bytes);
  out.add_int64(model::kIrVersion, kFormatVersion);
  out.add_string(model::kProducer, "telltale");
  out.add_string(model::kDoc, description);
  out.add_message(model::kGraph, graph);
  const auto import = [&](std::string_view domain, int64_t version) {
    pbf_writer opset(out, model::kOpset);
    opset.add_string(kFirst, std::string(domain));
    opset.add_int64(kSecond, version);
  };
  import("", kOperatorSet);
  if (uses_ml_) import(kMlDomain, 1);
  for (const auto& [key, value] : metadata) {
    pbf_writer entry(out, model::kMetadata);
    entry.add_string(kFirst, key);
    entry.add_string(kSecond, value);
  }
  return bytes;
}

Tensor call(const std::string& op, const std::vector<Tensor>& inputs,
            const Attributes& attributes) {
  const auto owned =
      std::ranges::find_if(inputs, [](const Tensor& a) { return a.network != nullptr; });
  return owned->network->node(op, inputs, attributes);
}

Tensor shape_of(const std::vector<Tensor>& lengths) {
  std::vector<Tensor> parts;
  parts.reserve(lengths.size());
  for (const Tensor& one : lengths) parts.push_back(reshape(one, {1}));
  return call("Concat", parts, {{"axis", 0}});
}

Tensor clamp(const Tensor& a, double low, double high) {
  return where(a < low, low, where(a > high, high, a));
}

}  // namespace telltale::exporting::onnx
