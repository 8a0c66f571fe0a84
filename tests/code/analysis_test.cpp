#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <string>

#include "code/analysis/analyzer.h"
#include "mixes.h"

namespace telltale::code {
namespace {

using testing::channels_set;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr Architecture kX86 = Architecture::kX86_64;
constexpr Architecture kArm = Architecture::kAArch64;
constexpr uint64_t kStart = 0x10000;
constexpr uint64_t kVdso = 0x7000000;

/// Bare bytes, in which every call through a pointer ends in the vdso.
class PlainCode final : public CodeView {
 public:
  explicit PlainCode(std::vector<uint8_t> bytes) : all_{kStart, std::move(bytes)} {}

  Excerpt read(uint64_t /*address*/, Range wanted) override {
    const Range range = wanted.within(all_.range());
    const Bytes bytes = all_.from(range.start).first(range.size());
    return {range.start, {bytes.begin(), bytes.end()}};
  }
  std::optional<Range> function_at(uint64_t /*address*/) override { return std::nullopt; }
  std::optional<uint64_t> pointer_at(uint64_t /*address*/) override { return kVdso; }
  bool in_vdso(uint64_t address) override { return address == kVdso; }
  std::optional<uint64_t> version_at(uint64_t /*address*/) override { return 1; }

 private:
  Excerpt all_;
};

/// `hex` has a `*` at the sampled address.
Analysis analyze(Architecture architecture, std::string hex, Effort effort = Effort::kThorough) {
  const size_t sampled = hex.find('*');
  hex.erase(sampled, 1);
  std::vector<uint8_t> bytes;
  for (size_t at = 0; at < hex.size(); at += 2) {
    bytes.push_back(std::stoi(hex.substr(at, 2), nullptr, 16));
  }
  PlainCode code(bytes);
  const auto analysis = Analyzer(architecture).analyze(code, kStart + sampled / 2, effort);
  EXPECT_TRUE(analysis.has_value());
  return analysis.value_or(Analysis());
}

auto reach(const Analysis& analysis) { return channels_set(analysis.mix, "code.reach."); }
auto system_call(const Analysis& analysis) { return channels_set(analysis.mix, "code.syscall."); }

TEST(Reach, FindsFlushAndReloadEvenAtAGlance) {
  const char* loop =
      "31db"     // xor ebx, ebx
      "0fae3f"   // top: clflush [rdi]
      "0faef0"   // mfence
      "0f31"     // rdtsc
      "8a0f"     // mov cl, [rdi]
      "*0f01f9"  // rdtscp
      "75f1"     // jnz top
      "c3";      // ret
  const Analysis found = analyze(kX86, loop, Effort::kGlance);
  EXPECT_THAT(reach(found), ElementsAre("flush", "timer", "fenced_timer", "flush_and_timer",
                                        "timed_load", "cache_probe"));
  EXPECT_THAT(channels_set(found.mix, "code.at."), ElementsAre("load"));
  EXPECT_EQ(found.loop, (Range{kStart + 2, kStart + 17}));
}

TEST(Reach, FindsFlushAndFlushOnArm) {
  const Analysis found = analyze(kArm,
                                 "41e03bd5"   // top: mrs x1, cntvct_el0
                                 "207e0bd5"   // dc civac, x0
                                 "*9f3f03d5"  // dsb sy
                                 "42e03bd5"   // mrs x2, cntvct_el0
                                 "630400f1"   // subs x3, x3, #1
                                 "61ffff54"   // b.ne top
                                 "c0035fd6"   // ret
  );
  EXPECT_THAT(reach(found), ElementsAre("flush", "timer", "fenced_timer", "flush_and_timer",
                                        "timed_flush", "cache_probe"));
  EXPECT_THAT(channels_set(found.mix, "code.at."), ElementsAre("flush"));
}

TEST(Reach, FindsATimedPointerChase) {
  const Analysis found = analyze(kX86,
                                 "0f31"    // probe: rdtsc
                                 "488b3f"  // walk: mov rdi, [rdi]
                                 "*ffc9"   // dec ecx
                                 "75f9"    // jnz walk
                                 "0f31"    // rdtsc
                                 "ebf3"    // jmp probe
  );
  EXPECT_THAT(reach(found), ElementsAre("timer", "timed_walk"));
  EXPECT_THAT(channels_set(found.mix, "code.loads."), ElementsAre("pointer_chase"));
  EXPECT_EQ(found.loop, (Range{kStart + 2, kStart + 9}));
}

TEST(Reach, FollowsImportStubsToTheClock) {
  const Analysis x86 = analyze(kX86,
                               "e802000000"    // top: call stub
                               "*ebf9"         // jmp top
                               "f30f1efa"      // stub: endbr64
                               "ff2500010000"  // jmp [rip + 256]
  );
  const Analysis arm = analyze(kArm,
                               "02000094"   // top: bl stub
                               "*ffffff17"  // b top
                               "100000b0"   // stub: adrp x16, #4096
                               "110640f9"   // ldr x17, [x16, #8]
                               "10220091"   // add x16, x16, #8
                               "20021fd6"   // br x17
  );
  EXPECT_THAT(reach(x86), ElementsAre("clock_call"));
  EXPECT_THAT(reach(arm), ElementsAre("clock_call"));
}

TEST(Reach, PollingATimerTimesNothing) {
  const Analysis found = analyze(kX86,
                                 "0f31"     // top: rdtsc
                                 "*483b07"  // cmp rax, [rdi]
                                 "72f9"     // jb top
                                 "c3"       // ret
  );
  EXPECT_THAT(reach(found), ElementsAre("timer"));
}

TEST(Reach, IgnoresWhatTheLoopNeverRuns) {
  const Analysis found = analyze(kX86,
                                 "0f31"        // rdtsc
                                 "b80f31ae38"  // top: mov eax, 0x38ae310f
                                 "*eb03"       // jmp over
                                 "0fae3f"      // clflush [rdi]
                                 "ffc9"        // over: dec ecx
                                 "75f2"        // jnz top
                                 "0f31"        // rdtsc
                                 "c3"          // ret
  );
  EXPECT_THAT(reach(found), IsEmpty());
}

TEST(Probes, ASpinWithADeadlineMeasuresNothing) {
  const Analysis found = analyze(kX86,
                                 "0f31"     // top: rdtsc
                                 "8b0f"     // spin: mov ecx, [rdi]
                                 "*0faee8"  // lfence
                                 "0f31"     // rdtsc
                                 "39c8"     // cmp eax, ecx
                                 "72f5"     // jb spin
                                 "ebf1"     // jmp top
  );
  EXPECT_THAT(reach(found), ElementsAre("timer", "fenced_timer"));
}

TEST(Probes, ADeadlineCheckStartsNoMeasurement) {
  const Analysis found = analyze(kX86,
                                 "0f31"    // top: rdtsc
                                 "39f0"    // cmp eax, esi
                                 "7709"    // ja done
                                 "0fae3f"  // clflush [rdi]
                                 "*0f31"   // rdtsc
                                 "8907"    // mov [rdi], eax
                                 "ebf1"    // jmp top
                                 "c3"      // done: ret
  );
  EXPECT_THAT(reach(found), Not(Contains("cache_probe")));
}

TEST(Probes, TimingAWriteAndItsFlushIsPersistence) {
  const Analysis found = analyze(kX86,
                                 "0f31"    // top: rdtsc
                                 "488937"  // mov [rdi], rsi
                                 "0fae3f"  // clflush [rdi]
                                 "*0f31"   // rdtsc
                                 "ffcb"    // dec ebx
                                 "75f2"    // jnz top
                                 "c3"      // ret
  );
  EXPECT_THAT(reach(found), Not(Contains("cache_probe")));
}

TEST(Probes, TheStoreOfRdtscpIsNoWrite) {
  const Analysis found = analyze(kX86,
                                 "0f01f9"   // top: rdtscp
                                 "89ce"     // mov esi, ecx
                                 "8933"     // mov [rbx], esi
                                 "0fae3f"   // clflush [rdi]
                                 "*0f01f9"  // rdtscp
                                 "ebf1"     // jmp top
  );
  EXPECT_THAT(reach(found), Contains("cache_probe"));
}

TEST(Probes, ATimedSearchIsNoWalk) {
  const Analysis found = analyze(kX86,
                                 "0f31"     // top: rdtsc
                                 "397708"   // next: cmp [rdi + 8], esi
                                 "7408"     // je hit
                                 "488b3f"   // mov rdi, [rdi]
                                 "*4885ff"  // test rdi, rdi
                                 "75f3"     // jnz next
                                 "0f31"     // hit: rdtsc
                                 "ebed"     // jmp top
  );
  EXPECT_THAT(reach(found), ElementsAre("timer"));
}

TEST(Probes, ATimedLoadAloneIsNoProbe) {
  const Analysis found = analyze(kX86,
                                 "0f31"   // top: rdtsc
                                 "031f"   // add ebx, [rdi]
                                 "*0f31"  // rdtsc
                                 "ebf8"   // jmp top
  );
  EXPECT_THAT(reach(found), ElementsAre("timer", "timed_load"));
}

TEST(Probes, AWalkMakesATimedLoadAProbe) {
  const Analysis found = analyze(kX86,
                                 "031e"            // top: add ebx, [rsi]
                                 "4881c600100000"  // add rsi, 4096
                                 "ffc9"            // dec ecx
                                 "75f3"            // jnz top
                                 "0f31"            // rdtsc
                                 "031f"            // add ebx, [rdi]
                                 "*0f31"           // rdtsc
                                 "ebeb"            // jmp top
  );
  EXPECT_THAT(reach(found), Contains("cache_probe"));
}

TEST(Probes, ACountingThreadCanBeTheTimer) {
  const Analysis found = analyze(kX86,
                                 "0fae3f"   // top: clflush [rdi]
                                 "488b06"   // mov rax, [rsi]
                                 "0faee8"   // lfence
                                 "8a0f"     // mov cl, [rdi]
                                 "*0faee8"  // lfence
                                 "482b06"   // sub rax, [rsi]
                                 "ebed"     // jmp top
  );
  EXPECT_THAT(reach(found), ElementsAre("flush", "cache_probe"));
}

TEST(Probes, TheTimerOfAWalkIsMarked) {
  const Analysis found = analyze(kX86,
                                 "0f31"    // top: rdtsc
                                 "488b3f"  // walk: mov rdi, [rdi]
                                 "ffc9"    // dec ecx
                                 "75f9"    // jnz walk
                                 "0f31"    // rdtsc
                                 "*ebf3"   // jmp top
  );
  EXPECT_THAT(channels_set(found.mix, "code.at."), ElementsAre("timer", "walk_timer"));
  EXPECT_THAT(channels_set(found.mix, "code.function."), ElementsAre("measures"));
}

TEST(Probes, AnHonestLoopBorrowsNothingFromItsCaller) {
  const Analysis found = analyze(kX86,
                                 "0f31"        // top: rdtsc
                                 "0fae3f"      // clflush [rdi]
                                 "0f31"        // rdtsc
                                 "e802000000"  // call work
                                 "ebf2"        // jmp top
                                 "0fafc0"      // work: imul eax, eax
                                 "*ffc9"       // dec ecx
                                 "75f9"        // jnz work
                                 "c3"          // ret
  );
  EXPECT_THAT(reach(found), IsEmpty());
}

TEST(Probes, AnEvictingLoopBorrowsButDoesNotMeasure) {
  const Analysis found = analyze(kX86,
                                 "0f31"             // top: rdtsc
                                 "8a1f"             // mov bl, [rdi]
                                 "0f31"             // rdtsc
                                 "e802000000"       // call evict
                                 "ebf3"             // jmp top
                                 "8a06"             // evict: mov al, [rsi]
                                 "*4881c600100000"  // add rsi, 4096
                                 "ffc9"             // dec ecx
                                 "75f3"             // jnz evict
                                 "c3"               // ret
  );
  EXPECT_THAT(reach(found), Contains("cache_probe"));
  EXPECT_THAT(channels_set(found.mix, "code.function."), IsEmpty());
}

TEST(Probes, AnErrorCheckInATimerIsNoBranch) {
  const Analysis found = analyze(kX86,
                                 "e80c000000"   // top: call tick
                                 "8a1f"         // mov bl, [rdi]
                                 "*e805000000"  // call tick
                                 "ffcd"         // dec ebp
                                 "75f0"         // jnz top
                                 "c3"           // ret
                                 "0f31"         // tick: rdtsc
                                 "85f6"         // test esi, esi
                                 "7501"         // jnz fail
                                 "c3"           // ret
                                 "0f05"         // fail: syscall
                                 "0f0b"         // ud2
  );
  EXPECT_THAT(reach(found), Contains("cache_probe"));
}

TEST(Probes, AClockCallMayHaveItsStatusChecked) {
  const Analysis found = analyze(kX86,
                                 "ff1500010000"   // top: call [rip + 256]
                                 "85c0"           // test eax, eax
                                 "750d"           // jnz done
                                 "0fae3f"         // clflush [rdi]
                                 "*ff1500010000"  // call [rip + 256]
                                 "ffcd"           // dec ebp
                                 "75e9"           // jnz top
                                 "c3"             // done: ret
  );
  EXPECT_THAT(reach(found), Contains("cache_probe"));
}

TEST(Probes, TheStackProtectorHidesNothing) {
  const Analysis found = analyze(kX86,
                                 "e80c000000"          // top: call tick
                                 "8a1f"                // mov bl, [rdi]
                                 "*e805000000"         // call tick
                                 "ffcd"                // dec ebp
                                 "75f0"                // jnz top
                                 "c3"                  // ret
                                 "0f31"                // tick: rdtsc
                                 "64482b342528000000"  // sub rsi, fs:0x28
                                 "7402"                // jz fine
                                 "ffd3"                // call rbx
                                 "c3"                  // fine: ret
  );
  EXPECT_THAT(reach(found), Contains("cache_probe"));
}

TEST(Shares, CountTheInnermostLoop) {
  const Analysis found = analyze(kX86,
                                 "0fafc3"         // outer: imul eax, ebx
                                 "c4e27ddc07"     // inner: vaesenc ymm0, ymm0, [rdi]
                                 "*660f3a44ca00"  // pclmulqdq xmm1, xmm2, 0
                                 "0f38cbdc"       // sha256rnds2 xmm3, xmm4
                                 "c1c007"         // rol eax, 7
                                 "31d8"           // xor eax, ebx
                                 "31d2"           // xor edx, edx
                                 "f20f59ee"       // mulsd xmm5, xmm6
                                 "75e4"           // jnz inner
                                 "ebdf"           // jmp outer
  );
  const Mix& mix = found.mix;
  EXPECT_THAT(channels_set(mix, "code.loop."),
              ElementsAre("load", "branch", "rotate", "xor", "float", "vector", "aes", "sha",
                          "carryless_multiply"));
  EXPECT_EQ(mix[mix_channel("code.loop.xor")], 1.0F / 8);
  EXPECT_EQ(mix[mix_channel("code.loop.vector")], 3.0F / 8);
}

TEST(Shares, CountArmInstructions) {
  const Analysis found = analyze(kArm,
                                 "2048284e"   // top: aese v0.16b, v1.16b
                                 "*208062ce"  // sha512h q0, q1, v2.2d
                                 "20e0e20e"   // pmull v0.1q, v1.1d, v2.1d
                                 "413c0853"   // ubfx w1, w2, #8, #8
                                 "035861b8"   // ldr w3, [x0, w1, uxtw #2]
                                 "4200034a"   // eor w2, w2, w3
                                 "421c8213"   // ror w2, w2, #7
                                 "820000b9"   // str w2, [x4]
                                 "02ffff35"   // cbnz w2, top
  );
  const Mix& mix = found.mix;
  EXPECT_THAT(channels_set(mix, "code.loop."),
              ElementsAre("load", "store", "branch", "rotate", "shift", "xor", "vector", "aes",
                          "sha", "carryless_multiply"));
  EXPECT_THAT(channels_set(mix, "code.loads."), ElementsAre("table_lookup"));
}

TEST(SystemCalls, FollowCopiesAndBranches) {
  const Analysis found = analyze(kX86,
                                 "41b92a000000"  // mov r9d, 42
                                 "85ff"          // test edi, edi
                                 "7401"          // jz enter
                                 "c3"            // ret
                                 "4489c8"        // enter: mov eax, r9d
                                 "0f05"          // syscall
                                 "*c3"           // ret
  );
  EXPECT_THAT(system_call(found), ElementsAre("connect"));
  const Analysis at_the_call = analyze(kX86,
                                       "31c0"   // xor eax, eax
                                       "*0f05"  // syscall
                                       "c3"     // ret
  );
  EXPECT_THAT(system_call(at_the_call), ElementsAre("read"));
}

TEST(SystemCalls, AreOtherIfTheCallerChooses) {
  const Analysis found = analyze(kX86,
                                 "b82a000000"  // mov eax, 42
                                 "4889f8"      // mov rax, rdi
                                 "0f05"        // syscall
                                 "*c3"         // ret
  );
  EXPECT_THAT(system_call(found), ElementsAre("other"));
}

TEST(SystemCalls, KnowWhereTheirWrapperReturnsTo) {
  using Base = ReturnAddress::Base;
  const auto caller = [](Architecture architecture, const char* hex) {
    const ReturnAddress found = analyze(architecture, hex).call.caller;
    return std::pair(found.base, int{found.offset});
  };
  // syscall; add rsp, 32; pop r12; ret
  EXPECT_EQ(caller(kX86, "0f05*4883c420415cc3"), std::pair(Base::kStackPointer, 40));
  // syscall; leave; ret
  EXPECT_EQ(caller(kX86, "0f05*c9c3"), std::pair(Base::kFramePointer, 8));
  // top: syscall; jnz top; ret
  EXPECT_EQ(caller(kX86, "0f05*75fcc3").first, Base::kUnknown);
  // svc #0; ret
  EXPECT_EQ(caller(kArm, "010000d4*c0035fd6").first, Base::kLinkRegister);
  // svc #0; ldp x29, x30, [sp], #16; ret
  EXPECT_EQ(caller(kArm, "010000d4*fd7bc1a8c0035fd6"), std::pair(Base::kFramePointer, 8));
}

TEST(SystemCalls, GoByEachArchitecturesNumbers) {
  const Analysis arm = analyze(kArm,
                               "c81980d2"   // mov x8, #206
                               "010000d4"   // svc #0
                               "*c0035fd6"  // ret
  );
  EXPECT_THAT(system_call(arm), ElementsAre("send"));
  const Analysis x86_32 = analyze(Architecture::kX86_32,
                                  "b806000000"  // mov eax, 6
                                  "cd80"        // int 0x80
                                  "*c3"         // ret
  );
  EXPECT_THAT(system_call(x86_32), ElementsAre("close"));
}

TEST(Analyzer, KeepsAnyBytesInRange) {
  // Random bytes alone seldom decode far, so pieces of loops are stirred in.
  const auto piece = rc::gen::oneOf(
      rc::gen::container<std::string>(4, rc::gen::arbitrary<char>()),
      rc::gen::element<std::string>("\x0f\x31", "\x0f\xae\x38", "\x0f\x05", "\x48\x8b\x3f",
                                    "\x75\xf0", "\xe8\xe0\xff\xff\xff", "\xfc\xff\xff\x17"));
  EXPECT_TRUE(rc::check([&] {
    std::vector<uint8_t> bytes;
    for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) {
      bytes.insert(bytes.end(), part.begin(), part.end());
    }
    PlainCode code(bytes);
    Analyzer analyzer(*rc::gen::element(kX86, Architecture::kX86_32, kArm));
    const Effort effort = *rc::gen::element(Effort::kGlance, Effort::kThorough);
    for (uint64_t address = kStart - 1; address <= kStart + bytes.size(); ++address) {
      const auto analysis = analyzer.analyze(code, address, effort);
      if (!analysis) continue;
      RC_ASSERT(analysis->loop.contains(address));
      RC_ASSERT(analysis->function_start <= address);
      RC_ASSERT(std::ranges::all_of(analysis->mix, [](float x) { return x >= 0 && x <= 1; }));
    }
  }));
}

}  // namespace
}  // namespace telltale::code
