#pragma once

#include <functional>

#include "cli/commands.h"
#include "explain/finding.h"
#include "service/service.h"

namespace telltale {

/// The settings file, with the flags over it. Without any output, findings go to standard output
/// in `usual_format`, unless that is null.
Settings settings_of(const Arguments& arguments, const char* usual_format);

/// The same, and throws unless they name a server.
Settings fleet_settings_of(const Arguments& arguments, const char* usual_format);

/// Runs `job` in a service, and returns its exit code unless something was lost. With `--check`,
/// it only checks the setup.
int serve(const Arguments& arguments, const Role& role, const std::function<Settings()>& settings,
          const std::function<int(Service&)>& job);

/// Says so if nothing was found, and returns the exit code.
int end_watch(Service& service, Verdict verdict, const Blindness& doubt);

}  // namespace telltale
