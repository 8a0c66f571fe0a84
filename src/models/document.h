#pragma once

#include <bit>
#include <cstring>
#include <vector>

#include "base/checked_json.h"
#include "base/error.h"
#include "features/plan.h"
#include "models/form.h"

/// Stores a struct as a map of these members. The library's macro for that knows no `CheckedJson`.
#define TELLTALE_STORED_MEMBERS(Type, ...)                                           \
  inline void to_json(CheckedJson& nlohmann_json_j, const Type& nlohmann_json_t) {   \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))         \
  }                                                                                  \
  inline void from_json(const CheckedJson& nlohmann_json_j, Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))       \
  }

// The parts of a model as CBOR values. Private to this layer.
namespace telltale::document {

using Value = CheckedJson;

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
