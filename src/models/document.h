#pragma once

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/error.h"
#include "features/plan.h"
#include "models/form.h"

// The parts of a model as CBOR values. Private to this layer.
namespace telltale::document {

using Value = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "packed arrays are little-endian");

/// Long arrays are byte strings, which load far faster than lists of numbers.
template <typename T>
Value pack(const std::vector<T>& items) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(items.data());
  return Value::binary({bytes, bytes + items.size() * sizeof(T)});
}

template <typename T>
std::vector<T> unpack(const Value& value) {
  const auto& bytes = value.get_binary();
  if (bytes.size() % sizeof(T) != 0) throw Error("an array is cut short");
  std::vector<T> items(bytes.size() / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
  return items;
}

Value parse(std::string_view cbor);

Value from_form(const Form& form);
Form to_form(const Value& value, size_t feature_count);

Value from_plan(const FeaturePlan& plan);
FeaturePlan to_plan(const Value& value);

}  // namespace telltale::document
