#pragma once

#include <nats/nats.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "fleet/access.h"
#include "fleet/parcel.h"

namespace telltale::fleet {

template <typename Object, void (*kDestroy)(Object*)>
using Owned = std::unique_ptr<Object, std::integral_constant<void (*)(Object*), kDestroy>>;
using Subscription = Owned<natsSubscription, natsSubscription_Destroy>;
using NatsMessage = Owned<natsMsg, natsMsg_Destroy>;

inline constexpr const char* kNameHeader = "Telltale-Name";

/// One connection to JetStream. It never reconnects by itself: after an `Error`, make another.
/// That way nothing waits in a buffer that its sender believes delivered.
class Link {
 public:
  Link(const Access& access, std::string_view host);

  /// Throws if a file that `access` names cannot be used. It connects to nothing.
  static void check_files(const Access& access);

  /// Returns once the server has stored it. The stream is created if there is none.
  void publish(const Parcel& parcel);
  /// The body of the latest message on a subject, if there is one.
  std::optional<std::string> last_on(const std::string& subject);
  /// Hears what is published from now on.
  Subscription listen(const std::string& subject);
  /// Creates the stream that holds a subject, unless it exists. Returns its name.
  const char* ensure_stream(std::string_view subject);

  /// Waits for the server to have read all that was sent, such as acknowledgements.
  void flush() const { natsConnection_FlushTimeout(connection_.get(), 2000); }
  /// From any thread. A call that is waiting for the server then fails.
  void close() const { natsConnection_Close(connection_.get()); }

  size_t largest_body() const;
  jsCtx* jetstream() const { return jetstream_.get(); }
  /// Throws unless the status is good.
  void check(natsStatus status, std::string_view action) const;
  /// Throws if the connection has ended.
  void check_open() const;

 private:
  std::string servers_;  ///< For messages, and so without passwords.
  int replicas_;
  Owned<natsConnection, natsConnection_Destroy> connection_;
  Owned<jsCtx, jsCtx_Destroy> jetstream_;
};

std::string body_of(const natsMsg* message);

}  // namespace telltale::fleet
