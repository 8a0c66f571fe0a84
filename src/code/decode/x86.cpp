#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "code/decode/decoder.h"
#include "code/decode/mnemonics.h"

namespace telltale::code {
namespace {

// Matched without the "v" of the AVX forms.
constexpr MnemonicRule kX86Rules[] = {
    {Op::kFlush, "clflush clflushopt clwb"},
    {Op::kTimer, "rdtsc rdtscp rdpru rdpmc"},
    {Op::kFence, "lfence mfence sfence cpuid serialize"},
    {Op::kSystemCall, "syscall sysenter"},
    {Op::kJump, "jmp"},
    {Op::kBranch, "j* loop*"},
    {Op::kCall, "call"},
    {Op::kReturn, "ret"},
    {Op::kTrap, "int3 ud0 ud1 ud2 hlt"},
    {Op::kPadding, "nop"},
    {Op::kAes, "aes* sm4*"},
    {Op::kSha, "sha1* sha256* sha512* sm3*"},
    {Op::kCarrylessMultiply, "pclmul*"},
    {Op::kMove, "mov* lddqu"},
    {Op::kCompare, "cmp test"},
    {Op::kAdd, "add adc adcx adox sub sbb inc dec neg lea padd* psub*"},
    {Op::kMultiply, "mul imul mulx div idiv pmul* pmadd*"},
    {Op::kRotate, "rol ror rorx rcl rcr shld shrd prol* pror*"},
    {Op::kShiftLeft, "shl shlx psll*"},
    {Op::kShiftRight, "shr shrx sar sarx psrl* psra*"},
    {Op::kXor, "xor* pxor* pternlog*"},
    {Op::kAnd, "and andp* pand pandd pandq"},
    {Op::kLogic, "or orp* not andn* por* pandn*"},
    {Op::kOther, "p* shuf* unpck* blend* broadcast* gather* fxsave* fxrstor*"},
    {Op::kFloat, "*ss *sd *ps *pd cvt* f*"},
};

constexpr uint8_t kCallOpcode = 0xe8;
constexpr size_t kCallLength = 5;
constexpr int32_t kSystemCallInterrupt = 0x80;
constexpr Registers kAx = 1 << 0;
constexpr Registers kCx = 1 << 1;
constexpr Registers kSp = 1 << 4;
constexpr Registers kBp = 1 << 5;
constexpr Registers kDi = 1 << 7;

class X86Decoder final : public Decoder {
 public:
  explicit X86Decoder(bool wide) : wide_(wide) {
    ZydisDecoderInit(&decoder_, wide ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
                     wide ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    for (size_t id = 0; id < register_bits_.size(); ++id) {
      const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64,
                                                                   static_cast<ZydisRegister>(id));
      if (whole < ZYDIS_REGISTER_RAX || whole > ZYDIS_REGISTER_R15) continue;
      register_bits_[id] = Registers{1} << (whole - ZYDIS_REGISTER_RAX);
    }
  }

  std::optional<Instruction> decode(Bytes bytes, uint64_t address) override {
    ZydisDecoderContext context;
    ZydisDecodedInstruction raw;
    if (ZYAN_FAILED(
            ZydisDecoderDecodeInstruction(&decoder_, &context, bytes.data(), bytes.size(), &raw))) {
      return std::nullopt;
    }
    Instruction out{.address = address, .length = raw.length, .op = op_of(raw.mnemonic)};
    if (raw.raw.imm[0].is_relative) {
      out.target = out.end() + raw.raw.imm[0].value.u;
      return out;
    }
    if (out.op == Op::kPadding || out.op == Op::kReturn) return out;

    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
    if (ZYAN_FAILED(ZydisDecoderDecodeOperands(&decoder_, &context, &raw, operands.data(),
                                               operands_worth_decoding(raw)))) {
      return std::nullopt;
    }
    const std::span used(operands.data(), operands_worth_decoding(raw));
    for (const ZydisDecodedOperand& operand : used) add_operand(operand, out);
    recognise_idioms(raw, used, out);
    follow_stack(raw, out);
    return out;
  }

  std::vector<uint64_t> find_calls(Bytes bytes, uint64_t address, uint64_t target) const override {
    std::vector<uint64_t> calls;
    for (size_t at = 0; at + kCallLength <= bytes.size(); ++at) {
      if (bytes[at] != kCallOpcode) continue;
      int32_t distance = 0;
      std::memcpy(&distance, &bytes[at + 1], sizeof distance);
      if (address + at + kCallLength + distance == target) calls.push_back(address + at);
    }
    return calls;
  }

  Registers system_call_register() const override { return kAx; }
  Registers first_argument_register() const override { return kDi; }

 private:
  /// Hidden operands are mostly flags and the stack pointer, and cost as much as the others.
  static uint8_t operands_worth_decoding(const ZydisDecodedInstruction& raw) {
    return raw.meta.category == ZYDIS_CATEGORY_STRINGOP ? raw.operand_count
                                                        : raw.operand_count_visible;
  }

  Op op_of(ZydisMnemonic mnemonic) {
    std::optional<Op>& op = ops_[mnemonic];
    if (!op) {
      std::string_view name = ZydisMnemonicGetString(mnemonic);
      if (name.starts_with('v')) name.remove_prefix(1);
      op = classify(name, kX86Rules);
    }
    return *op;
  }

  void add_operand(const ZydisDecodedOperand& operand, Instruction& out) const {
    const bool read = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    const bool written = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
      const ZydisRegister id = operand.reg.value;
      if (read) out.reads |= register_bits_[id];
      if (written) out.writes |= register_bits_[id];
      out.vector |= id >= ZYDIS_REGISTER_MM0 && id <= ZYDIS_REGISTER_ZMM31;
    } else if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      out.has_immediate = true;
      out.immediate = static_cast<int32_t>(operand.imm.value.s);
    } else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      add_memory(operand.mem, read, written, out);
    }
  }

  void add_memory(const ZydisDecodedOperandMem& memory, bool read, bool written,
                  Instruction& out) const {
    const Registers base = register_bits_[memory.base];
    const Registers used = base | register_bits_[memory.index];
    const auto displacement = static_cast<int32_t>(memory.disp.value);
    if (memory.type == ZYDIS_MEMOP_TYPE_AGEN) {
      out.reads |= used;
      out.has_immediate = used != 0;
      out.immediate = displacement;
      return;
    }
    if (out.op == Op::kJump || out.op == Op::kCall) {
      if (memory.base == ZYDIS_REGISTER_RIP) out.pointer = out.end() + displacement;
      return;
    }
    if (out.op == Op::kFlush) return;

    out.loads |= read;
    out.stores |= written;
    out.addresses_with |= used;
    // Optimised code uses rbp like any register, but seldom reaches below what it points to.
    const bool local = memory.index == ZYDIS_REGISTER_NONE &&
                       (base == kSp || (base == kBp && (displacement < 0 || !wide_)));
    // Thread-local words, above all the stack protector's, are as private as the stack.
    const bool per_thread = memory.segment == (wide_ ? ZYDIS_REGISTER_FS : ZYDIS_REGISTER_GS);
    if (local || per_thread) {
      out.memory = Memory::kStack;
      out.stack_slot = displacement;
    } else {
      out.memory = used == 0 ? Memory::kGlobal : Memory::kComputed;
      const uint64_t origin = memory.base == ZYDIS_REGISTER_RIP ? out.end() : 0;
      out.displacement = static_cast<int32_t>(origin + displacement);
    }
  }

  void recognise_idioms(const ZydisDecodedInstruction& raw,
                        std::span<const ZydisDecodedOperand> operands, Instruction& out) const {
    if (raw.mnemonic == ZYDIS_MNEMONIC_INT && !wide_ && out.immediate == kSystemCallInterrupt) {
      out.op = Op::kSystemCall;
    }
    if (raw.mnemonic == ZYDIS_MNEMONIC_RDTSCP) out.writes = kCx;
    if (operands.size() < 2) return;
    const ZydisDecodedOperand& left = operands[operands.size() - 2];
    const ZydisDecodedOperand& right = operands.back();
    out.extracts_byte = raw.mnemonic == ZYDIS_MNEMONIC_MOVZX && right.size == 8;
    const bool with_itself = left.type == ZYDIS_OPERAND_TYPE_REGISTER &&
                             right.type == ZYDIS_OPERAND_TYPE_REGISTER &&
                             left.reg.value == right.reg.value;
    if (with_itself && (out.op == Op::kXor || raw.mnemonic == ZYDIS_MNEMONIC_SUB)) {
      out.become_move_of_zero();
    }
    // Scalar floating point merely lives in vector registers.
    const bool scalar = !out.has_immediate && right.element_count == 1 && right.size <= 64;
    if (scalar) out.vector = false;
  }

  static void follow_stack(const ZydisDecodedInstruction& raw, Instruction& out) {
    const auto word = static_cast<int16_t>(raw.operand_width / 8);
    if (raw.mnemonic == ZYDIS_MNEMONIC_POP) out.frees_stack = word;
    if (raw.mnemonic == ZYDIS_MNEMONIC_PUSH) out.frees_stack = static_cast<int16_t>(-word);
    out.leaves_frame =
        raw.mnemonic == ZYDIS_MNEMONIC_LEAVE || (out.writes == kSp && out.reads == kBp);
    if (out.op != Op::kAdd || out.writes != kSp || out.reads != kSp) return;
    const auto bytes = static_cast<int16_t>(out.immediate);
    out.frees_stack = raw.mnemonic == ZYDIS_MNEMONIC_SUB ? static_cast<int16_t>(-bytes) : bytes;
  }

  bool wide_;
  ZydisDecoder decoder_;
  std::array<Registers, ZYDIS_REGISTER_MAX_VALUE + 1> register_bits_{};
  std::array<std::optional<Op>, ZYDIS_MNEMONIC_MAX_VALUE + 1> ops_{};
};

}  // namespace

std::unique_ptr<Decoder> make_x86_decoder(Architecture architecture) {
  return std::make_unique<X86Decoder>(architecture == Architecture::kX86_64);
}

}  // namespace telltale::code
