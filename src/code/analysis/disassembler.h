#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "code/analysis/code_view.h"
#include "code/decode/decoder.h"

namespace telltale::code {

/// A decoder that counts its work, which is nearly all the work of an analysis.
class Disassembler {
 public:
  explicit Disassembler(Architecture architecture)
      : architecture_(architecture), decoder_(make_decoder(architecture)) {}

  std::optional<Instruction> at(const Excerpt& code, uint64_t address) {
    const Bytes bytes = code.from(address);
    if (bytes.empty()) return std::nullopt;
    ++decoded_;
    return decoder_->decode(bytes, address);
  }

  Architecture architecture() const { return architecture_; }
  const Decoder& decoder() const { return *decoder_; }
  /// How many instructions so far.
  uint64_t decoded() const { return decoded_; }

 private:
  Architecture architecture_;
  std::unique_ptr<Decoder> decoder_;
  uint64_t decoded_ = 0;
};

}  // namespace telltale::code
