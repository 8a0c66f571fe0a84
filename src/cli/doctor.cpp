#include "sensors/doctor.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "report/json.h"
#include "report/text_table.h"

namespace telltale {

int run_doctor(const Arguments& arguments) {
  Json checks = Json::array();
  TextTable table({"", "check", "finding"});
  for (const Check& check : diagnose_host()) {
    checks.push_back({{"name", check.name}, {"ok", check.ok}, {"detail", check.detail}});
    put(checks.back(), "fix", check.fix);
    table.add({check.ok ? "ok" : "no", check.name, check.detail});
    if (!check.fix.empty()) table.add({"", "", "fix: " + check.fix});
  }
  print_result(arguments.json ? json_line({{"checks", checks}}) : table.str());
  return kExitFine;
}

}  // namespace telltale
