// Built for each architecture as a seed of the `code` target: loops, calls and a system call.

__attribute__((noinline)) long leaf(const long* values, long at) { return values[at * 64] ^ at; }

long walk(const long* values, long count, long (*other)(long)) {
  long sum = 0;
  for (long i = 0; i < count; ++i) {
    for (long j = 0; j < i; ++j) sum += leaf(values, j) + __builtin_readcyclecounter();
    sum = sum % 3 ? other(sum) : values[sum];
  }
  return sum;
}

void call_kernel(void) {
#if defined(__aarch64__)
  for (;;) __asm__ volatile("mov x8, 124\n svc 0");
#elif defined(__x86_64__)
  for (;;) __asm__ volatile("mov $24, %eax\n syscall");
#else
  for (;;) __asm__ volatile("mov $158, %eax\n int $0x80");
#endif
}
