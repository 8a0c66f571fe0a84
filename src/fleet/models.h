#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "fleet/link.h"

// A model can be larger than a message. So it is stored in parts, and then a label that names them.
// Two sets of parts take turns, so that an interrupted deployment leaves the last one whole.
namespace telltale::fleet {

void deploy_model(Link& link, const std::string& group, std::string_view bytes);

/// Follows the model of a group. The link must outlive it.
class ModelFeed {
 public:
  ModelFeed(Link& link, std::string group);

  /// The bytes of the model, unless `known_id` is theirs; it then becomes so. They are empty if
  /// the server's copy is damaged. Only the first call and rare ones ask the server.
  std::optional<std::string> next(std::string& known_id);

 private:
  Link& link_;
  std::string group_;
  Subscription news_;
  std::string announced_;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace telltale::fleet
