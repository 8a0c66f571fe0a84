#pragma once

#include "fleet/link.h"

namespace telltale::fleet {

using ConnectOptions = Owned<natsOptions, natsOptions_Destroy>;

/// With the credentials and certificates loaded. Throws if one cannot be.
ConnectOptions connect_options(const Access& access, std::string_view host);

/// What the client library says of this thread's latest failure.
std::string cause_of(natsStatus status);

}  // namespace telltale::fleet
