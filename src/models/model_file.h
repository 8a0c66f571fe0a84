#pragma once

#include <string>
#include <string_view>

#include "models/model.h"

// A model file is the line "telltale-model VERSION CRC32" and one CBOR map; see docs/models.md.
namespace telltale {

inline constexpr int kModelFormatVersion = 2;

std::string encode_model(const Model& model);

/// `name` is for messages. Throws if the bytes are not a whole, sound model.
Model decode_model(std::string_view bytes, std::string_view name);

Model load_model(const std::string& path);

/// Whether the file starts as a model does.
bool is_model_file(const std::string& path);

}  // namespace telltale
