#pragma once

#include "recording/live.h"

namespace telltale::formats {

/// For a recording from before ticks had socket calls and trouble named its event: works those out
/// from the code's channels and the messages, as far as they tell.
void add_implied_fields(live::Log& log);

}  // namespace telltale::formats
