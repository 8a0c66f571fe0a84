#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace telltale {

using Json = nlohmann::ordered_json;

/// One line of ASCII, so that no name can steer a terminal. Bytes that are not UTF-8 are replaced.
std::string json_line(const Json& value);

// Keys that do not apply are left out: these skip missing numbers and empty text.
void put(Json& object, std::string_view key, double value);
void put(Json& object, std::string_view key, const std::string& value);

}  // namespace telltale
