#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "formats/reading.h"

namespace telltale::testing {
namespace {

const std::string kHeader =
    "$timescale 10 ns $end\n$scope module top $end\n$var wire 1 ! clk $end\n"
    "$scope module cpu $end\n$var wire 1 ! clock $end\n$var reg 8 # pc [7:0] $end\n"
    "$var reg 4 $ r1[3:0] $end\n$upscope $end\n$upscope $end\n$enddefinitions $end\n";
const std::string kDump = kHeader +
                          "#0\n$dumpvars\n0!\nbx #\nb1 $\n$end\n#5\n1!\n#10\n0!\nb100 #\n"
                          "#15\n1!\nb1z $\n#20\n0!\n#25\nb101 #\nbHL $\n1!\n#30\n0!\n";

TEST(Vcd, ACycleIsARisingEdgeOnceItsTimeHasSettled) {
  const Recording run = run_of(kDump);
  EXPECT_THAT(channel_names(run), ElementsAre("top.clk", "top.cpu.pc", "top.cpu.r1"));
  EXPECT_THAT(run.signal(0)->aliases, ElementsAre("top.cpu.clock"));
  EXPECT_EQ(cycles_of(run, "top.cpu.pc"), "x 4 5");
  EXPECT_EQ(cycles_of(run, "top.cpu.r1"), "1 x 2");
  EXPECT_EQ(run.trace()->stamps.at(1), 15);
  EXPECT_DOUBLE_EQ(run.time_at_s(1), 150e-9);
  EXPECT_DOUBLE_EQ(run.time_at_s(3), 300e-9);
  EXPECT_EQ(run.address_at(2), 5);
}

TEST(Vcd, SignalsAndTheClockCanBeChosen) {
  const Recording run = only_run(read_text(kDump, {.signals = {"PC"}, .clock = "none"}));
  EXPECT_THAT(channel_names(run), ElementsAre("top.cpu.pc"));
  EXPECT_EQ(cycles_of(run, "top.cpu.pc"), "x x 4 4 4 5 5");
  EXPECT_EQ(only_run(read_text(kDump, {.signals = {"cpu.r?"}})).row_count(), 3);
  EXPECT_THAT(refusal_of(kDump, {.signals = {"c"}}), HasSubstr("no signal fits \"c\""));
  EXPECT_THAT(refusal_of(kDump, {.clock = "pc"}), HasSubstr("no signal of one bit"));
}

TEST(Vcd, AClockThatDoesNotRunLeavesTheTimeStamps) {
  const std::string dump = kHeader + "#0 1! b1 # #1 b10 # #2 b11 #\n";
  const Reading reading = read_text(dump);
  EXPECT_EQ(cycles_of(reading.runs[0], "top.cpu.pc"), "1 2 3");
  EXPECT_THAT(text_of(reading.warnings), HasSubstr("does not run"));
}

TEST(Vcd, JoinsBitsReadsRealsAndMarksPauses) {
  const Recording run = run_of(
      "$var wire 1 a bus [1] $end $var wire 1 b bus [0] $end $var real 1 long! v $end\n"
      "$var string 1 d state $end $enddefinitions $end\n"
      "#0 1a r1.5 long! sIDLE d #1 0b $comment #9 $end #2 $dumpoff xa xb $end #7 $dumpon 1a 1b "
      "$end\n");
  EXPECT_THAT(channel_names(run), ElementsAre("bus", "v"));
  EXPECT_EQ(cycles_of(run, "bus"), "x 2 x 3");
  EXPECT_EQ(run.signal(1)->values.word_at(0), std::bit_cast<uint64_t>(1.5));
  ASSERT_EQ(run.trace()->gaps.size(), 1);
  EXPECT_EQ(run.trace()->gaps[0].row, 3);
}

TEST(Vcd, BadInputNamesThePlaceAndCause) {
  EXPECT_THAT(refusal_of(kHeader + "#0\n1?\n"), HasSubstr("f:12: no $var declares the code \"?\""));
  EXPECT_THAT(refusal_of(kHeader + "#5\n#4\n"), HasSubstr("f:12: time goes back"));
  EXPECT_THAT(refusal_of(kHeader + "#0\nb10000 $\n"), HasSubstr("which has 4 bits"));
  EXPECT_THAT(refusal_of(kHeader + "#0\nb12 $\n"), HasSubstr("\"12\" is not a value"));
  EXPECT_THAT(refusal_of(kHeader + "#x\n"), HasSubstr("not a time stamp"));
  EXPECT_THAT(refusal_of(kHeader), HasSubstr("no time stamps"));
  EXPECT_THAT(refusal_of(kHeader.substr(0, 60)), HasSubstr("ends before $enddefinitions"));
  EXPECT_THAT(refusal_of("$var wire 999999 ! w $end $enddefinitions $end #0\n", {.signals = {"w"}}),
              HasSubstr("wider than 65536 bits"));
  EXPECT_THAT(run_of(kDump + "b10").columns().cut_short, HasSubstr("cut short"));
}

/// The oracle: binary digits to hexadecimal ones, four at a time.
std::string hex_of_bits(std::string bits) {
  if (bits.find('x') != std::string::npos) return "x";
  bits.insert(0, 4 - bits.size() % 4, '0');
  std::string hex;
  for (size_t i = 0; i < bits.size(); i += 4) {
    hex += fmt::format("{:x}", std::stoi(bits.substr(i, 4), nullptr, 2));
  }
  return hex.substr(std::min(hex.find_first_not_of('0'), hex.size() - 1));
}

RC_GTEST_PROP(Vcd, ValuesOfAnyWidthStayExact, (uint32_t seed)) {
  std::mt19937 random(seed);
  const size_t width = 1 + random() % 200;
  const size_t rest = 1 + random() % 100;
  std::string dump = fmt::format("$var wire {} ab v $end $enddefinitions $end\n", width);
  std::string bits = "x";
  std::vector<std::string> expected;
  for (size_t time = 0; time < 300; ++time) {
    dump += fmt::format("#{}\n", time);
    while (random() % (rest + 1) == 0) {
      bits.resize(1 + random() % width);
      for (char& bit : bits) bit = random() % 500 == 0 ? 'x' : "01"[random() % 2];
      dump += fmt::format("b{}{}ab\n", bits, " \n\t"[random() % 3]);
    }
    expected.push_back(hex_of_bits(bits));
  }
  const Recording run = run_of(dump);
  RC_ASSERT(cycles_of(run, "v") == fmt::format("{}", fmt::join(expected, " ")));
  const size_t begin = random() % 300;
  size_t next = begin;
  run.signal(0)->values.each_stretch(begin, 300, [&](size_t, size_t end, Words value) {
    for (; next < end; ++next) {
      RC_ASSERT((value.empty() ? "x" : hexadecimal(value).substr(2)) == expected[next]);
    }
    return true;
  });
  RC_ASSERT(next == 300U);
}

TEST(Vcd, WhatIsNotChosenOrDoesNotChangeTakesNoMemory) {
  const auto bytes_of = [](size_t cycles) {
    std::string dump = kHeader + "#0 b1 $\n";
    for (size_t i = 1; i <= cycles; ++i)
      dump += fmt::format("#{0}0 1! b{1:b} # #{0}5 0!\n", i, i % 256);
    const Recording run = only_run(read_text(dump, {.signals = {"r1"}}));
    return run.signal(0)->values.bytes() + run.trace()->stamps.bytes();
  };
  EXPECT_EQ(bytes_of(10), bytes_of(10'000));
}

}  // namespace
}  // namespace telltale::testing
