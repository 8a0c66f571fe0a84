#include "watch/socket_calls.h"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sensors/ring/registers.h"

namespace telltale {
namespace {

using Kind = live::SocketCall::Kind;

/// Simulated samples of calls on real descriptors of this process. Nothing is sent.
class SocketCalls : public ::testing::Test {
 protected:
  void TearDown() override {
    for (const int descriptor : {stream, datagrams, local, file}) close(descriptor);
  }

  Kind kind(SystemCall call, int descriptor, uint64_t third, const void* second = nullptr) {
    TimerSample sample{.time_ns = now_ns += 1'000'000'000, .pid = getpid(), .in_kernel = true};
    sample.registers.resize(std::size(sensors::kRegisterNames));
    sample.registers[sensors::kSystemCallArguments[0]] = descriptor;
    sample.registers[sensors::kSystemCallArguments[1]] = reinterpret_cast<uintptr_t>(second);
    sample.registers[sensors::kSystemCallArguments[2]] = third;
    return socket_call_of(call, sample, descriptors).kind;
  }

  int stream = socket(AF_INET, SOCK_STREAM, 0);
  int datagrams = socket(AF_INET, SOCK_DGRAM, 0);
  int local = socket(AF_UNIX, SOCK_STREAM, 0);
  int file = memfd_create("file", 0);
  Descriptors descriptors;
  int64_t now_ns = 0;
};

TEST_F(SocketCalls, AreOnlyThoseOnTheNetwork) {
  EXPECT_EQ(kind(SystemCall::kWrite, stream, 100), Kind::kSend);
  EXPECT_EQ(kind(SystemCall::kRead, datagrams, 100), Kind::kReceive);
  EXPECT_EQ(kind(SystemCall::kConnect, stream, sizeof(sockaddr_in)), Kind::kConnect);
  EXPECT_EQ(kind(SystemCall::kWrite, file, 100), Kind::kNone);
  EXPECT_EQ(kind(SystemCall::kSend, local, 100), Kind::kNone);
  EXPECT_EQ(kind(SystemCall::kConnect, local, sizeof(sockaddr_in)), Kind::kNone);
}

TEST_F(SocketCalls, AreBulkIfLargeAndOnAStream) {
  EXPECT_EQ(kind(SystemCall::kSend, stream, 65'536), Kind::kBulkSend);
  EXPECT_EQ(kind(SystemCall::kSend, datagrams, 60'000), Kind::kSend);
  iovec parts[] = {{nullptr, 100}, {nullptr, 65'536}};
  EXPECT_EQ(kind(SystemCall::kWriteVector, stream, 1, parts), Kind::kSend);
  EXPECT_EQ(kind(SystemCall::kWriteVector, stream, 2, parts), Kind::kBulkSend);
  EXPECT_EQ(kind(SystemCall::kWriteVector, stream, 2, nullptr), Kind::kBulkSend);
  const msghdr message{.msg_iov = parts, .msg_iovlen = 1};
  EXPECT_EQ(kind(SystemCall::kSendMessage, stream, MSG_NOSIGNAL, &message), Kind::kSend);
}

TEST_F(SocketCalls, TakeTheLengthsThatTheStackHeldWhenItWasSampled) {
  const uint64_t overwritten[] = {1, 2, 3, 65'536};
  TimerSample sample{.pid = getpid(), .in_kernel = true, .stack = {1, 2, 3, 100}};
  sample.registers.resize(std::size(sensors::kRegisterNames));
  sample.registers[sensors::kStackPointer] = reinterpret_cast<uintptr_t>(overwritten);
  sample.registers[sensors::kSystemCallArguments[0]] = stream;
  sample.registers[sensors::kSystemCallArguments[1]] = reinterpret_cast<uintptr_t>(overwritten + 2);
  sample.registers[sensors::kSystemCallArguments[2]] = 1;
  EXPECT_EQ(socket_call_of(SystemCall::kWriteVector, sample, descriptors).kind, Kind::kSend);
}

TEST_F(SocketCalls, FollowADescriptorThatIsClosedAndTakenAgain) {
  EXPECT_EQ(kind(SystemCall::kWrite, stream, 100), Kind::kSend);
  close(stream);
  EXPECT_EQ(kind(SystemCall::kRead, stream, 100), Kind::kReceive);
  dup2(file, stream);
  EXPECT_EQ(kind(SystemCall::kWrite, stream, 100), Kind::kNone);
}

}  // namespace
}  // namespace telltale
