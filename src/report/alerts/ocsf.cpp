// The Detection Finding class of the Open Cybersecurity Schema Framework.

#include "report/alerts/attack.h"
#include "report/alerts/formats.h"

namespace telltale {
namespace {

constexpr const char* kOcsfVersion = "1.3.0";
constexpr int kFindingsCategory = 2;
constexpr int kDetectionFinding = 2004;
constexpr int kCreate = 1;
constexpr int kStatusNew = 1;
constexpr int kLearningAnalytic = 4;
constexpr int kRegularFile = 1;
constexpr int kUnknownDevice = 0;
/// By `Severity`.
constexpr std::pair<int, const char*> kOcsfSeverities[] = {{2, "Low"}, {3, "Medium"}, {4, "High"}};

Json ocsf_process(const Json& place) {
  Json process{{"pid", place["pid"]}};
  put(process, "name", text_at(place, "program"));
  if (const std::string path = text_at(place, "executable"); !path.empty()) {
    process["file"] = {
        {"name", path.substr(path.rfind('/') + 1)}, {"path", path}, {"type_id", kRegularFile}};
  }
  if (const std::string container = text_at(place, "container"); !container.empty())
    process["container"] = {{"uid", container}};
  return process;
}

Json ocsf_info(const Notice& notice) {
  Json info{{"uid", notice["id"]},
            {"title", notice.title()},
            {"desc", notice.summary()},
            {"types", {notice.label()}}};
  if (const std::string model = notice["model"]; !model.empty())
    info["analytic"] = {{"type_id", kLearningAnalytic}, {"name", "Telltale model"}, {"uid", model}};
  if (const Technique* technique = technique_of(notice.label())) {
    info["attacks"].push_back(
        {{"technique", {{"uid", technique->id}, {"name", technique->name}}},
         {"tactic", {{"uid", technique->tactic_id}, {"name", technique->tactic}}}});
  }
  return info;
}

}  // namespace

std::string ocsf_line(const Notice& notice, bool /*is_local*/) {
  const auto [severity_id, severity] = kOcsfSeverities[static_cast<size_t>(notice.severity())];
  const Json product{
      {"name", "Telltale"}, {"vendor_name", "Telltale"}, {"version", TELLTALE_VERSION}};
  Json event{{"category_uid", kFindingsCategory},
             {"category_name", "Findings"},
             {"class_uid", kDetectionFinding},
             {"class_name", "Detection Finding"},
             {"activity_id", kCreate},
             {"activity_name", "Create"},
             {"type_uid", 100 * kDetectionFinding + kCreate},
             {"type_name", "Detection Finding: Create"},
             {"time", notice.unix_ns() / 1'000'000},
             {"severity_id", severity_id},
             {"severity", severity},
             {"status_id", kStatusNew},
             {"status", "New"},
             {"message", notice.summary()},
             {"metadata",
              {{"version", kOcsfVersion},
               {"uid", notice["id"]},
               {"product", product},
               {"profiles", Json::array({"host", "container"})}}},
             {"finding_info", ocsf_info(notice)}};
  if (const std::string host = notice["host"]; !host.empty())
    event["device"] = {{"type_id", kUnknownDevice}, {"hostname", host}};
  if (const Json& place = notice.place(); place.contains("pid") && place["pid"].is_number_integer())
    event["evidences"].push_back({{"process", ocsf_process(place)}});
  event["unmapped"] = notice.finding;
  return json_line(event);
}

}  // namespace telltale
