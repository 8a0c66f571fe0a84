#pragma once

#include <telltale/telltale.h>

#include <cmath>

#include "cli/shell.h"

// The command is the oracle: these compare the library's answers with its JSON.
namespace telltale::testing {

inline void expect_number(const nlohmann::json& object, const char* key, double value,
                          double tolerance = 0) {
  if (object.contains(key)) {
    EXPECT_NEAR(value, object[key].get<double>(), tolerance) << key;
  } else {
    EXPECT_TRUE(std::isnan(value)) << key << " is " << value;
  }
}

inline void expect_place(const nlohmann::json& printed, const Place& place) {
  expect_number(printed, "start_s", place.start_s, 1e-9);  // Printed to the nanosecond.
  expect_number(printed, "end_s", place.end_s, 1e-9);
  EXPECT_EQ(place.begin_row + 1, printed.value("first_sample", 1));
  EXPECT_EQ(place.end_row, printed.value("last_sample", 0));
  EXPECT_EQ(place.program, printed.value("program", ""));
  EXPECT_EQ(place.pid, printed.value("pid", -1));
  EXPECT_EQ(place.symbol, printed.value("symbol", ""));
  EXPECT_EQ(place.line, printed.value("line", 0));
}

inline void expect_finding(const nlohmann::json& printed, const Finding& finding) {
  ASSERT_EQ(to_string(finding.verdict), printed["verdict"].get<std::string>())
      << finding.why_unknown;
  expect_number(printed, "score", finding.score);
  EXPECT_EQ(finding.behaviour, printed.value("behaviour", ""));
  EXPECT_EQ(finding.activity, printed.value("activity", ""));
  // The command adds "(no values)" only if no other run of the table has any.
  EXPECT_THAT(finding.why_unknown, ::testing::AnyOf(printed.value("reason", ""),
                                                    printed.value("reason", "") + " (no values)"));
  EXPECT_EQ(finding.hint, printed.value("hint", ""));
  const auto reasons = printed.value("reasons", nlohmann::json::array());
  ASSERT_EQ(finding.reasons.size(), reasons.size());
  for (size_t i = 0; i < reasons.size(); ++i) {
    EXPECT_EQ(finding.reasons[i].feature, reasons[i]["feature"].get<std::string>());
    expect_number(reasons[i], "value", finding.reasons[i].value);
    expect_number(reasons[i], "typical", finding.reasons[i].typical);
    expect_number(reasons[i], "contribution", finding.reasons[i].contribution);
  }
  const auto where = printed.value("where", nlohmann::json::array());
  ASSERT_EQ(finding.where.size(), where.size());
  for (size_t i = 0; i < where.size(); ++i) expect_place(where[i], finding.where[i]);
}

inline std::string stored(const std::string& name) { return source_path("tests/data/" + name); }

/// Matches a call that throws an `Error` with these words.
inline auto refuses(const std::string& words) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(words));
}

}  // namespace telltale::testing
