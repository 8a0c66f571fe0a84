#include "base/output_set.h"

#include <fmt/core.h>

#include <cstdio>
#include <random>

#include "base/error.h"
#include "base/signals_held.h"

namespace telltale {

OutputSet::~OutputSet() {
  files_.clear();
  for (; !new_folders_.empty(); new_folders_.pop_back()) ::rmdir(new_folders_.back().c_str());
}

void OutputSet::make_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  if (folder.empty() || std::filesystem::is_directory(folder, failure)) return;
  make_folder(folder.parent_path());
  if (std::filesystem::create_directory(folder, failure)) new_folders_.push_back(folder);
  if (failure)
    throw Error(fmt::format("{}: cannot make the folder: {}", folder.string(), failure.message()));
}

void OutputSet::add(const std::filesystem::path& path, std::string_view bytes) {
  std::unique_lock lock(mutex_);
  make_folder(path.parent_path());
  lock.unlock();
  auto file = std::make_unique<OutputFile>(path);
  file->write(bytes);
  file->sync();
  // A draft without a name lasts only while it is open, and descriptors can run out.
  if (file->is_draft_ && file->file_.get() > ::sysconf(_SC_OPEN_MAX) * 3 / 4) {
    file->give_hidden_name();
    file->file_ = Descriptor();
  }
  lock.lock();
  if (file->is_draft_) files_.push_back(std::move(file));
}

void OutputSet::commit() {
  const SignalsHeld held;
  const std::string ending = fmt::format(".old-{:08x}", std::random_device()());
  const auto aside = [&](const auto& file) { return file->path_ + ending; };
  try {
    for (auto file = files_.rbegin(); file != files_.rend(); ++file) {
      if (::rename((*file)->path_.c_str(), aside(*file).c_str()) != 0 && errno != ENOENT)
        throw system_failure((*file)->path_, "cannot replace");
    }
    for (const auto& file : files_) file->commit();
  } catch (const Error&) {
    for (const auto& file : files_) {
      if (!file->is_draft_) ::unlink(file->path_.c_str());
    }
    for (const auto& file : files_) ::rename(aside(file).c_str(), file->path_.c_str());
    throw;
  }
  for (const auto& file : files_) ::unlink(aside(file).c_str());
  new_folders_.clear();
}

}  // namespace telltale
