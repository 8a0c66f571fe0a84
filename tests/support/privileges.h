#pragma once

#include <gtest/gtest.h>
#include <linux/bpf.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "base/descriptor.h"

namespace telltale::testing {

/// Whether the kernel takes a tracing program that only returns.
inline bool may_load_bpf() {
  const std::array<bpf_insn, 2> code{
      {{.code = BPF_ALU64 | BPF_MOV | BPF_K}, {.code = BPF_JMP | BPF_EXIT}}};
  bpf_attr attributes{};
  attributes.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
  attributes.insn_cnt = code.size();
  attributes.insns = reinterpret_cast<uintptr_t>(code.data());
  attributes.license = reinterpret_cast<uintptr_t>("GPL");
  return static_cast<bool>(Descriptor(
      static_cast<int>(syscall(SYS_bpf, BPF_PROG_LOAD, &attributes, sizeof attributes))));
}

#define SKIP_WITHOUT_BPF()                  \
  if (!::telltale::testing::may_load_bpf()) \
  GTEST_SKIP() << "no BPF: that takes CAP_BPF and CAP_PERFMON"

}  // namespace telltale::testing
