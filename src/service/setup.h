#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "models/model.h"
#include "service/settings.h"

namespace telltale {

/// A model, with the checksum that its file starts with.
struct NamedModel {
  Model model;
  std::string id;
  bool is_from_fleet = false;
};

std::shared_ptr<const NamedModel> named_model(std::string_view bytes, const std::string& name,
                                              bool is_from_fleet = false);
/// The bytes of a model file, or of the built-in model for no path.
std::string model_bytes(const std::string& path);
std::shared_ptr<const NamedModel> model_at(const std::string& path, bool is_from_fleet = false);
/// What ends the first line of a model file.
std::string stated_checksum(std::string_view bytes);

/// What a service runs with. It is replaced only as a whole.
struct Setup {
  Settings settings;
  std::shared_ptr<const NamedModel> model;  ///< Null if the service judges nothing itself.
};

/// What a kind of service needs.
struct Role {
  enum class Models : uint8_t { kNone, kWindowed, kAny };

  Models models = Models::kNone;
  bool is_agent = true;  ///< It spools findings for the fleet, if there is one.
  bool is_live = true;   ///< Its source cannot wait for an output.
  bool reloads = true;
  bool resumes = false;  ///< It is given again what an earlier run may have written.
};

/// Throws if the settings name something that could never work. It opens no connection.
void check_setup(const Setup& setup, const Role& role);

}  // namespace telltale
