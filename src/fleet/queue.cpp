#include "fleet/queue.h"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace telltale::fleet {
namespace {

constexpr int64_t kAcknowledgeWithinNs = 5'000'000'000;
constexpr std::chrono::nanoseconds kRenewEvery(kAcknowledgeWithinNs / 4);
constexpr int64_t kFetchMs = 400;
constexpr int64_t kMostReaders = 10'000;

Delivery delivery_of(natsMsg* message) {
  Delivery delivery{.parcel = {.subject = natsMsg_GetSubject(message), .body = body_of(message)},
                    .message = NatsMessage(message)};
  if (const char* name = nullptr; natsMsgHeader_Get(message, kNameHeader, &name) == NATS_OK)
    delivery.parcel.name = name;
  if (jsMsgMetaData* about = nullptr; natsMsg_GetMetaData(&about, message) == NATS_OK) {
    delivery.stored_unix_ns = about->Timestamp;
    delivery.attempt = about->NumDelivered;
    jsMsgMetaData_Destroy(about);
  }
  return delivery;
}

}  // namespace

Claim::Claim(std::span<const Delivery> deliveries)
    : renewer_([deliveries](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleep;
        while (!sleep.wait_for(lock, stop, kRenewEvery, [&] { return stop.stop_requested(); })) {
          for (const Delivery& delivery : deliveries)
            natsMsg_InProgress(delivery.message.get(), nullptr);
        }
      }) {}

Queue::Queue(Link& link, const std::string& name, std::string_view prefix)
    : link_(link), name_(name), stream_(link.ensure_stream(prefix)) {
  const std::string subjects = std::string(prefix) + '>';
  jsConsumerInfo* existing = nullptr;
  const natsStatus found =
      js_GetConsumerInfo(&existing, link.jetstream(), stream_, name.c_str(), nullptr, nullptr);
  jsConsumerInfo_Destroy(existing);
  // A subscription that creates its consumer would also delete it at its end.
  if (found == NATS_NOT_FOUND) {
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.Durable = name.c_str();
    config.FilterSubject = subjects.c_str();
    config.DeliverPolicy = js_DeliverAll;
    config.AckPolicy = js_AckExplicit;
    config.AckWait = kAcknowledgeWithinNs;
    config.MaxWaiting = config.MaxAckPending = kMostReaders;
    link.check(js_AddConsumer(nullptr, link.jetstream(), stream_, &config, nullptr, nullptr),
               "create the consumer " + name);
  }
  jsSubOptions binding;
  jsSubOptions_Init(&binding);
  binding.Stream = stream_;
  binding.Consumer = name.c_str();
  natsSubscription* subscription = nullptr;
  link.check(js_PullSubscribe(&subscription, link.jetstream(), subjects.c_str(), name.c_str(),
                              nullptr, &binding, nullptr),
             "read from " + name);
  subscription_.reset(subscription);
}

std::vector<Delivery> Queue::fetch(int most) {
  natsMsgList list{};
  const natsStatus status =
      natsSubscription_Fetch(&list, subscription_.get(), most, kFetchMs, nullptr);
  std::vector<Delivery> deliveries;
  for (natsMsg*& message : std::span(list.Msgs, list.Count))
    deliveries.push_back(delivery_of(std::exchange(message, nullptr)));
  natsMsgList_Destroy(&list);
  link_.check_open();
  if (status != NATS_TIMEOUT) link_.check(status, "fetch");
  return deliveries;
}

bool Queue::is_done() {
  jsConsumerInfo* info = nullptr;
  link_.check(
      js_GetConsumerInfo(&info, link_.jetstream(), stream_, name_.c_str(), nullptr, nullptr),
      "ask what is left");
  const bool is_done = info->NumPending == 0 && info->NumAckPending == 0;
  jsConsumerInfo_Destroy(info);
  return is_done;
}

}  // namespace telltale::fleet
