#include "report/alerts/attack.h"

#include <utility>

#include "base/text.h"

namespace telltale {
namespace {

constexpr Technique kDiscovery{"T1046", "Network Service Discovery", "TA0007", "Discovery"};
constexpr Technique kDenial{"T1498", "Network Denial of Service", "TA0040", "Impact"};
constexpr Technique kEncryption{"T1486", "Data Encrypted for Impact", "TA0040", "Impact"};
constexpr Technique kHijacking{"T1496", "Resource Hijacking", "TA0040", "Impact"};

/// The built-in model's labels, and those that users' own data is likely to have.
constexpr std::pair<std::string_view, const Technique*> kTechniques[] = {
    {"scanning", &kDiscovery},    {"flooding", &kDenial},       {"ddos", &kDenial},
    {"encryption", &kEncryption}, {"ransomware", &kEncryption}, {"hashing", &kHijacking},
    {"miner", &kHijacking},       {"mining", &kHijacking},      {"cryptominer", &kHijacking},
};

}  // namespace

const Technique* technique_of(std::string_view label) {
  for (const auto& [name, technique] : kTechniques) {
    if (equal_ignoring_case(name, label)) return technique;
  }
  return nullptr;
}

}  // namespace telltale
