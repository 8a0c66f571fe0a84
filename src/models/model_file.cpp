#include "models/model_file.h"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <charconv>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "models/model_document.h"

namespace telltale {
namespace {

constexpr std::string_view kMagic = "telltale-model ";
constexpr size_t kMaxModelBytes = size_t{1} << 30;

std::string first_line(int version, std::string_view body) {
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return fmt::format("{}{} {:08x}\n", kMagic, version, checksum);
}

bool starts_with(const std::string& path, std::string_view mark) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;  // A pipe cannot be reread.
  std::string start(mark.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == mark;
}

}  // namespace

std::string seal(const Sealed& sealed) {
  return first_line(sealed.version, sealed.body).append(sealed.body);
}

Sealed unseal(std::string_view bytes, std::string_view name) {
  if (!bytes.starts_with(kMagic)) {
    throw Error(
        fmt::format("{}: {}", name, bytes.empty() ? "the file is empty" : "not a Telltale model"),
        "make a model with: telltale train DATA -o MODEL");
  }
  int version = 0;
  std::from_chars(bytes.data() + kMagic.size(), bytes.data() + bytes.size(), version);
  if (version > kMonitorFormatVersion) {
    throw Error(fmt::format("{}: the model has format {}, and this Telltale reads up to {}", name,
                            version, kMonitorFormatVersion),
                "upgrade Telltale");
  }
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(first_line(version, body))) {
    throw Error(fmt::format("{}: the model is cut short or damaged: its checksum is wrong", name),
                "copy it again, or train it anew");
  }
  return {version, body};
}

std::string encode_model(const Model& model) {
  return seal({kModelFormatVersion, model_to_document(model)});
}

Model decode_model(std::string_view bytes, std::string_view name) {
  const auto [version, body] = unseal(bytes, name);
  if (version == kMonitorFormatVersion) {
    throw Error(fmt::format("{}: the model is a monitor of states (--kind marcnnet)", name),
                "it serves scan, explain, watch, eval and inspect, on files or a pipe");
  }
  try {
    Model model = model_from_document(body);
    model.stored_format = version;
    return model;
  } catch (const std::exception& failure) {
    throw Error(fmt::format("{}: the model is malformed: {}", name, failure.what()));
  }
}

std::string read_model_bytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::error_code unknown_size;
  const size_t size = std::filesystem::file_size(path, unknown_size);
  if (size <= kMaxModelBytes) bytes.reserve(size);
  std::array<char, 1 << 16> chunk;
  do {
    file.read(chunk.data(), chunk.size());
    bytes.append(chunk.data(), file.gcount());
    if (bytes.size() > kMaxModelBytes) throw Error(path + ": a model may take at most 1 GiB");
  } while (file && bytes.starts_with(kMagic));
  if (!file.is_open() || file.bad()) throw system_failure(path, "cannot read the model");
  return bytes;
}

Model load_model(const std::string& path) { return decode_model(read_model_bytes(path), path); }

bool is_model_file(const std::string& path) { return starts_with(path, kMagic); }

bool is_monitor_file(const std::string& path) {
  return starts_with(path, fmt::format("{}{} ", kMagic, kMonitorFormatVersion));
}

}  // namespace telltale
