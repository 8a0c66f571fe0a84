#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <functional>

#include "base/descriptor.h"
#include "fleet/parcel.h"
#include "service/outputs/sink.h"

namespace telltale {
namespace {

/// Invalid on failure, with `errno` set.
Descriptor connected(int type, const sockaddr* address, socklen_t size) {
  Descriptor socket(::socket(address->sa_family, type | SOCK_CLOEXEC, 0));
  return socket && ::connect(socket.get(), address, size) == 0 ? std::move(socket) : Descriptor();
}

class SocketSink final : public Sink {
 public:
  SocketSink(std::string name, std::function<Descriptor()> connect)
      : name_(std::move(name)), connect_(std::move(connect)) {}

  void write(const Message& message) override {
    // The first write after the far end has closed would succeed, and be lost.
    if (pollfd closed{socket_.get(), POLLRDHUP};
        ::poll(&closed, 1, 0) > 0 && (closed.revents & (POLLRDHUP | POLLHUP)) != 0) {
      socket_ = Descriptor();
    }
    if (!socket_ && !(socket_ = connect_())) throw system_failure(name_, "cannot connect");
    for (std::string_view rest = message.text; !rest.empty();) {
      const ssize_t sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent >= 0) {
        rest.remove_prefix(sent);
      } else if (errno == EMSGSIZE) {
        throw fleet::Undeliverable(name_ + ": a finding is too large for a datagram");
      } else if (errno != EINTR) {
        const Descriptor broken = std::move(socket_);
        throw system_failure(name_, "cannot send");
      }
    }
  }

 private:
  std::string name_;
  std::function<Descriptor()> connect_;
  Descriptor socket_;
};

}  // namespace

std::unique_ptr<Sink> local_socket_sink(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path) throw Error(path + ": too long a name for a socket");
  path.copy(address.sun_path, path.size());
  return std::make_unique<SocketSink>(path, [address] {
    const auto* generic = reinterpret_cast<const sockaddr*>(&address);
    Descriptor socket = connected(SOCK_DGRAM, generic, sizeof address);
    if (socket || errno != EPROTOTYPE) return socket;
    return connected(SOCK_STREAM, generic, sizeof address);
  });
}

std::unique_ptr<Sink> network_sink(std::string name, std::string host, std::string port, int type) {
  auto connect = [name, host = std::move(host), port = std::move(port), type] {
    const addrinfo wanted{.ai_socktype = type};
    addrinfo* found = nullptr;
    if (const int failure = ::getaddrinfo(host.c_str(), port.c_str(), &wanted, &found))
      throw Error(fmt::format("{}: cannot find the host: {}", name, ::gai_strerror(failure)));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
    Descriptor socket;
    for (; found != nullptr && !socket; found = found->ai_next)
      socket = connected(type, found->ai_addr, found->ai_addrlen);
    return socket;
  };
  return std::make_unique<SocketSink>(std::move(name), std::move(connect));
}

}  // namespace telltale
