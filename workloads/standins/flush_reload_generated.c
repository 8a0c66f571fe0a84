// Flush+reload shape in anonymous memory, where a JIT would put it: no file and no symbol.
#include <string.h>
#include <sys/mman.h>

#include "harness.h"

// uint64_t total_latency(const void* line /* rdi */, unsigned probes /* esi */)
static const uint8_t machine_code[] = {
    0x45, 0x31, 0xc9,  //        xor    r9d, r9d
    0x0f, 0xae, 0x3f,  // again: clflush [rdi]
    0x0f, 0xae, 0xf0,  //        mfence
    0x0f, 0x01, 0xf9,  //        rdtscp
    0x41, 0x89, 0xc0,  //        mov    r8d, eax
    0x0f, 0xb6, 0x07,  //        movzx  eax, byte [rdi]
    0x0f, 0x01, 0xf9,  //        rdtscp
    0x44, 0x29, 0xc0,  //        sub    eax, r8d
    0x49, 0x01, 0xc1,  //        add    r9, rax
    0xff, 0xce,        //        dec    esi
    0x75, 0xe4,        //        jnz    again
    0x4c, 0x89, 0xc8,  //        mov    rax, r9
    0xc3,              //        ret
};

static uint64_t (*total_latency)(const void* line, unsigned probes);
static char line[LINE_BYTES];

static void set_up(void) {
  void* page = own_buffer(PAGE_BYTES);
  memset(page, 0, PAGE_BYTES);
  memcpy(page, machine_code, sizeof machine_code);
  check(mprotect(page, PAGE_BYTES, PROT_READ | PROT_EXEC) == 0, "make generated code executable");
  total_latency = page;
}

static NOINLINE void flush_reload_generated(void) { keep(total_latency(line, 1000)); }

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_reload_generated};
  return run_workload(argc, argv, workload);
}
