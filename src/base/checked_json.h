#pragma once

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"

// JSON and CBOR from files, which may hold anything.
namespace telltale {

inline constexpr int kMaxNesting = 64;
/// Each takes some 64 bytes of memory, however short it is in the file.
inline constexpr size_t kMaxContainers = 2'000'000;

template <typename T, typename = void>
struct CheckedSerializer : nlohmann::adl_serializer<T> {};

/// The library's own conversion wraps a number that does not fit, or is undefined for it.
template <typename T>
requires(std::is_enum_v<T> ||
         (std::is_integral_v<T> && !std::is_same_v<T, bool>)) struct CheckedSerializer<T>
    : nlohmann::adl_serializer<T> {
  using Integer = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                              std::type_identity<T>>::type;

  template <typename Json>
  static void from_json(const Json& json, T& value) {
    if (json.is_number() && !fits(json))
      throw Error(fmt::format("the number {} is out of range", json.dump()));
    nlohmann::adl_serializer<T>::from_json(json, value);
  }

  template <typename Json>
  static bool fits(const Json& json) {
    using Limits = std::numeric_limits<Integer>;
    if (const auto* whole = json.template get_ptr<const uint64_t*>())
      return std::in_range<Integer>(*whole);
    if (const auto* whole = json.template get_ptr<const int64_t*>())
      return std::in_range<Integer>(*whole);
    const auto real = json.template get<double>();
    return real >= static_cast<double>(Limits::min()) && real < std::ldexp(1.0, Limits::digits);
  }
};

/// Throws where a number does not fit the integer that it is read into.
using CheckedJson = nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t,
                                         uint64_t, double, std::allocator, CheckedSerializer>;

/// Copying a value and reading CBOR both recurse, so depth is limited to protect the stack.
template <typename Json>
class BoundedParser : public nlohmann::detail::json_sax_dom_parser<Json> {
 public:
  using Base = nlohmann::detail::json_sax_dom_parser<Json>;
  using Base::Base;

  bool start_object(size_t size) { return enter() && Base::start_object(size); }
  bool start_array(size_t size) { return enter() && Base::start_array(size); }
  bool end_object() { return leave() && Base::end_object(); }
  bool end_array() { return leave() && Base::end_array(); }

 private:
  bool enter() {
    if (++depth_ > kMaxNesting)
      throw Error(fmt::format("it is nested too deeply: the limit is {} levels", kMaxNesting));
    if (++containers_ > kMaxContainers)
      throw Error(fmt::format("it has more than {} lists and objects", kMaxContainers));
    return true;
  }
  bool leave() { return --depth_ >= 0; }

  int depth_ = 0;
  size_t containers_ = 0;
};

/// Throws an `Error` beyond the limits, and the library's exception for bad syntax.
template <typename Json = CheckedJson, typename Source>
Json parse_bounded(Source&& source,
                   typename Json::input_format_t format = Json::input_format_t::json,
                   bool ignore_comments = false) {
  Json root;
  BoundedParser<Json> parser(root);
  Json::sax_parse(std::forward<Source>(source), &parser, format, /*strict=*/true, ignore_comments);
  return root;
}

}  // namespace telltale
