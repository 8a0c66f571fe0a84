// The few instructions that let a form build on both x86-64 and AArch64. They are inlined even at
// -O0, as if the form's author had written the assembly in place.
#pragma once

#include "harness.h"

INLINE void touch(const void* address) { (void)*(const volatile char*)address; }

#if defined(__x86_64__)
#include <cpuid.h>

INLINE void flush_line(const void* address) {
  __asm__ volatile("clflush (%0)" : : "r"(address) : "memory");
}
INLINE void full_fence(void) { __asm__ volatile("mfence" : : : "memory"); }
INLINE void load_fence(void) { __asm__ volatile("lfence" : : : "memory"); }
INLINE void store_fence(void) { __asm__ volatile("sfence" : : : "memory"); }
INLINE void relax(void) { __asm__ volatile("pause"); }

INLINE uint64_t ticks(void) {
  uint32_t low, high;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high) : : "memory");
  return (uint64_t)high << 32 | low;
}

// Reads the counter once earlier instructions have finished.
INLINE uint64_t ordered_ticks(void) {
  uint32_t low, high;
  __asm__ volatile("rdtscp" : "=a"(low), "=d"(high) : : "rcx", "memory");
  return (uint64_t)high << 32 | low;
}

// Takes one of <cpuid.h>'s bits for EBX of leaf 7, such as bit_CLWB.
INLINE bool has_extension(unsigned bit) {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit);
}

#elif defined(__aarch64__)

INLINE void flush_line(const void* address) {
  __asm__ volatile("dc civac, %0" : : "r"(address) : "memory");
}
INLINE void full_fence(void) { __asm__ volatile("dsb ish\n\tisb" : : : "memory"); }
INLINE void load_fence(void) { __asm__ volatile("dsb ld\n\tisb" : : : "memory"); }
INLINE void store_fence(void) { __asm__ volatile("dsb ish" : : : "memory"); }
INLINE void relax(void) { __asm__ volatile("yield"); }

INLINE uint64_t ticks(void) {
  uint64_t count;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count) : : "memory");
  return count;
}

INLINE uint64_t ordered_ticks(void) {
  __asm__ volatile("isb" : : : "memory");
  return ticks();
}

#else
#error "the workloads need x86-64 or AArch64"
#endif
