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

}  // namespace

std::string encode_model(const Model& model) {
  const std::string body = model_to_document(model);
  return first_line(kModelFormatVersion, body) + body;
}

Model decode_model(std::string_view bytes, std::string_view name) {
  if (!bytes.starts_with(kMagic)) {
    throw Error(
        fmt::format("{}: {}", name, bytes.empty() ? "the file is empty" : "not a Telltale model"),
        "make a model with: telltale train DATA -o MODEL");
  }
  int version = 0;
  std::from_chars(bytes.data() + kMagic.size(), bytes.data() + bytes.size(), version);
  if (version > kModelFormatVersion) {
    throw Error(fmt::format("{}: the model has format {}, and this Telltale reads up to {}", name,
                            version, kModelFormatVersion),
                "upgrade Telltale");
  }
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(first_line(version, body))) {
    throw Error(fmt::format("{}: the model is cut short or damaged: its checksum is wrong", name),
                "copy it again, or train it anew");
  }
  try {
    Model model = model_from_document(body);
    model.stored_format = version;
    return model;
  } catch (const std::exception& failure) {
    throw Error(fmt::format("{}: the model is malformed: {}", name, failure.what()));
  }
}

Model load_model(const std::string& path) {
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
  return decode_model(bytes, path);
}

bool is_model_file(const std::string& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;  // A pipe cannot be reread.
  std::string start(kMagic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), kMagic.size());
  return start == kMagic;
}

}  // namespace telltale
