#include "watch/codes.h"

#include <utility>

namespace telltale {
namespace {

using Role = Codes::Role;

/// A recording needs an id for each role of a site. They stay below 2^53, which JSON can hold.
constexpr int kRoleShift = 51;

live::Code code_of(const std::shared_ptr<const CodeSite>& found, Role role, uint64_t id) {
  const auto add_source = [found](Site& site) {
    CodeSite at = *found;
    at.offset = site.address;
    SourcePlace place = locate(at);
    site.symbol = std::move(place.symbol);
    site.file = std::move(place.file);
    site.line = place.line;
  };
  live::Code code{.id = id,
                  .site = {.address = found->offset - (role == Role::kReturnedTo ? 1 : 0),
                           .module = found->module,
                           .loop_start = found->loop_start,
                           .loop_end = found->loop_end},
                  .locate = add_source,
                  .function_start = found->function_start,
                  .decoded = found->decoded,
                  .mix = {found->mix.begin(), found->mix.end()}};
  if (role == Role::kHarmlessSend) {
    std::swap(code.mix[mix_channel("code.syscall.send")],
              code.mix[mix_channel("code.syscall.write")]);
  }
  return code;
}

}  // namespace

std::shared_ptr<const live::Code> Codes::of(const std::shared_ptr<const CodeSite>& site,
                                            Role role) {
  const uint64_t id = site->id | static_cast<uint64_t>(role) << kRoleShift;
  std::shared_ptr<const live::Code>& code = by_id_[site->id % by_id_.size()];
  if (!code || code->id != id) code = std::make_shared<const live::Code>(code_of(site, role, id));
  return code;
}

}  // namespace telltale
