#include "code/decode/system_calls.h"

#include <algorithm>
#include <array>

#include "code/mix.h"

namespace telltale::code {
namespace {

constexpr int32_t kAbsent = -1;
/// A call's number on each `Architecture`, in that order: x86-64, x86-32, AArch64.
using Numbers = std::array<int32_t, 3>;

constexpr size_t kConnect = mix_channel("code.syscall.connect");
constexpr size_t kSocket = mix_channel("code.syscall.socket");
constexpr size_t kSend = mix_channel("code.syscall.send");
constexpr size_t kReceive = mix_channel("code.syscall.receive");
constexpr size_t kAccept = mix_channel("code.syscall.accept");
constexpr size_t kWait = mix_channel("code.syscall.wait");
constexpr size_t kClose = mix_channel("code.syscall.close");
constexpr size_t kRead = mix_channel("code.syscall.read");
constexpr size_t kWrite = mix_channel("code.syscall.write");
constexpr size_t kOpenStat = mix_channel("code.syscall.open_stat");
constexpr size_t kRenameUnlink = mix_channel("code.syscall.rename_unlink");
constexpr size_t kMemory = mix_channel("code.syscall.memory");

struct Entry {
  size_t channel;
  Numbers numbers;
  SystemCall call = SystemCall::kOther;
};

// For x86-32, these are the forms with 64-bit sizes, such as stat64 and mmap2.
constexpr Entry kSystemCalls[] = {
    {kConnect, {42, 362, 203}, SystemCall::kConnect},     // connect
    {kSocket, {41, 359, 198}},                            // socket
    {kSocket, {48, 373, 210}},                            // shutdown
    {kSocket, {49, 361, 200}},                            // bind
    {kSocket, {50, 363, 201}},                            // listen
    {kSocket, {51, 367, 204}},                            // getsockname
    {kSocket, {52, 368, 205}},                            // getpeername
    {kSocket, {54, 366, 208}},                            // setsockopt
    {kSocket, {55, 365, 209}},                            // getsockopt
    {kSend, {44, 369, 206}, SystemCall::kSend},           // sendto
    {kSend, {46, 370, 211}, SystemCall::kSendMessage},    // sendmsg
    {kSend, {307, 345, 269}, SystemCall::kSendMessages},  // sendmmsg
    {kReceive, {45, 371, 207}, SystemCall::kReceive},     // recvfrom
    {kReceive, {47, 372, 212}, SystemCall::kReceive},     // recvmsg
    {kReceive, {299, 337, 243}, SystemCall::kReceive},    // recvmmsg
    {kAccept, {43, kAbsent, 202}},                        // accept
    {kAccept, {288, 364, 242}},                           // accept4
    {kWait, {7, 168, kAbsent}},                           // poll
    {kWait, {271, 309, 73}},                              // ppoll
    {kWait, {23, 142, kAbsent}},                          // select
    {kWait, {270, 308, 72}},                              // pselect6
    {kWait, {232, 256, kAbsent}},                         // epoll_wait
    {kWait, {281, 319, 22}},                              // epoll_pwait
    {kWait, {441, 441, 441}},                             // epoll_pwait2
    {kWait, {233, 255, 21}},                              // epoll_ctl
    {kWait, {202, 240, 98}},                              // futex
    {kWait, {35, 162, 101}},                              // nanosleep
    {kWait, {230, 267, 115}},                             // clock_nanosleep
    {kWait, {24, 158, 124}},                              // sched_yield
    {kWait, {61, 114, 260}},                              // wait4
    {kClose, {3, 6, 57}},                                 // close
    {kClose, {436, 436, 436}},                            // close_range
    {kRead, {0, 3, 63}, SystemCall::kRead},               // read
    {kRead, {17, 180, 67}},                               // pread64
    {kRead, {19, 145, 65}, SystemCall::kRead},            // readv
    {kRead, {295, 333, 69}},                              // preadv
    {kWrite, {1, 4, 64}, SystemCall::kWrite},             // write
    {kWrite, {18, 181, 68}},                              // pwrite64
    {kWrite, {20, 146, 66}, SystemCall::kWriteVector},    // writev
    {kWrite, {296, 334, 70}},                             // pwritev
    {kWrite, {40, 239, 71}, SystemCall::kSendFile},       // sendfile
    {kWrite, {326, 377, 285}},                            // copy_file_range
    {kWrite, {74, 118, 82}},                              // fsync
    {kWrite, {75, 148, 83}},                              // fdatasync
    {kWrite, {77, 194, 46}},                              // ftruncate
    {kOpenStat, {2, 5, kAbsent}},                         // open
    {kOpenStat, {85, 8, kAbsent}},                        // creat
    {kOpenStat, {257, 295, 56}},                          // openat
    {kOpenStat, {437, 437, 437}},                         // openat2
    {kOpenStat, {4, 195, kAbsent}},                       // stat
    {kOpenStat, {5, 197, 80}},                            // fstat
    {kOpenStat, {6, 196, kAbsent}},                       // lstat
    {kOpenStat, {262, 300, 79}},                          // newfstatat
    {kOpenStat, {332, 383, 291}},                         // statx
    {kOpenStat, {21, 33, kAbsent}},                       // access
    {kOpenStat, {269, 307, 48}},                          // faccessat
    {kOpenStat, {217, 220, 61}},                          // getdents64
    {kRenameUnlink, {82, 38, kAbsent}},                   // rename
    {kRenameUnlink, {264, 302, 38}},                      // renameat
    {kRenameUnlink, {316, 353, 276}},                     // renameat2
    {kRenameUnlink, {87, 10, kAbsent}},                   // unlink
    {kRenameUnlink, {263, 301, 35}},                      // unlinkat
    {kRenameUnlink, {84, 40, kAbsent}},                   // rmdir
    {kMemory, {9, 192, 222}},                             // mmap
    {kMemory, {10, 125, 226}},                            // mprotect
    {kMemory, {11, 91, 215}},                             // munmap
    {kMemory, {12, 45, 214}},                             // brk
    {kMemory, {25, 163, 216}},                            // mremap
    {kMemory, {26, 144, 227}},                            // msync
    {kMemory, {28, 219, 233}},                            // madvise
};

constexpr Numbers kClocks[] = {
    {228, 265, 113},  // clock_gettime
    {96, 78, 169},    // gettimeofday
};

bool is_numbered(const Numbers& numbers, Architecture architecture, int32_t number) {
  return number != kAbsent && numbers[static_cast<size_t>(architecture)] == number;
}

Entry entry_for(Architecture architecture, int32_t number) {
  for (const Entry& entry : kSystemCalls) {
    if (is_numbered(entry.numbers, architecture, number)) return entry;
  }
  return {mix_channel("code.syscall.other")};
}

}  // namespace

size_t system_call_channel(Architecture architecture, int32_t number) {
  return entry_for(architecture, number).channel;
}

SystemCall system_call_numbered(Architecture architecture, int32_t number) {
  return entry_for(architecture, number).call;
}

bool is_clock_system_call(Architecture architecture, int32_t number) {
  return std::ranges::any_of(
      kClocks, [&](const Numbers& clock) { return is_numbered(clock, architecture, number); });
}

}  // namespace telltale::code
