#include "fleet/names.h"

#include <fmt/core.h>
#include <uuid.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"

namespace telltale::fleet {
namespace {

constexpr size_t kLongestHost = 253;
constexpr size_t kLongestToken = 64;
constexpr uuid_t kIdSpace = {0x6b, 0x1f, 0x53, 0xc2, 0x9e, 0x07, 0x4d, 0x1a,
                             0x8c, 0x35, 0x74, 0x65, 0x6c, 0x6c, 0x74, 0x61};

bool is_plain(unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; }

}  // namespace

std::string host_token(std::string_view host) {
  std::string token(host.empty() ? "unknown" : host.substr(0, kLongestHost));
  for (size_t i = 0; i < token.size(); ++i) {
    const bool parts_words =
        token[i] == '.' && i > 0 && i + 1 < token.size() && token[i - 1] != '.';
    if (!is_plain(token[i]) && !parts_words) token[i] = '_';
  }
  return token;
}

void check_token(std::string_view name, std::string_view what) {
  if (!name.empty() && name.size() <= kLongestToken && std::ranges::all_of(name, is_plain)) return;
  throw Error(fmt::format("'{}' cannot name a {}", name, what),
              fmt::format("use up to {} letters, digits, - and _", kLongestToken));
}

std::string id_of(std::string_view content) {
  uuid_t id;
  uuid_generate_sha1(id, kIdSpace, content.data(), content.size());
  char text[UUID_STR_LEN];
  uuid_unparse_lower(id, text);
  return text;
}

}  // namespace telltale::fleet
