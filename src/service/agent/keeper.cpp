#include "service/agent/keeper.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "fleet/spool.h"

namespace telltale {
namespace {

/// Each takes the watcher's time.
constexpr size_t kMostClipsAtOnce = 8;

/// Deletes the oldest. It touches no file that it could not have written, and never the newest.
void prune_clips(const KeepSettings& keep) {
  std::vector<std::tuple<std::filesystem::file_time_type, uintmax_t, std::filesystem::path>> files;
  std::error_code gone;
  for (const auto& file : std::filesystem::directory_iterator(keep.folder, gone)) {
    if (::fnmatch("finding-*-*-5*-*-*.tt", file.path().filename().c_str(), 0) != 0) continue;
    if (const uintmax_t size = file.file_size(gone); !gone)
      files.emplace_back(file.last_write_time(gone), size, file.path());
  }
  std::ranges::sort(files, std::greater());
  for (double bytes = 0; const auto& [time, size, path] : files) {
    if (std::exchange(bytes, bytes + size) > 0 && bytes > keep.most_mb * 1e6)
      std::filesystem::remove(path, gone);
  }
}

}  // namespace

void Keeper::Clip::add(const live::Event& event) const {
  const int32_t whose = pid_of(event);
  if (pid < 0 || whose < 0 || whose == pid) writer->write(event);
}

std::string Keeper::keep(const std::string& id, int32_t pid, const History& history,
                         int64_t now_ns) {
  const KeepSettings& settings = service_.settings().keep;
  if (settings.folder.empty()) return "";
  if (clips_.size() == kMostClipsAtOnce) {
    end(clips_.front(), now_ns);
    clips_.pop_front();
  }
  std::string path = fmt::format("{}/finding-{}.tt", settings.folder, id);
  std::error_code absent;
  const bool existed = std::filesystem::exists(path, absent);
  try {
    fleet::make_private_folder(settings.folder);
    Clip clip{std::make_unique<LiveWriter>(path, header_, run_, history.start_ns()), pid,
              now_ns + std::llround(settings.after_s * 1e9)};
    history.retell([&](const live::Event& event) { clip.add(event); });
    clip.writer->flush();
    clips_.push_back(std::move(clip));
  } catch (const Error& error) {
    if (!existed) std::filesystem::remove(path, absent);
    fail(error);
    return "";
  }
  service_.meters().set(Meter::kHealthy, "recordings", 1);
  return path;
}

void Keeper::add(const live::Event& event) {
  if (std::holds_alternative<live::End>(event)) {
    for (const Clip& clip : std::exchange(clips_, {})) end(clip, live::time_of(event));
  }
  tend(live::time_of(event));
  for (const Clip& clip : clips_) clip.add(event);
}

void Keeper::tend(int64_t now_ns) {
  std::erase_if(clips_, [&](const Clip& clip) {
    if (now_ns > clip.end_ns) end(clip, clip.end_ns);
    return now_ns > clip.end_ns;
  });
}

void Keeper::end(const Clip& clip, int64_t now_ns) {
  try {
    clip.writer->write(live::End{now_ns});
  } catch (const Error& error) {
    fail(error);
  }
  prune_clips(service_.settings().keep);
}

void Keeper::fail(const Error& error) {
  // Each failure names another file, so its words would never be a repeat.
  if (Teller& teller = service_.teller(); teller.is_due("keeping"))
    teller.complain("recording", Error(fmt::format("cannot keep recordings: {}", error.what())));
  service_.meters().set(Meter::kHealthy, "recordings", 0);
}

}  // namespace telltale
