#include "fleet/models.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "fleet/names.h"

namespace telltale::fleet {
namespace {

/// In case the news was missed.
constexpr std::chrono::minutes kAskEvery(5);
constexpr size_t kLargestPart = size_t{256} << 10;
constexpr size_t kMostParts = 4096;

/// "ID SET PARTS".
struct Label {
  std::string id;
  size_t set = 0;
  size_t parts = 0;
};

std::string label_subject(const std::string& group) {
  return fmt::format("{}{}.current", kModels, group);
}

std::string part_subject(const std::string& group, size_t set, size_t part) {
  return fmt::format("{}{}.{}.{}", kModels, group, set, part);
}

std::optional<Label> current_label(Link& link, const std::string& group) {
  const std::optional<std::string> text = link.last_on(label_subject(group));
  if (!text) return std::nullopt;
  Label label;
  if (!(std::istringstream(*text) >> label.id >> label.set >> label.parts))
    return Label{id_of(*text)};
  return label;
}

}  // namespace

void deploy_model(Link& link, const std::string& group, std::string_view bytes) {
  const std::optional<Label> last = current_label(link, group);
  const size_t part_size = std::min(kLargestPart, link.largest_body());
  const Label label{id_of(bytes), last && last->set == 0 ? 1U : 0U,
                    (bytes.size() + part_size - 1) / part_size};
  if (label.parts > kMostParts)
    throw Error("the model is too large for this server", "raise its max_payload");
  for (size_t part = 0; part < label.parts; ++part) {
    link.publish({.subject = part_subject(group, label.set, part),
                  .body = std::string(bytes.substr(part * part_size, part_size))});
  }
  link.publish({.subject = label_subject(group),
                .body = fmt::format("{} {} {}", label.id, label.set, label.parts)});
}

ModelFeed::ModelFeed(Link& link, std::string group)
    : link_(link), group_(std::move(group)), news_(link.listen(label_subject(group_))) {}

std::optional<std::string> ModelFeed::next(std::string& known_id) {
  const auto now = std::chrono::steady_clock::now();
  for (natsMsg* heard = nullptr; natsSubscription_NextMsg(&heard, news_.get(), 0) == NATS_OK;) {
    // The news can outrun the stream's own copy, so what is not there yet is asked for again.
    announced_ = body_of(NatsMessage(heard).get());
    due_ = now;
  }
  if (now < due_) return std::nullopt;
  const std::optional<Label> label = current_label(link_, group_);
  const bool lags = !announced_.empty() && (!label || !announced_.starts_with(label->id));
  announced_.clear();
  due_ = now + (lags ? std::chrono::seconds(1) : kAskEvery);
  if (!label || label->id == known_id) return std::nullopt;

  std::string bytes;
  for (size_t part = 0; part < std::min(label->parts, kMostParts); ++part)
    bytes += link_.last_on(part_subject(group_, label->set, part)).value_or("");
  known_id = label->id;
  return id_of(bytes) == label->id ? bytes : "";
}

}  // namespace telltale::fleet
