#include "service/setup.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "fleet/link.h"
#include "models/model_file.h"
#include "service/outputs/places.h"
#include "watch/builtin_model.h"
#include "watch/watcher.h"

namespace telltale {
namespace {

/// The folder is made when it is first needed, so the nearest that exists must allow that.
void check_folder(std::filesystem::path folder) {
  std::error_code absent;
  folder = std::filesystem::absolute(folder);
  while (!std::filesystem::exists(folder, absent) && folder.has_relative_path())
    folder = folder.parent_path();
  if (!std::filesystem::is_directory(folder, absent))
    throw Error(folder.string() + ": it is not a folder");
  if (::faccessat(AT_FDCWD, folder.c_str(), W_OK, AT_EACCESS) != 0)
    throw system_failure(folder.string(), "cannot write");
}

}  // namespace

std::shared_ptr<const NamedModel> named_model(std::string_view bytes, const std::string& name,
                                              bool is_from_fleet) {
  return std::make_shared<const NamedModel>(
      NamedModel{decode_model(bytes, name), stated_checksum(bytes), is_from_fleet});
}

std::string model_bytes(const std::string& path) {
  return path.empty() ? std::string(builtin_model_bytes()) : read_model_bytes(path);
}

std::shared_ptr<const NamedModel> model_at(const std::string& path, bool is_from_fleet) {
  return named_model(model_bytes(path), path, is_from_fleet);
}

std::string stated_checksum(std::string_view bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  return std::string(line.substr(line.rfind(' ') + 1));
}

void check_setup(const Setup& setup, const Role& role) {
  const Settings& settings = setup.settings;
  if (role.models == Role::Models::kWindowed) require_windows(setup.model->model);
  for (const OutputSettings& output : settings.outputs) check_place(output.place);
  if (!settings.keep.folder.empty()) check_folder(settings.keep.folder);
  if (!settings.fleet.is_used()) return;
  fleet::Link::check_files(settings.fleet.access);
  if (role.is_agent) check_folder(state_folder(settings));
}

}  // namespace telltale
