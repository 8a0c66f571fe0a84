#include <capstone.h>

#include <cstring>
#include <string>
#include <unordered_map>

#include "base/error.h"
#include "code/decode/decoder.h"
#include "code/decode/mnemonics.h"

namespace telltale::code {
namespace {

constexpr MnemonicRule kArmRules[] = {
    {Op::kFence, "dsb dmb isb"},
    {Op::kSystemCall, "svc"},
    {Op::kJump, "b br"},
    {Op::kBranch, "cbz cbnz tbz tbnz"},
    {Op::kCall, "bl blr"},
    {Op::kReturn, "ret"},
    {Op::kTrap, "brk hlt"},
    {Op::kPadding, "nop"},
    {Op::kAes, "aes*"},
    {Op::kSha, "sha1* sha256*"},
    {Op::kCarrylessMultiply, "pmul*"},
    {Op::kMove, "mov movz movi fmov ld* st* prf* uxt* sxt*"},
    {Op::kCompare, "cmp cmn tst ccmp ccmn"},
    {Op::kAdd, "add* adc* sub* sbc* neg* uadd* sadd* usub* ssub*"},
    {Op::kMultiply, "mul madd msub mneg mla mls umul* smul* umadd* smadd* uml* sml* udiv sdiv"},
    {Op::kRotate, "ror extr sri sli"},
    {Op::kShiftLeft, "lsl shl ubfiz sbfiz"},
    {Op::kShiftRight, "lsr asr ushr sshr ubfx sbfx"},
    {Op::kXor, "eor eon"},
    {Op::kAnd, "and ands"},
    {Op::kLogic, "orr orn bic bics mvn not bsl bit bif"},
    {Op::kFloat, "f* scvtf ucvtf"},
};

/// Instructions that Capstone 4 lacks, or tells apart only by an operand.
struct BitPattern {
  uint32_t mask;
  uint32_t bits;
  Op op;
  bool vector = false;
};
constexpr BitPattern kPatterns[] = {
    {0xffffffe0, 0xd50b7a20, Op::kFlush},         // dc cvac
    {0xffffffe0, 0xd50b7c20, Op::kFlush},         // dc cvap
    {0xffffffe0, 0xd50b7d20, Op::kFlush},         // dc cvadp
    {0xffffffe0, 0xd50b7e20, Op::kFlush},         // dc civac
    {0xffffff60, 0xd53be020, Op::kTimer},         // mrs cntpct_el0, cntpctss_el0
    {0xffffff60, 0xd53be040, Op::kTimer},         // mrs cntvct_el0, cntvctss_el0
    {0xffffffe0, 0xd53b9d00, Op::kTimer},         // mrs pmccntr_el0
    {0xffffffff, 0xd50330ff, Op::kFence},         // sb
    {0xfffffbff, 0xd65f0bff, Op::kReturn},        // retaa, retab
    {0xfefff800, 0xd61f0800, Op::kJump},          // braa and its kin
    {0xfefff800, 0xd63f0800, Op::kCall},          // blraa and its kin
    {0xffff0000, 0x00000000, Op::kTrap},          // udf
    {0xffe08000, 0xce000000, Op::kXor, true},     // eor3
    {0xffe08000, 0xce200000, Op::kXor, true},     // bcax
    {0xffe00000, 0xce800000, Op::kRotate, true},  // xar
    {0xfffffc00, 0xcec08400, Op::kAes, true},     // sm4e
    {0xff000000, 0xce000000, Op::kSha, true},     // sha512, rax1, sm3
    {0x1e000000, 0x04000000, Op::kOther, true},   // SVE
};

constexpr size_t kLength = 4;
constexpr Registers kX0 = 1U << 0;
constexpr Registers kX8 = 1U << 8;
constexpr Registers kFramePointer = 1U << 29;
constexpr Registers kLinkRegister = 1U << 30;
constexpr Registers kStackPointer = 1U << 31;

uint32_t word_at(Bytes bytes, size_t offset) {
  uint32_t word = 0;
  if (offset + kLength <= bytes.size()) std::memcpy(&word, &bytes[offset], kLength);
  return word;
}

int64_t sign_extended(uint64_t value, int bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

Registers register_bit(unsigned id) {
  if (id >= ARM64_REG_X0 && id <= ARM64_REG_X28) return 1U << (id - ARM64_REG_X0);
  if (id >= ARM64_REG_W0 && id <= ARM64_REG_W30) return 1U << (id - ARM64_REG_W0);
  if (id == ARM64_REG_X29) return kFramePointer;
  if (id == ARM64_REG_X30) return kLinkRegister;
  return id == ARM64_REG_SP ? kStackPointer : 0;
}

/// Reads "adrp x16; ldr x17, [x16, #n]; add x16; br x17", a linker's stub, as the one jump it is.
std::optional<Instruction> decode_import_stub(Bytes bytes, uint64_t address) {
  const uint32_t adrp = word_at(bytes, 0);
  const uint32_t ldr = word_at(bytes, kLength);
  if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211 ||
      word_at(bytes, 3 * kLength) != 0xd61f0220) {
    return std::nullopt;
  }
  const int64_t pages = sign_extended((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
  const uint64_t pointer = (address & ~uint64_t{0xfff}) + pages * 0x1000 + (ldr >> 10 & 0xfff) * 8;
  return Instruction{
      .address = address, .pointer = pointer, .length = 4 * kLength, .op = Op::kJump};
}

void add_memory(const arm64_op_mem& memory, Instruction& out) {
  const Registers base = register_bit(memory.base);
  out.addresses_with = base | register_bit(memory.index);
  const bool local = out.addresses_with == kStackPointer || out.addresses_with == kFramePointer;
  out.memory = local ? Memory::kStack : Memory::kComputed;
  out.stack_slot = memory.disp * 2 + (base == kFramePointer ? 1 : 0);
}

/// Capstone 4 often errs on which operands are written, so that follows from their order here.
void add_operands(const cs_arm64& detail, Instruction& out) {
  const bool has_result =
      !out.stores && out.op != Op::kCompare && out.op != Op::kCall && !out.is_branch_or_jump();
  for (size_t index = 0; index < detail.op_count; ++index) {
    const cs_arm64_op& operand = detail.operands[index];
    if (operand.type == ARM64_OP_REG) {
      const bool written = has_result && (index == 0 || out.loads);
      (written ? out.writes : out.reads) |= register_bit(operand.reg);
      out.vector |= (operand.reg >= ARM64_REG_V0 && operand.reg <= ARM64_REG_V31) ||
                    (operand.reg >= ARM64_REG_Q0 && operand.reg <= ARM64_REG_Q31);
    } else if (operand.type == ARM64_OP_MEM) {
      add_memory(operand.mem, out);
    } else if (operand.type == ARM64_OP_IMM && (out.is_branch_or_jump() || out.op == Op::kCall)) {
      out.target = operand.imm;
    } else if (operand.type == ARM64_OP_IMM) {
      out.has_immediate = true;
      out.immediate =
          static_cast<int32_t>(static_cast<uint64_t>(operand.imm) << (operand.shift.value & 63));
    }
  }
  if (out.loads && out.memory == Memory::kNone) out.memory = Memory::kGlobal;
}

class AArch64Decoder final : public Decoder {
 public:
  AArch64Decoder() {
    if (cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &handle_) != CS_ERR_OK) {
      throw Error("Capstone cannot decode AArch64", "install a build with that architecture");
    }
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    raw_ = cs_malloc(handle_);
  }
  ~AArch64Decoder() override {
    cs_free(raw_, 1);
    cs_close(&handle_);
  }
  AArch64Decoder(const AArch64Decoder&) = delete;
  AArch64Decoder& operator=(const AArch64Decoder&) = delete;

  std::optional<Instruction> decode(Bytes bytes, uint64_t address) override {
    if (bytes.size() < kLength || address % kLength != 0) return std::nullopt;
    if (auto stub = decode_import_stub(bytes, address)) return stub;
    Instruction out{.address = address, .length = kLength};
    const uint32_t word = word_at(bytes, 0);
    for (const BitPattern& pattern : kPatterns) {
      if ((word & pattern.mask) != pattern.bits) continue;
      out.op = pattern.op;
      out.vector = pattern.vector;
      return out;
    }

    const uint8_t* next = bytes.data();
    size_t left = kLength;
    // What Capstone does not know is most likely newer than it, and its length is certain.
    if (!cs_disasm_iter(handle_, &next, &left, &address, raw_)) return out;
    const std::string_view mnemonic = raw_->mnemonic;
    out.op = mnemonic.starts_with("b.") ? Op::kBranch : op_of(mnemonic);
    out.loads = mnemonic.starts_with("ld") || mnemonic.starts_with("prf");
    out.stores = mnemonic.starts_with("st");
    add_operands(raw_->detail->arm64, out);
    out.leaves_frame = out.loads && (out.writes & kLinkRegister) != 0;
    out.extracts_byte =
        matches_any(mnemonic, "ldrb ldurb uxtb") || (mnemonic == "ubfx" && out.immediate == 8);
    if (out.op == Op::kMove && out.reads == 0 && !out.loads) out.has_immediate = true;  // From wzr.
    return out;
  }

  std::vector<uint64_t> find_calls(Bytes bytes, uint64_t address, uint64_t target) const override {
    std::vector<uint64_t> calls;
    for (size_t at = -address % kLength; at < bytes.size(); at += kLength) {
      const uint32_t word = word_at(bytes, at);
      const bool is_bl = word >> 26 == 0b100101;
      if (is_bl && address + at + sign_extended(word, 26) * kLength == target) {
        calls.push_back(address + at);
      }
    }
    return calls;
  }

  Registers system_call_register() const override { return kX8; }
  Registers first_argument_register() const override { return kX0; }

 private:
  /// Aliases share Capstone's ids, so the mnemonic itself is the key.
  Op op_of(std::string_view mnemonic) {
    const auto [entry, is_new] = ops_.try_emplace(std::string(mnemonic));
    if (is_new) entry->second = classify(mnemonic, kArmRules);
    return entry->second;
  }

  csh handle_ = 0;
  cs_insn* raw_ = nullptr;
  std::unordered_map<std::string, Op> ops_;
};

}  // namespace

std::unique_ptr<Decoder> make_aarch64_decoder() { return std::make_unique<AArch64Decoder>(); }

}  // namespace telltale::code
