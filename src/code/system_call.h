#pragma once

#include <cstdint>

namespace telltale {

/// The system calls that can act on a socket, by how their arguments are read.
enum class SystemCall : uint8_t {
  kNone,
  kOther,
  kPassedIn,  ///< Its number is an argument, as in syscall(2).
  kConnect,
  kReceive,
  kRead,
  kSend,
  kSendMessage,
  kSendMessages,
  kWrite,
  kWriteVector,
  kSendFile,
};

/// Where a function keeps the address that it will return to.
struct ReturnAddress {
  enum class Base : uint8_t { kUnknown, kStackPointer, kFramePointer, kLinkRegister };

  Base base = Base::kUnknown;
  uint16_t offset = 0;  ///< In bytes above the pointer.
};

/// What the code at an address says of system calls.
struct CallSite {
  SystemCall made = SystemCall::kNone;  ///< Here, or just before.
  /// The call that was asked for, were this the return from syscall(2).
  SystemCall passed = SystemCall::kNone;
  /// Known only in a wrapper: a function that makes its system call outside any loop.
  ReturnAddress caller;
};

}  // namespace telltale
