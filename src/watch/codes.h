#pragma once

#include <array>
#include <memory>

#include "code/code_site.h"
#include "recording/live.h"

namespace telltale {

/// Gives sites the form that events have, and remembers the latest, since hot ones keep coming.
class Codes {
 public:
  enum class Role : uint8_t {
    kSampled,
    kHarmlessSend,  ///< A large send, or one that stays on the machine, which counts as a write.
    kReturnedTo,    ///< Stands for the call just before it.
  };

  std::shared_ptr<const live::Code> of(const std::shared_ptr<const CodeSite>& site, Role role);

 private:
  std::array<std::shared_ptr<const live::Code>, 1024> by_id_;
};

}  // namespace telltale
