#include "recording/event_names.h"

namespace telltale {

bool is_probe(std::string_view event) {
  return event.find(':') != std::string_view::npos &&
         (event.starts_with("probe:") || event.starts_with("probe_") || event.starts_with("sdt_"));
}

}  // namespace telltale
