#pragma once

#include "learn/monitor/takes.h"
#include "models/monitor/monitor.h"

namespace telltale {

/// Sets how long a program may go unseen, and how long something foreign may show: half as long
/// again as the least that leaves the benign runs without an alert. Warns where none does.
void calibrate_patience(Corpus& corpus, Monitor& monitor);

}  // namespace telltale
