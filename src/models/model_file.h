#pragma once

#include <string>
#include <string_view>

#include "models/model.h"

// A model file is the line "telltale-model VERSION CRC32" and one CBOR map; see docs/models.md.
namespace telltale {

inline constexpr int kModelFormatVersion = 2;
/// The map of this format holds a `Monitor` instead.
inline constexpr int kMonitorFormatVersion = 3;

std::string encode_model(const Model& model);

/// `name` is for messages. Throws if the bytes are not a whole, sound model.
Model decode_model(std::string_view bytes, std::string_view name);

Model load_model(const std::string& path);

/// Whether the file starts as a model does.
bool is_model_file(const std::string& path);
bool is_monitor_file(const std::string& path);

// The container, which models and monitors share.
struct Sealed {
  int version;
  std::string_view body;
};

std::string seal(const Sealed& sealed);
Sealed unseal(std::string_view bytes, std::string_view name);
std::string read_model_bytes(const std::string& path);

}  // namespace telltale
