#include <deque>
#include <optional>

#include "fleet/models.h"
#include "fleet/names.h"
#include "service/server/assessment.h"
#include "service/server/attendance.h"

namespace telltale {
namespace {

/// A recording is acknowledged only when the server has its findings. If the worker dies between
/// the two, another finds the same, under the same ids, which the server then drops.
class Worker {
 public:
  Worker(Service& service, const ServerJob& job)
      : service_(service), attendance_(service, job, "scoring recordings") {}

  void run() {
    attendance_.run([this](fleet::Link& link) { serve(link); });
  }

 private:
  void serve(fleet::Link& link) {
    const FleetSettings fleet = service_.settings().fleet;
    const std::string prefix = fleet::recordings_prefix(fleet.group);
    fleet::Queue queue(link, "workers-" + fleet.group, prefix);
    std::optional<fleet::ModelFeed> feed;
    if (fleet.takes_models) feed.emplace(link, fleet.group);
    if (!service_.setup().model->is_from_fleet) model_id_.clear();
    // Taking more while findings cannot be stored would use up the recordings' attempts.
    publish(link);
    while (attendance_.goes_on()) {
      // One at a time, so that none waits with a busy worker while another is idle.
      const std::vector<fleet::Delivery> deliveries = queue.fetch(1);
      if (const auto bytes = feed ? feed->next(model_id_) : std::nullopt) service_.offer(*bytes);
      if (deliveries.empty()) attendance_.note_idle(queue);
      for (const fleet::Delivery& delivery : deliveries) {
        score(link, delivery, delivery.parcel.subject.substr(prefix.size()));
        delivery.acknowledge();
      }
    }
    link.flush();
  }

  void score(fleet::Link& link, const fleet::Delivery& delivery, const std::string& host) {
    const fleet::Claim claim({&delivery, 1});
    Assessment assessment = assess(delivery, host, service_.setup());
    service_.meters().add(Meter::kScored, std::string(verdict_name(assessment.verdict)));
    for (Notice& notice : assessment.findings) {
      if (service_.excepts(notice)) continue;
      service_.teller().tell(notice);
      if (notice.severity() >= service_.settings().fleet.least)
        unsent_.push_back(std::move(notice));
    }
    publish(link);
  }

  void publish(fleet::Link& link) {
    for (; !unsent_.empty(); unsent_.pop_front()) {
      Notice& notice = unsent_.front();
      // A long run can have more places than a message holds. The strongest come first.
      std::string body;
      while (notice.places().size() > kMostPlacesSent ||
             ((body = json_line(notice.finding)).size() > link.largest_body() &&
              notice.places().size() > 1)) {
        Json& places = notice.finding["where"];
        places.erase(places.begin() + std::ssize(places) / 2, places.end());
      }
      try {
        link.publish({fleet::findings_subject(notice["host"]), notice["id"], "", body});
        service_.meters().add(Meter::kFleetMessages, "sent");
      } catch (const fleet::Undeliverable& error) {
        service_.meters().add(Meter::kFleetMessages, "lost");
        service_.teller().complain("fleet", error);
        service_.teller().note_loss();
      }
    }
  }

  Service& service_;
  Attendance attendance_;
  std::string model_id_;
  std::deque<Notice> unsent_;
};

}  // namespace

void work(Service& service, const ServerJob& job) { Worker(service, job).run(); }

}  // namespace telltale
