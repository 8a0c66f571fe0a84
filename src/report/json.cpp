#include "report/json.h"

#include <cmath>

namespace telltale {

std::string json_line(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

void put(Json& object, std::string_view key, double value) {
  if (std::isfinite(value)) object[std::string(key)] = value;
}

void put(Json& object, std::string_view key, const std::string& value) {
  if (!value.empty()) object[std::string(key)] = value;
}

}  // namespace telltale
