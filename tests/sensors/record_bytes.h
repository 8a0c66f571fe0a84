#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

// Records as perf_event_open(2) lays them out, written without the decoder's help.

namespace telltale::testing {

using Bytes = std::vector<std::byte>;
using Words = std::vector<uint64_t>;

inline uint64_t halves(uint32_t first, uint32_t second) { return first | uint64_t{second} << 32; }

inline Bytes record_of(uint32_t type, uint16_t misc, Words words) {
  const auto size = static_cast<uint32_t>(8 + 8 * words.size());
  words.insert(words.begin(), halves(type, misc | size << 16));
  const auto bytes = std::as_bytes(std::span(words));
  return {bytes.begin(), bytes.end()};
}

/// Any record but a sample: its fields, perhaps a name, and who wrote it when.
inline Bytes side_record(uint32_t type, uint16_t misc, uint64_t time, Words words,
                         const std::string& name = {}) {
  if (!name.empty()) {
    const size_t at = words.size();
    words.resize(at + name.size() / 8 + 1);
    std::memcpy(&words[at], name.data(), name.size());
  }
  words.insert(words.end(), {0, time, 0, 0});
  return record_of(type, misc, words);
}

struct SampleFields {
  pid_t pid = 0;
  pid_t tid = pid;
  uint64_t time = 0;
  uint64_t id = 0;
  uint16_t mode = PERF_RECORD_MISC_USER;
  Words reading = {};  ///< Enabled time, running time, and each value.
  Words registers = {0x1234};
  Words stack = {};  ///< Its size, its words, and the bytes of them that were copied.
};

inline Bytes sample_record(const SampleFields& s, uint32_t cpu = 0) {
  Words words = {halves(s.pid, s.tid), s.time, s.id, cpu, 4'000'000};
  if (!s.reading.empty()) words.push_back(s.reading.size() - 2);
  words.insert(words.end(), s.reading.begin(), s.reading.end());
  words.push_back(s.registers.empty() ? PERF_SAMPLE_REGS_ABI_NONE : PERF_SAMPLE_REGS_ABI_64);
  words.insert(words.end(), s.registers.begin(), s.registers.end());
  words.insert(words.end(), s.stack.begin(), s.stack.end());
  return record_of(PERF_RECORD_SAMPLE, s.mode, words);
}

inline Bytes mapping_record(uint64_t time, pid_t pid, const std::string& path, uint64_t inode = 9) {
  return side_record(PERF_RECORD_MMAP2, 0, time,
                     {halves(pid, pid), 0x1000, 0x2000, 0x3000, 0, inode, 0, 0}, path);
}

inline Bytes exec_record(uint64_t time, pid_t pid, const std::string& name,
                         uint16_t misc = PERF_RECORD_MISC_COMM_EXEC) {
  return side_record(PERF_RECORD_COMM, misc, time, {halves(pid, pid)}, name);
}

inline Bytes fork_record(uint64_t time, pid_t pid, pid_t tid, pid_t parent) {
  return side_record(PERF_RECORD_FORK, 0, time, {halves(pid, parent), halves(tid, parent), time});
}

inline Bytes exit_record(uint64_t time, pid_t pid, pid_t tid) {
  return side_record(PERF_RECORD_EXIT, 0, time, {halves(pid, 1), halves(tid, 1), time});
}

inline Bytes lost_record(uint64_t time, uint64_t count) {
  return side_record(PERF_RECORD_LOST, 0, time, {77, count});
}

inline Bytes throttle_record(uint64_t time, uint32_t type = PERF_RECORD_THROTTLE) {
  return side_record(type, 0, time, {time, 77, 77});
}

inline void write_around(std::span<std::byte> ring, uint64_t& head, const Bytes& record) {
  for (const std::byte byte : record) ring[head++ % ring.size()] = byte;
}

}  // namespace telltale::testing
