#include <gmock/gmock.h>

#include "base/error.h"
#include "report/form_json.h"
#include "report/form_text.h"

namespace telltale {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Feature 0 is the logarithm of one more than the misses; feature 1 is the loads.
Graph misses_and_loads() {
  Graph graph;
  graph.output(graph.add(Op::kLog, {graph.add(Op::kTotal, {graph.input({"misses"})})}));
  graph.output(graph.add(Op::kTotal, {graph.input({"loads"})}));
  return graph;
}

const float kFiveHundred = std::log(501.F);

RuleList two_rules() {
  return {{{{{0, kFiveHundred, true}, {1, 20, false, true}}, 3}, {{{1, 90, true}}, 1}}, -2, 2};
}

std::vector<double> contributions(const Form& form, std::array<float, 2> row) {
  std::vector<double> shares(2);
  form.attribute(row, shares);
  return shares;
}

TEST(RuleList, CreditsTheRuleThatHoldsOrTheConditionsThatFailed) {
  const Form form(two_rules());
  EXPECT_THAT(contributions(form, {9, NAN}), ElementsAre(1.5, 1.5));
  EXPECT_THAT(contributions(form, {NAN, 91}), ElementsAre(0, 1));
  EXPECT_THAT(contributions(form, {0, 20}), ElementsAre(-1, -1));
  EXPECT_THAT(contributions(form, {9, 90}), ElementsAre(0, -2));
}

TEST(Forms, RefusePartsThatDoNotFit) {
  EXPECT_THROW(RuleList({{{{2, 0}}, 1}}, 0, 2), Error);
  EXPECT_THROW(RuleList({{{}, 1}}, 0, 2), Error);
  EXPECT_THROW(TableSum({{{0, {1}}, {}, {1, 2}}}, 0, 1), Error);
  EXPECT_THROW(TableSum({{{0, {2, 1}}, {}, {1, 2, 3, 4}}}, 0, 1), Error);
  EXPECT_THROW(Gaussians({{0}, {1}}, {{0}, {0}}), Error);
  EXPECT_THROW(Gaussians({{0}, {1}}, {}), Error);
  EXPECT_THROW(Perceptron({{0}, {1}}, {{{1, 2}}}, 0), Error);
  EXPECT_THROW(Perceptron({{0}, {1}}, {{{NAN}}}, 0), Error);
}

TEST(Printing, GivesRulesAndTreesInNaturalUnits) {
  EXPECT_EQ(form_text(Form(two_rules()), misses_and_loads()),
            "2 rules, of which the first that holds decides\n"
            "  if misses > 500 and loads <= 20: malicious (+3.00)\n"
            "  if loads > 90: malicious (+1.00)\n"
            "  otherwise: benign (-2.00)\n");
  const Tree tree{{1, 0, kFiveHundred}, {.value = -1}, {3, 1, 20}, {.value = 2}, {.value = -3}};
  EXPECT_EQ(form_text(Form(TreeEnsemble({tree}, 2)), misses_and_loads()),
            "a tree of 3 leaves\n"
            "  misses <= 500: benign (-1.00)\n"
            "  misses > 500\n"
            "  |  loads <= 20: malicious (+2.00)\n"
            "  |  loads > 20: benign (-3.00)\n");
}

TEST(Printing, GivesWeightsTablesCurvesAndNetworks) {
  const auto text = [](const Form::Variant& form) {
    return form_text(Form(form), misses_and_loads());
  };
  EXPECT_THAT(text(Linear({2, 0}, {kFiveHundred, 0}, 1)),
              HasSubstr("log(misses)      +2     500\n"));
  EXPECT_THAT(
      text(TableSum({{{0, {kFiveHundred}}, Axis{1, {20}}, {1, 2, 0, 3, 4, 0, 5, 6, 0}}}, 0, 2)),
      HasSubstr("  misses, given loads\n"
                "            <= 20   > 20\n"
                "    <= 500  +1.00  +3.00\n"
                "    > 500   +2.00  +4.00\n"));
  EXPECT_THAT(text(Gaussians({{0, 10}, {0, 0.5}}, {{0, 30}, {0, 0.25}})),
              HasSubstr("loads    10 (8 to 12)  30 (26 to 34)\n"));
  EXPECT_THAT(text(Perceptron({{0, 0}, {1, 1}}, {{{1, -3}, 0, 2}}, 0)),
              ::testing::ContainsRegex("2 inputs, 1 sigmoid unit.*loads +75.0%.*misses. +25.0%"));
}

TEST(Printing, CutsALongListShortForPeopleOnly) {
  const Form form(RuleList(std::vector(30, two_rules().rules()[0]), 0, 2));
  EXPECT_THAT(form_text(form, misses_and_loads()),
              HasSubstr("and 18 more rules: --json gives all"));
  const Json rules = form_json(form, misses_and_loads())["rules"];
  EXPECT_EQ(rules.size(), 30U);
  EXPECT_NEAR(rules[29]["conditions"][0]["above"].get<double>(), 500, 0.01);
}

}  // namespace
}  // namespace telltale
