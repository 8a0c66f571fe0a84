#include "fleet/link.h"

#include <fmt/format.h>

#include <algorithm>

#include "fleet/connect.h"
#include "fleet/names.h"

namespace telltale::fleet {
namespace {

constexpr int64_t kDayNs = int64_t{86'400} * 1'000'000'000;
/// For the headers.
constexpr size_t kHeadroomBytes = 8192;
constexpr int64_t kReplyMs = 5000;
/// A large message gets time for a link as slow as this.
constexpr int64_t kLeastBytesPerMs = 10;
// NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the library uses 0, unnamed.
constexpr jsErrCode kNoErrorCode{};

struct Stream {
  const char* name;
  std::string_view prefix;
  jsRetentionPolicy retention;
  int64_t kept_ns;            ///< 0 is for ever.
  int64_t ids_remembered_ns;  ///< 0 is the server's default.
  int64_t most_on_a_subject;
};

constexpr Stream kStreams[] = {
    {"TELLTALE_FINDINGS", kFindings, js_LimitsPolicy, 30 * kDayNs, 7 * kDayNs, -1},
    {"TELLTALE_RECORDINGS", kRecordings, js_WorkQueuePolicy, 7 * kDayNs, 0, -1},
    {"TELLTALE_MODELS", kModels, js_LimitsPolicy, 0, 0, 1},
};

const Stream& stream_of(std::string_view subject) {
  for (const Stream& stream : kStreams) {
    if (subject.starts_with(stream.prefix)) return stream;
  }
  throw Undeliverable(fmt::format("no stream holds the subject '{}'", subject));
}

std::string without_passwords(std::vector<std::string> urls) {
  for (std::string& url : urls) url.erase(0, url.rfind('@') + 1);
  return fmt::format("{}", fmt::join(urls, ", "));
}

}  // namespace

std::string body_of(const natsMsg* message) {
  const int size = natsMsg_GetDataLength(message);
  return size > 0 ? std::string(natsMsg_GetData(message), size) : "";
}

Link::Link(const Access& access, std::string_view host)
    : servers_(without_passwords(access.servers)), replicas_(access.replicas) {
  natsConnection* connection = nullptr;
  check(natsConnection_Connect(&connection, connect_options(access, host).get()), "connect");
  connection_.reset(connection);
  jsCtx* jetstream = nullptr;
  check(natsConnection_JetStream(&jetstream, connection, nullptr), "use JetStream");
  jetstream_.reset(jetstream);
}

void Link::check_files(const Access& access) { connect_options(access, ""); }

void Link::check(natsStatus status, std::string_view action) const {
  if (status == NATS_OK) return;
  std::string cause = cause_of(status);
  // A server answers what it does not permit only aside, so that the request times out.
  const char* aside = nullptr;
  if (connection_ && natsConnection_GetLastError(connection_.get(), &aside) == NATS_NOT_PERMITTED)
    cause = aside;
  throw Error(
      fmt::format("{}: cannot {}: {}", servers_, action, cause),
      status == NATS_NO_RESPONDERS ? "start the server with JetStream: nats-server -js" : "");
}

void Link::check_open() const {
  if (natsConnection_IsClosed(connection_.get())) throw Error(servers_ + ": the connection ended");
}

size_t Link::largest_body() const {
  const auto payload = static_cast<size_t>(natsConnection_GetMaxPayload(connection_.get()));
  return payload - std::min(kHeadroomBytes, payload / 2);
}

const char* Link::ensure_stream(std::string_view subject) {
  const Stream& stream = stream_of(subject);
  const std::string all = std::string(stream.prefix) + '>';
  const char* subjects[] = {all.c_str()};
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = stream.name;
  config.Subjects = subjects;
  config.SubjectsLen = 1;
  config.Retention = stream.retention;
  config.MaxAge = stream.kept_ns;
  config.Duplicates = stream.ids_remembered_ns;
  config.MaxMsgsPerSubject = stream.most_on_a_subject;
  config.Replicas = replicas_;
  jsErrCode code = kNoErrorCode;
  const natsStatus status = js_AddStream(nullptr, jetstream(), &config, nullptr, &code);
  // An operator may have made it with other limits, which then stand.
  if (code != JSStreamNameExistErr) check(status, fmt::format("create {}", stream.name));
  return stream.name;
}

void Link::publish(const Parcel& parcel) {
  stream_of(parcel.subject);
  const std::string& name = parcel.name.empty() ? parcel.subject : parcel.name;
  if (parcel.body.size() > largest_body()) {
    throw Undeliverable(fmt::format("{}: it takes {} bytes, and the server accepts {}", name,
                                    parcel.body.size(), largest_body()),
                        "raise max_payload in the server's configuration");
  }
  natsMsg* made = nullptr;
  check(natsMsg_Create(&made, parcel.subject.c_str(), nullptr, parcel.body.data(),
                       static_cast<int>(parcel.body.size())),
        "make a message");
  const NatsMessage message(made);
  if (!parcel.name.empty()) natsMsgHeader_Set(made, kNameHeader, parcel.name.c_str());
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MsgId = parcel.id.empty() ? nullptr : parcel.id.c_str();
  options.MaxWait = kReplyMs + std::ssize(parcel.body) / kLeastBytesPerMs;
  jsErrCode code = kNoErrorCode;
  const auto send = [&] { return js_PublishMsg(nullptr, jetstream(), made, &options, &code); };
  natsStatus status = send();
  if (status == NATS_NO_RESPONDERS) {
    ensure_stream(parcel.subject);
    status = send();
  }
  if (code == JSStreamMessageExceedsMaximumErr)
    throw Undeliverable(name + ": it is too large for the stream", "raise its max_msg_size");
  check(status, "publish");
}

std::optional<std::string> Link::last_on(const std::string& subject) {
  natsMsg* found = nullptr;
  jsErrCode code = kNoErrorCode;
  const natsStatus status =
      js_GetLastMsg(&found, jetstream(), stream_of(subject).name, subject.c_str(), nullptr, &code);
  const NatsMessage message(found);
  if (code == JSNoMessageFoundErr || code == JSStreamNotFoundErr) return std::nullopt;
  check(status, "read " + subject);
  return body_of(found);
}

Subscription Link::listen(const std::string& subject) {
  natsSubscription* subscription = nullptr;
  check(natsConnection_SubscribeSync(&subscription, connection_.get(), subject.c_str()),
        "subscribe to " + subject);
  return Subscription(subscription);
}

}  // namespace telltale::fleet
