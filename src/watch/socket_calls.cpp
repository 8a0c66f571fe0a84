#include "watch/socket_calls.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <span>

#include "code/process/memory.h"
#include "sensors/ring/registers.h"

namespace telltale {
namespace {

using Kind = live::SocketCall::Kind;

/// A page: the least that programs which move data write at once.
constexpr uint64_t kLeastBulkBytes = 4096;
constexpr size_t kMostPartsRead = 64;

uint64_t argument(const TimerSample& sample, size_t index) {
  return sample.registers[sensors::kSystemCallArguments[index]];
}

int32_t descriptor_in(const TimerSample& sample) {
  if (sensors::kResultReplacesFirstArgument && !sample.in_kernel) return -1;
  return static_cast<int32_t>(argument(sample, 0));
}

/// What lay on top of the stack came with the sample. The rest is read after the call has returned.
template <typename T>
std::vector<T> read_arguments(const TimerSample& sample, uint64_t address, size_t count) {
  const uint64_t offset = address - sample.registers[sensors::kStackPointer];
  const bool is_in_sample = offset < sizeof sample.stack && count > 0 &&
                            count * sizeof(T) <= sizeof sample.stack - offset &&
                            sample.stack != StackTop();
  if (!is_in_sample) return code::read_memory<T>(sample.pid, address, count);
  std::vector<T> values(count);
  std::memcpy(values.data(), std::as_bytes(std::span(sample.stack)).data() + offset,
              count * sizeof(T));
  return values;
}

/// The lengths may have been overwritten since, so what makes no sense counts as large.
bool are_small(const TimerSample& sample, uint64_t parts_at, uint64_t count) {
  if (count > kMostPartsRead) return false;
  uint64_t bytes = 0;
  for (const iovec& part : read_arguments<iovec>(sample, parts_at, count))
    bytes += std::min<uint64_t>(part.iov_len, kLeastBulkBytes);
  return bytes > 0 && bytes < kLeastBulkBytes;
}

bool is_small(SystemCall call, const TimerSample& sample) {
  switch (call) {
    case SystemCall::kSend:
    case SystemCall::kWrite:
      return argument(sample, 2) < kLeastBulkBytes;
    case SystemCall::kWriteVector:
      return are_small(sample, argument(sample, 1), argument(sample, 2));
    case SystemCall::kSendMessage:
    case SystemCall::kSendMessages: {
      const auto message = read_arguments<msghdr>(sample, argument(sample, 1), 1);
      return !message.empty() && are_small(sample, reinterpret_cast<uintptr_t>(message[0].msg_iov),
                                           message[0].msg_iovlen);
    }
    default:
      return false;
  }
}

bool takes_any_file(SystemCall call) {
  return call == SystemCall::kRead || call == SystemCall::kWrite ||
         call == SystemCall::kWriteVector || call == SystemCall::kSendFile;
}

/// A connection may be gone before its descriptor is looked up, but its address has a length.
bool may_be_network_address(uint64_t length) {
  return length == sizeof(sockaddr_in) || length == sizeof(sockaddr_in6) ||
         length == sizeof(sockaddr_storage);
}

}  // namespace

live::SocketCall socket_call_of(SystemCall call, const TimerSample& sample,
                                Descriptors& descriptors) {
  if (call == SystemCall::kNone || call == SystemCall::kOther || call == SystemCall::kPassedIn)
    return {};
  if (call == SystemCall::kConnect && !may_be_network_address(argument(sample, 2))) return {};
  const int32_t descriptor = descriptor_in(sample);
  const Descriptors::Kind file =
      takes_any_file(call) ? descriptors.kind_of(sample.pid, descriptor, sample.time_ns)
                           : descriptors.kind_of_socket(sample.pid, descriptor, sample.time_ns);
  if (file == Descriptors::Kind::kLocal || file == Descriptors::Kind::kUnknown) return {};

  if (call == SystemCall::kConnect) return {Kind::kConnect, descriptor};
  if (call == SystemCall::kReceive || call == SystemCall::kRead)
    return {Kind::kReceive, descriptor};
  if (file == Descriptors::Kind::kStream && !is_small(call, sample))
    return {Kind::kBulkSend, descriptor};
  const uint64_t messages = call == SystemCall::kSendMessages ? argument(sample, 2) : 1;
  return {Kind::kSend, descriptor, std::clamp<uint32_t>(messages, 1, IOV_MAX)};
}

std::optional<uint64_t> return_address_in(const TimerSample& sample, ReturnAddress where) {
  using Base = ReturnAddress::Base;
  if (where.base == Base::kUnknown) return std::nullopt;
  if (where.base == Base::kLinkRegister) return sample.registers[sensors::kLinkRegister];
  uint64_t offset = where.offset;
  if (where.base == Base::kFramePointer)
    offset += sample.registers[sensors::kFramePointer] - sample.registers[sensors::kStackPointer];
  if (offset >= sizeof sample.stack) return std::nullopt;
  return sample.stack[offset / sizeof sample.stack[0]];
}

}  // namespace telltale
