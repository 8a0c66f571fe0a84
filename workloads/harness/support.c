#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "harness.h"

void check(bool ok, const char* what) {
  if (ok) return;
  fprintf(stderr, "%s: cannot %s: %s\n", program_invocation_short_name, what, strerror(errno));
  exit(2);
}

void require_feature(bool present, const char* feature) {
  if (present) return;
  fprintf(stderr, "%s: skipped: this processor lacks %s\n", program_invocation_short_name, feature);
  exit(77);
}

// Marsaglia's xorshift.
uint64_t next_random(void) {
  static _Thread_local uint64_t state = 0x9e3779b97f4a7c15;
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return state;
}

void fill_random(void* data, size_t bytes) {
  for (size_t done = 0; done < bytes; done += sizeof(uint64_t)) {
    const uint64_t word = next_random();
    memcpy((char*)data + done, &word, bytes - done < sizeof word ? bytes - done : sizeof word);
  }
}

void* own_buffer(size_t bytes) {
  char* buffer = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  check(buffer != MAP_FAILED, "map a buffer");
  // One page of noise is copied throughout: setting up must be short beside a one-second run.
  fill_random(buffer, bytes < PAGE_BYTES ? bytes : PAGE_BYTES);
  for (size_t done = PAGE_BYTES; done < bytes; done += PAGE_BYTES) {
    memcpy(buffer + done, buffer, bytes - done < PAGE_BYTES ? bytes - done : PAGE_BYTES);
  }
  return buffer;
}

void** own_ring(size_t count, size_t stride) {
  char* nodes = own_buffer(count * stride);
  *(void**)nodes = nodes;
  for (size_t i = 1; i < count; ++i) {
    void** node = (void**)(nodes + i * stride);
    void** predecessor = (void**)(nodes + next_random() % i * stride);
    *node = *predecessor;
    *predecessor = node;
  }
  return (void**)nodes;
}
