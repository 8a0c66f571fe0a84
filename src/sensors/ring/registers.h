#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// The user registers that samples can carry. Masks number them as <asm/perf_regs.h> does, and a
// sample lists those of its mask in that order.

namespace telltale::sensors {

#if defined(__x86_64__)
inline constexpr std::string_view kRegisterNames[] = {"rax", "rbx", "rcx", "rdx",    "rsi", "rdi",
                                                      "rbp", "rsp", "rip", "rflags", "r8",  "r9",
                                                      "r10", "r11", "r12", "r13",    "r14", "r15"};
inline constexpr uint64_t kAllRegistersMask = 0xff03ff;  // Without the segment registers.
inline constexpr size_t kProgramCounter = 8;
inline constexpr size_t kStackPointer = 7;
inline constexpr size_t kFramePointer = 6;
inline constexpr size_t kLinkRegister = kProgramCounter;  // There is none.
inline constexpr size_t kSystemCallArguments[] = {5, 4, 3};
inline constexpr bool kResultReplacesFirstArgument = false;
#elif defined(__aarch64__)
inline constexpr std::string_view kRegisterNames[] = {
    "x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",  "x7",  "x8",  "x9",  "x10",
    "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21",
    "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "lr",  "sp",  "pc"};
inline constexpr uint64_t kAllRegistersMask = 0x1'ffff'ffff;
inline constexpr size_t kProgramCounter = 32;
inline constexpr size_t kStackPointer = 31;
inline constexpr size_t kFramePointer = 29;
inline constexpr size_t kLinkRegister = 30;
inline constexpr size_t kSystemCallArguments[] = {0, 1, 2};
inline constexpr bool kResultReplacesFirstArgument = true;
#else
#error "The sensors know the registers of x86-64 and AArch64 only."
#endif

}  // namespace telltale::sensors
