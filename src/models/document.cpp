#include "models/document.h"

namespace telltale::document {
namespace {

/// A string may come in pieces, and so may each piece. The library follows those to any depth
/// without telling its parser, and never writes them.
void refuse_strings_in_pieces(std::string_view cbor) {
  constexpr unsigned kBytes = 2;
  constexpr unsigned kText = 3;
  constexpr unsigned kLengthFollows = 24;
  constexpr unsigned kInPieces = 31;
  for (size_t at = 0; at < cbor.size();) {
    const auto head = static_cast<uint8_t>(cbor[at++]);
    const bool is_string = head >> 5 == kBytes || head >> 5 == kText;
    uint64_t length = head & 31;
    if (is_string && length == kInPieces) throw Error("a string comes in pieces");
    if (length >= kLengthFollows && length < kLengthFollows + 4) {
      const std::string_view digits = cbor.substr(at, 1 << (length - kLengthFollows));
      length = 0;
      for (const char digit : digits) length = length << 8 | static_cast<uint8_t>(digit);
      at += digits.size();
    }
    if (is_string) at += std::min<uint64_t>(length, cbor.size());
  }
}

}  // namespace

Value parse(std::string_view cbor) {
  refuse_strings_in_pieces(cbor);
  return parse_bounded(cbor, Value::input_format_t::cbor);
}

}  // namespace telltale::document
