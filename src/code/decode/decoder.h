#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "code/decode/instruction.h"

namespace telltale::code {

enum class Architecture : uint8_t { kX86_64, kX86_32, kAArch64 };

#ifdef __aarch64__
inline constexpr Architecture kHostArchitecture = Architecture::kAArch64;
#else
inline constexpr Architecture kHostArchitecture = Architecture::kX86_64;
#endif

using Bytes = std::span<const uint8_t>;

/// All that the analysis knows of an architecture.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// The first instruction of `bytes`, which lie at `address`; nothing if it is invalid or cut.
  virtual std::optional<Instruction> decode(Bytes bytes, uint64_t address) = 0;
  /// Where `bytes` read as a direct call to `target`. These need not be instruction boundaries.
  virtual std::vector<uint64_t> find_calls(Bytes bytes, uint64_t address,
                                           uint64_t target) const = 0;
  virtual Registers system_call_register() const = 0;
  /// Of a function in 64-bit code.
  virtual Registers first_argument_register() const = 0;
};

std::unique_ptr<Decoder> make_x86_decoder(Architecture architecture);
std::unique_ptr<Decoder> make_aarch64_decoder();

inline std::unique_ptr<Decoder> make_decoder(Architecture architecture) {
  return architecture == Architecture::kAArch64 ? make_aarch64_decoder()
                                                : make_x86_decoder(architecture);
}

}  // namespace telltale::code
