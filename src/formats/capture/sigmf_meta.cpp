#include "formats/capture/sigmf_meta.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/checked_json.h"
#include "base/text.h"
#include "formats/input/decode.h"
#include "formats/input/limits.h"
#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxMetaBytes = size_t{64} << 20;
constexpr const char* kSimulatedKey = "telltale:simulated";

/// An object of the metadata, whose errors say which one it is.
class Fields {
 public:
  Fields(const Json& object, std::string place) : object_(object), place_(std::move(place)) {
    if (!object.is_object()) throw Error(place_ + " is not an object");
  }

  bool has(const char* key) const { return object_.contains(key) && !object_[key].is_null(); }

  double number(const char* key) const {
    if (!has(key)) return kMissing;
    if (!object_[key].is_number()) throw wrong(key, "a number");
    return object_[key];
  }

  uint64_t count(const char* key, uint64_t usual = 0) const {
    const double value = number(key);
    if (is_missing(value)) return usual;
    if (value < 0 || value > 0x1p53 || value != std::floor(value)) throw wrong(key, "a count");
    return static_cast<uint64_t>(value);
  }

  std::string text(const char* key) const {
    if (!has(key)) return {};
    if (object_[key].is_structured()) throw wrong(key, "text");
    return object_[key].is_string() ? object_[key].get<std::string>() : object_[key].dump();
  }

  std::vector<Fields> list(const char* key) const {
    std::vector<Fields> items;
    if (!has(key)) return items;
    if (!object_[key].is_array()) throw wrong(key, "a list");
    for (const Json& item : object_[key])
      items.emplace_back(item, fmt::format("{}: {}[{}]", place_, key, items.size()));
    return items;
  }

  Error wrong(const char* key, std::string_view what) const {
    return Error(fmt::format("{}: {} is not {}", place_, key, what));
  }

 private:
  const Json& object_;
  std::string place_;
};

Json parse(Input& input) {
  std::string_view text = input.peek();
  for (size_t had = 0; text.size() > had; text = input.peek(2 * had)) {
    had = text.size();
    if (had > kMaxMetaBytes)
      throw Error(
          fmt::format("{}: the metadata is over {} MiB", input.name(), kMaxMetaBytes >> 20));
  }
  try {
    return parse_bounded<Json>(text);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", input.name(), error.what()));
  } catch (const Json::exception& failure) {
    const std::string_view cause = failure.what();
    throw Error(fmt::format("{}: the metadata is not JSON:{}", input.name(),
                            cause.substr(cause.find(']') + 1, 160)));
  }
}

void read_segments(const Fields& root, uint64_t first_sample, SigmfMeta& meta) {
  const std::vector<Fields> segments = root.list("captures");
  for (const Fields& segment : segments) {
    const uint64_t start =
        std::max(segment.count("core:sample_start"), first_sample) - first_sample;
    if (!meta.headers.empty() && start < meta.headers.back().sample)
      throw segment.wrong("core:sample_start", "in order");
    meta.headers.push_back({start, segment.count("core:header_bytes")});
  }
  if (!segments.empty()) meta.info.tuned_hz = segments[0].number("core:frequency");
  if (segments.size() > 1) {
    meta.info.warnings.push_back(
        fmt::format("its {} segments are read as one signal without gaps", segments.size()));
  }
}

void read_annotations(const Fields& root, uint64_t first_sample, SigmfMeta& meta) {
  const double rate_hz = meta.info.sample_rate_hz;
  for (const Fields& entry : root.list("annotations")) {
    const uint64_t start = std::max(entry.count("core:sample_start"), first_sample) - first_sample;
    meta.least_samples = std::max(meta.least_samples, start);
    const double count =
        entry.has("core:sample_count") ? entry.count("core:sample_count") : HUGE_VAL;
    if (std::string label(trim(entry.text("core:label"))); !label.empty())
      meta.info.annotations.push_back(
          {std::move(label), start / rate_hz, (start + count) / rate_hz});
  }
}

}  // namespace

SigmfMeta read_sigmf_meta(Input input, double sample_rate_hz) {
  input = decoded(std::move(input));
  const Json document = parse(input);
  const Fields root(document, input.name());
  if (!root.has("global")) throw Error(input.name() + ": not SigMF metadata: it has no \"global\"");
  const Fields global(document["global"], input.name() + ": global");

  SigmfMeta meta;
  const std::optional<SampleType> type = SampleType::named(global.text("core:datatype"));
  if (!type) {
    throw Error(fmt::format("{}: core:datatype {} is not a type of SigMF", input.name(),
                            in_quotes(global.text("core:datatype"))),
                "the types are like cf32_le, ci16_le, cu8 and rf32_be");
  }
  meta.type = *type;
  meta.dataset = global.text("core:dataset");
  meta.trailing_bytes = global.count("core:trailing_bytes");
  meta.info.sample_rate_hz =
      is_missing(sample_rate_hz) ? global.number("core:sample_rate") : sample_rate_hz;
  meta.info.channels = global.count("core:num_channels", 1);
  if (meta.info.channels == 0 || meta.info.channels > kMaxChannels)
    throw global.wrong("core:num_channels", fmt::format("between 1 and {}", kMaxChannels));
  meta.info.simulated = global.text(kSimulatedKey) == "true";
  read_segments(root, global.count("core:offset"), meta);
  read_annotations(root, global.count("core:offset"), meta);
  return meta;
}

std::string sigmf_meta_text(const CaptureInfo& info, const std::string& description) {
  const Json extension{{"name", "telltale"}, {"version", "1.0.0"}, {"optional", true}};
  Json document{{"global",
                 {{"core:datatype", info.sample_type},
                  {"core:version", "1.2.0"},
                  {"core:sample_rate", info.sample_rate_hz},
                  {"core:description", description},
                  {"core:recorder", "Telltale"},
                  {"core:extensions", Json::array({extension})},
                  {kSimulatedKey, info.simulated}}},
                {"captures", Json::array({{{"core:sample_start", 0}}})},
                {"annotations", Json::array()}};
  for (const Annotation& annotation : info.annotations) {
    const int64_t start = std::llround(annotation.begin_s * info.sample_rate_hz);
    document["annotations"].push_back(
        {{"core:sample_start", start},
         {"core:sample_count", std::llround(annotation.end_s * info.sample_rate_hz) - start},
         {"core:label", annotation.label}});
  }
  return document.dump(2) + '\n';
}

}  // namespace telltale::formats
