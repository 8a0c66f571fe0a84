#include <fmt/core.h>

#include <deque>
#include <unordered_set>

#include "fleet/names.h"
#include "service/server/attendance.h"

namespace telltale {
namespace {

constexpr int kFindingsAtOnce = 500;
/// A server that was killed sends again what it had not yet marked as done: some seconds' worth.
constexpr size_t kIdsRemembered = 200'000;

class RecentIds {
 public:
  /// Returns whether it is new.
  bool add(const std::string& id) {
    const std::string key = fleet::id_of(id);  // Its length is the sender's choice.
    if (!ids_.insert(key).second) return false;
    order_.push_back(key);
    if (order_.size() > kIdsRemembered) {
      ids_.erase(order_.front());
      order_.pop_front();
    }
    return true;
  }

 private:
  std::unordered_set<std::string> ids_;
  std::deque<std::string> order_;
};

/// What cannot be read is still told, since it may have been an alarm.
Notice notice_in(const fleet::Delivery& delivery) {
  const std::string sender = delivery.parcel.subject.substr(fleet::kFindings.size());
  Notice notice;
  try {
    notice = Notice::parse(delivery.parcel.body);
  } catch (const Error& error) {
    notice = Notice::of({.run = delivery.parcel.subject,
                         .blindness = {fmt::format("a message cannot be read: {}", error.what())},
                         .trouble = "fleet"});
    notice.stamp({fleet::id_of(sender + delivery.parcel.body), delivery.stored_unix_ns});
    notice.text.clear();
  }
  // The server can check who may use a subject, and cannot check what they say of themselves.
  if (notice["host"].empty() || fleet::host_token(notice["host"]) != sender)
    notice.finding["host"] = sender;
  if (notice["time"].empty()) notice.finding["time"] = timestamp(delivery.stored_unix_ns);
  return notice;
}

}  // namespace

void collect(Service& service, const ServerJob& job, const std::string& name) {
  Attendance attendance(service, job, "collecting findings");
  RecentIds seen;
  const auto write = [&](std::span<const fleet::Delivery> deliveries) {
    const fleet::Claim claim(deliveries);
    for (const fleet::Delivery& delivery : deliveries) {
      const Notice notice = notice_in(delivery);
      const bool is_new = seen.add(notice["host"] + ' ' + notice["id"]);
      service.meters().add(Meter::kFleetMessages, is_new ? "received" : "repeated");
      if (is_new && !service.excepts(notice)) service.teller().tell(notice);
    }
    return service.teller().settle([&] { return !job.drains && !attendance.has_ended(); });
  };
  attendance.run([&](fleet::Link& link) {
    fleet::Queue queue(link, name, fleet::kFindings);
    while (attendance.goes_on()) {
      const std::vector<fleet::Delivery> deliveries = queue.fetch(kFindingsAtOnce);
      if (deliveries.empty()) {
        attendance.note_idle(queue);
      } else if (write(deliveries)) {
        for (const fleet::Delivery& delivery : deliveries) delivery.acknowledge();
      } else {
        service.teller().note("the server keeps what was not written, for the next start");
        service.teller().note_loss();
        attendance.give_up();
      }
    }
    link.flush();
  });
}

}  // namespace telltale
