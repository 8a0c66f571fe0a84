#include "report/alerts/notice.h"

#include <fmt/chrono.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <functional>

#include "base/clock.h"
#include "base/error.h"
#include "report/finding.h"
#include "report/text_table.h"

namespace telltale {
namespace {

constexpr int64_t kNsInSecond = 1'000'000'000;

/// Refuses what no finding is like. The parser's time grows with the square of either count.
class FindingLimits {
 public:
  bool operator()(int depth, Json::parse_event_t event, Json& /*parsed*/) {
    if (depth >= kDeepest) throw Error("it is nested too deeply for a finding");
    if (event == Json::parse_event_t::object_start) keys_[depth + 1] = 0;
    objects_ += event == Json::parse_event_t::object_start;
    keys_[depth] += event == Json::parse_event_t::key;
    others_ += event == Json::parse_event_t::value || event == Json::parse_event_t::array_start;
    if (objects_ > kMostObjects || keys_[depth] > kMostKeys || others_ > kMostOthers)
      throw Error("it has too many parts for a finding");
    return true;
  }

 private:
  static constexpr int kDeepest = 16;
  static constexpr size_t kMostKeys = 256;
  static constexpr size_t kMostObjects = 4 * kMostPlacesSent;
  static constexpr size_t kMostOthers = 50 * kMostPlacesSent;

  std::array<size_t, kDeepest + 1> keys_{};  ///< Of the object that is open at each depth.
  size_t objects_ = 0;
  size_t others_ = 0;
};

std::string process_in(const Json& place) {
  std::string text = text_at(place, "program");
  if (text.empty()) return "";
  if (const auto pid = place.find("pid"); pid != place.end() && pid->is_number())
    text += fmt::format(" ({})", pid->dump());
  if (const std::string container = text_at(place, "container"); !container.empty())
    text += " in container " + container.substr(0, 12);
  if (const std::string symbol = text_at(place, "symbol"); !symbol.empty()) text += ", " + symbol;
  return text;
}

}  // namespace

std::string text_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

std::string timestamp(int64_t unix_ns) {
  return fmt::format("{:%FT%T}.{:06}Z", fmt::gmtime(unix_ns / kNsInSecond),
                     unix_ns % kNsInSecond / 1000);
}

Notice Notice::of(const Finding& finding) {
  return {finding_object(finding), finding_text(finding, true)};
}

Notice Notice::parse(std::string_view json) {
  FindingLimits limits;
  Notice notice{Json::parse(json, std::ref(limits), false)};
  if (notice["id"].empty() || notice["verdict"].empty())
    throw Error("it is not a JSON object with an id and a verdict");
  return notice;
}

void Notice::stamp(const Stamp& stamp) {
  Json stamped{{"id", stamp.id}};
  if (stamp.unix_ns > 0) stamped["time"] = timestamp(stamp.unix_ns);
  put(stamped, "host", stamp.host);
  put(stamped, "model", stamp.model);
  stamped.update(finding);
  finding = std::move(stamped);
}

std::string Notice::operator[](const char* key) const { return text_at(finding, key); }

const Json& Notice::places() const {
  static const Json none = Json::array();
  const auto found = finding.find("where");
  return found != finding.end() && found->is_array() ? *found : none;
}

const Json& Notice::place() const {
  static const Json nowhere = Json::object();
  return !places().empty() && places()[0].is_object() ? places()[0] : nowhere;
}

Severity Notice::severity() const {
  const std::string verdict = (*this)["verdict"];
  if (verdict == "benign") return Severity::kLow;
  return verdict == "malicious" ? Severity::kHigh : Severity::kMedium;
}

int64_t Notice::unix_ns() const {
  constexpr int kLastYear = 2200 - 1900;  // Nanoseconds overflow soon after.
  const std::string time = (*this)["time"];
  std::tm parts{};
  const char* rest = ::strptime(time.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr || parts.tm_year < 70 || parts.tm_year > kLastYear) return unix_now_ns();
  const double fraction = *rest == '.' ? std::fmin(std::strtod(rest, nullptr), 1) : 0;
  return ::timegm(&parts) * kNsInSecond + std::llround(fraction * 1e6) * 1000;
}

std::string Notice::label() const {
  for (const char* key : {"behaviour", "activity", "trouble"}) {
    if (std::string label = (*this)[key]; !label.empty()) return label;
  }
  return (*this)["verdict"];
}

std::string Notice::title() const {
  constexpr std::array kKinds{"Activity", "Not seen", "Malicious behaviour"};
  const char* kind =
      (*this)["trouble"].empty() ? kKinds[static_cast<size_t>(severity())] : "Trouble in watching";
  return label() == (*this)["verdict"] ? kind : fmt::format("{}: {}", kind, label());
}

std::string Notice::summary() const {
  const std::string process = process_in(place());
  const std::string reason = (*this)["reason"];
  const std::string subject = process.empty() ? (*this)["run"] : process;
  const bool is_own = subject == kOwnRun && !(*this)["trouble"].empty();
  return printable(fmt::format("{}{}{}{}", title(), is_own ? "" : " in " + subject,
                               reason.empty() ? "" : ": ", reason));
}

}  // namespace telltale
