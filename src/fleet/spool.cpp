#include "fleet/spool.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/clock.h"
#include "base/output_file.h"
#include "fleet/names.h"

namespace telltale::fleet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kParcelMagic = "telltale-parcel 1 ";
constexpr const char* kParcelExtension = ".parcel";

/// A file takes whole blocks.
size_t on_disk(size_t bytes) { return (bytes + 4095) / 4096 * 4096; }

/// A line with the checksum, a line for each of the three names, and the body.
std::string packed(const Parcel& parcel) {
  const std::string rest =
      fmt::format("{}\n{}\n{}\n{}", parcel.subject, parcel.id, parcel.name, parcel.body);
  return fmt::format("{}{}\n{}", kParcelMagic, id_of(rest), rest);
}

Parcel unpacked(std::string_view bytes, const fs::path& path) {
  const auto take_line = [&bytes] {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(bytes.size(), line.size() + 1));
    return std::string(line);
  };
  const std::string first = take_line();
  if (first != std::string(kParcelMagic) + id_of(bytes))
    throw Undeliverable(path.string() + ": the spooled message is damaged");
  return {take_line(), take_line(), take_line(), std::string(bytes)};
}

}  // namespace

void make_private_folder(const fs::path& folder) {
  std::error_code told_below;
  fs::create_directories(folder.parent_path(), told_below);
  if (::mkdir(folder.c_str(), 0700) != 0 && !(errno == EEXIST && fs::is_directory(folder)))
    throw system_failure(folder.string(), "cannot make the folder");
}

Spool::Spool(fs::path folder) : folder_(std::move(folder)) {
  std::error_code absent;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_, absent)) {
    const size_t bytes = file.file_size(absent);
    if (absent || file.path().extension() != kParcelExtension) continue;
    entries_.push_back({file.path().filename(), on_disk(bytes)});
    size_.bytes += on_disk(bytes);
  }
  std::ranges::sort(entries_, {}, &Entry::file);
  size_.parcels = entries_.size();
}

std::string Spool::store(const std::string& file, std::string_view bytes) const {
  try {
    make_private_folder(folder_);
    write_file(folder_ / file, bytes, 0600);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

void Spool::add(const Parcel& parcel, size_t most_bytes) {
  const std::string bytes = packed(parcel);
  Entry entry{fmt::format("{:020}-{}{}", unix_now_ns(), parcel.id, kParcelExtension),
              on_disk(bytes.size())};
  if (size().bytes + entry.bytes > most_bytes) {
    throw Error(fmt::format("{}: the spool is full", folder_.string()),
                "bring the server back, or raise spool_mb");
  }
  const std::string fault = store(entry.file, bytes);
  if (!fault.empty()) entry.unwritten = bytes;
  const std::lock_guard lock(mutex_);
  ++size_.parcels;
  size_.bytes += entry.bytes;
  size_.only_in_memory += !fault.empty();
  size_.fault = fault;
  entries_.push_back(std::move(entry));
}

void Spool::retry_disk() {
  std::unique_lock lock(mutex_);
  for (size_t i = 0; size_.only_in_memory > 0 && i < entries_.size(); ++i) {
    Entry& entry = entries_[i];  // Adding moves no entry, and only this thread removes any.
    if (entry.unwritten.empty()) continue;
    lock.unlock();
    const std::string fault = store(entry.file, entry.unwritten);
    lock.lock();
    size_.fault = fault;
    if (!fault.empty()) return;
    std::string().swap(entry.unwritten);
    --size_.only_in_memory;
  }
}

std::optional<Parcel> Spool::front() {
  for (;; pop()) {
    std::unique_lock lock(mutex_);
    if (entries_.empty()) return std::nullopt;
    const fs::path path = folder_ / entries_.front().file;
    if (!entries_.front().unwritten.empty()) return unpacked(entries_.front().unwritten, path);
    lock.unlock();

    const std::ifstream file(path, std::ios::binary);
    if (!file && errno == ENOENT) continue;  // Another process has sent it.
    if (!file) throw system_failure(path.string(), "cannot read");
    return unpacked((std::ostringstream() << file.rdbuf()).str(), path);
  }
}

void Spool::pop() {
  std::unique_lock lock(mutex_);
  const Entry entry = std::move(entries_.front());
  lock.unlock();
  std::error_code absent;  // If it stays, it is sent again, and the server knows its id.
  fs::remove(folder_ / entry.file, absent);
  lock.lock();
  entries_.pop_front();
  --size_.parcels;
  size_.bytes -= entry.bytes;
  size_.only_in_memory -= !entry.unwritten.empty();
}

Spool::Size Spool::size() const {
  const std::lock_guard lock(mutex_);
  return size_;
}

}  // namespace telltale::fleet
