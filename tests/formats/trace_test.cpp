// Traces other than VCDs, and their pairing with counters.

#include "formats/reading.h"
#include "recording/pairing.h"

namespace telltale::testing {
namespace {

const std::string kIla = "Sample in Buffer,Sample in Window,TRIGGER,";

TEST(Ila, FollowsTheRadixRow) {
  const Reading reading =
      read_text(kIla + "a/h[71:0],s[7:0],u[7:0],b[3:0],o[5:0],c[7:0],state[1:0]\n" +
                "Radix - UNSIGNED,UNSIGNED,UNSIGNED,HEX,SIGNED,UNSIGNED,BINARY,OCTAL,ASCII,HEX\n"
                "0,0,1,ff0000000000000001,-2,10,0110,17,\"a\",1\n"
                "1,1,0,00000000000000001X,10,255,0001,10,\"b\",\"SHIFT\"\n"
                "2,0,1,000000000000000010,0,0,0000,00,\"c\",2\n");
  const Recording run = only_run(reading);
  EXPECT_EQ(reading.format, "ila");
  EXPECT_THAT(channel_names(run), ElementsAre("a/h", "s", "u", "b", "o", "state"));
  EXPECT_EQ(cycles_of(run, "a/h"), "ff0000000000000001 x 10");
  EXPECT_EQ(cycles_of(run, "s"), "fe a 0");
  EXPECT_EQ(cycles_of(run, "u"), "a ff 0");
  EXPECT_EQ(cycles_of(run, "b"), "6 1 0");
  EXPECT_EQ(cycles_of(run, "o"), "f 8 0");
  EXPECT_EQ(cycles_of(run, "state"), "1 x 2");
  EXPECT_THAT(run.trace()->breaks, ElementsAre(2));
  EXPECT_THAT(text_of(reading.warnings), HasSubstr("\"c\" holds text"));
}

TEST(Ila, WithoutARadixRowThePaddingDecides) {
  const Reading reading =
      read_text(kIla + "h[7:0],b[3:0],d[7:0]\n0,0,0,10,0010,7\n1,1,0,09,0011,100\n");
  EXPECT_EQ(cycles_of(reading.runs[0], "h"), "10 9");
  EXPECT_EQ(cycles_of(reading.runs[0], "b"), "2 3");
  EXPECT_EQ(cycles_of(reading.runs[0], "d"), "7 64");
  EXPECT_THAT(text_of(reading.warnings), HasSubstr("\"d\" was taken for decimal"));
  EXPECT_THAT(refusal_of(kIla + "h[3:0]\nRadix - UNSIGNED,UNSIGNED,UNSIGNED,HEX\n0,0,0,1f\n"),
              HasSubstr("f:3: \"1f\" in base 16 does not fit the 4 bits"));
}

TEST(TraceTable, ReadsValuesPlacesAndRuns) {
  const Reading reading = read_text(
      "run,label,cycle,pc,r0,valid,function\n"
      "a,benign,7,0x1000,0xffffffffffffffff,10,main\n"
      "b,worm,1,0x2000,0x1,0,scan\n"
      "a,benign,9,0x1004,,1,work\n");
  EXPECT_EQ(reading.format, "trace-table");
  ASSERT_THAT(run_names(reading), ElementsAre("a", "b"));
  const Recording& run = reading.runs[0];
  EXPECT_THAT(channel_names(run), ElementsAre("pc", "r0", "valid"));
  EXPECT_EQ(cycles_of(run, "r0"), "ffffffffffffffff x");
  EXPECT_EQ(cycles_of(run, "valid"), "a 1");
  EXPECT_EQ(run.trace()->stamps.at(1), 9);
  EXPECT_EQ(run.site_at(1)->symbol, "work");
  EXPECT_EQ(run.slice(1, 2).address_at(0), 0x1004);
  EXPECT_EQ(reading.runs[1].tag("label"), "worm");
}

TEST(TraceTable, BareDigitsFollowTheirNeighboursAndWidthsGrow) {
  std::string table = "time_us;pc;r1\n";
  for (int i = 0; i < 300; ++i) table += std::to_string(i) + ";0000a0fc;00000010\n";
  const Recording run = run_of(table + "300;0000a100;123456789abcdef012\n");
  EXPECT_EQ(run.signal(1)->values.word_at(0), 0x10);
  EXPECT_EQ(hexadecimal(run.signal(1)->values.at(300)), "0x123456789abcdef012");
  EXPECT_DOUBLE_EQ(run.time_at_s(300), 300e-6);
  EXPECT_THAT(refusal_of(table + "300;oops;0\n"), HasSubstr("f:302: \"oops\" in column \"pc\""));
  EXPECT_THAT(refusal_of(table + "5;0;0\n"), HasSubstr("f:302: column \"time_us\" goes back"));
}

TEST(TraceTable, CountsBesideHashesOrAddressesStayATable) {
  for (const char* table :
       {"label,hash,loads\nbenign,9f86d081,5\n", "time,pc,instructions\n1,0x10,5\n",
        "run,address,loads\nr1,0x10,5\nr2,0x20,6\n", "cycle,r0,r1\n1,2,3\n"}) {
    EXPECT_EQ(read_text(table).format, "table") << table;
  }
  const Reading forced = read_text("cycle,r0,r1\n1,20,-1\n", {.format = "trace-table"});
  EXPECT_EQ(cycles_of(forced.runs[0], "r0"), "14");
  EXPECT_EQ(cycles_of(forced.runs[0], "r1"), "ffffffffffffffff");
}

const std::string kRegisterDump =
    "program location,int main() (2),work() 18,main(40)\n"
    "\"ip(hex, dec, oct)\",\"Hex: 0000000a, Dec: 10, Oct: 012\",,\"Hex: 00000001, Dec: 1\"\n"
    "ip(bin),\"Bin: 0000,1010\",,\n"
    "\"pc(hex, dec, oct)\",\"Hex: 00010450, At: main()\",\"Hex: 00010500, At: do_work() + 0x14\","
    "Hex: 00010460\n";

TEST(RegisterDump, AColumnIsACycle) {
  const Recording run = run_of(kRegisterDump);
  EXPECT_EQ(cycles_of(run, "ip"), "a x 1");
  const Site& site = *run.site_at(1);
  EXPECT_EQ(std::tie(site.address, site.symbol, site.symbol_offset, site.line),
            std::tuple(0x10500, "do_work", 0x14, 18));
  EXPECT_EQ(run.site_at(2)->symbol, "main");
  EXPECT_EQ(cycles_of(run_of("register,C1,C2\nr0,0x1,0x2\nr1,0xf,0x10\n"), "r1"), "f 10");
  EXPECT_THAT(refusal_of("register,C1,C2\nr0,0x1,0x2\nr1,0xf,0xg\n"),
              HasSubstr("f:3: \"0xg\" in column 3"));
}

const std::string kBranches =
    "ls 7 [001] 10.000100: 1 branches:u:   tr strt                0 [unknown] ([unknown]) =>       "
    "    401000 main+0x0 (/bin/ls)\n"
    "ls 7 [001] 10.000200: 1 branches:u:   call              401008 main+0x8 (/bin/ls) =>          "
    " 402000 work+0x0 (/bin/ls)\n"
    "  ls.c:12\n"
    " instruction trace error type 1 time 10.000250 cpu 1 pid 7 tid 7 ip 0x402000 code 8: Lost "
    "trace data\n"
    "ls 7 [001] 10.000300: 1 branches:u:   return            402010 work+0x10 (/bin/ls) =>         "
    "  40100d main+0xd (/bin/ls)\n";

TEST(PerfTrace, BranchesAreCyclesAndStillSamples) {
  const Recording run = run_of(kBranches);
  EXPECT_EQ(cycles_of(run, "from"), "x 401008 402010");
  EXPECT_EQ(cycles_of(run, "to"), "401000 402000 40100d");
  EXPECT_EQ(cycles_of(run, "kind"), "d 3 4");
  EXPECT_EQ(run.site_at(0)->symbol, "main");
  EXPECT_EQ(run.site_at(1)->line, 12);
  EXPECT_EQ(run.thread_at(2)->tid, 7);
  EXPECT_DOUBLE_EQ(run.time_at_s(2), 200e-6);
  ASSERT_EQ(run.trace()->gaps.size(), 1);
  EXPECT_EQ(run.trace()->gaps[0].row, 2);
  EXPECT_THAT(run.trace()->gaps[0].why, HasSubstr("f:4: Lost trace data"));
  EXPECT_EQ(total(run, "branches:u"), 3);
  EXPECT_EQ(only_run(read_text(kBranches, {.signals = {"none"}})).trace(), nullptr);
}

TEST(PerfTrace, BranchesNeedNoOtherFields) {
  // CoreSight in per-thread mode has no times.
  const Recording untimed = run_of(
      "  ls  9 [000]          1 branches:u:      ffff8a4010c4 _start+0x4 (/lib/ld.so) =>     "
      "ffff8a401b00 go+0x0 (/lib/ld.so)\n");
  EXPECT_EQ(cycles_of(untimed, "to"), "ffff8a401b00");
  EXPECT_FALSE(untimed.trace()->has_times());
  EXPECT_EQ(cycles_of(run_of("           401008 =>           402000\n"), "from"), "401008");
  EXPECT_EQ(run_of("ls 7 [001] 10.5: power:state: 1 => 2\n").trace(), nullptr);
}

TEST(PerfTrace, ABranchStackIsReadOldestFirst) {
  const Recording run = run_of(
      " 0x30/0x40/M/-/-/3/COND  0x10/0x20/P/-/-/9/CALL \n"
      "           401000 0x50(/my lib/a.so)/0x60(/my lib/a.so)/-/-/-/0 \n");
  EXPECT_EQ(cycles_of(run, "from"), "10 30 50");
  EXPECT_EQ(cycles_of(run, "mispredicted"), "0 1 x");
  EXPECT_EQ(run.site_at(2)->module, "/my lib/a.so");
  EXPECT_THAT(run.trace()->breaks, ElementsAre(2));
}

TEST(PerfTrace, RegistersFollowASampleOrItsChain) {
  const Recording run = run_of(
      "sh 5 1.000100:     250000 cpu-clock:            401000 f+0x0 (/bin/sh) ABI:2    AX:0x1    "
      "SP:0xffffffffffffff00 "
      " ABI:2    AX:0x7 \n"
      "sh 5 1.000200:     250000 cpu-clock: \n\t          402000 g+0x0 (/bin/sh)\n\t          "
      "401005 f+0x5 (/bin/sh)\n"
      " ABI:2    AX:0x2    SP:0x10 \n");
  EXPECT_EQ(cycles_of(run, "ax"), "1 2");
  EXPECT_EQ(cycles_of(run, "sp"), "ffffffffffffff00 10");
  EXPECT_EQ(cycles_of(run, "user.ax"), "7 x");
  EXPECT_EQ(run.site_at(1)->symbol, "g");
  EXPECT_EQ(total(run, "cpu-clock"), 500000);
}

Recording paired(const std::string& counters, const std::string& trace,
                 const std::string& more = ",") {
  const Scratch folder;
  folder.write("c", counters);
  folder.write("t", trace);
  return only_run(read_recordings(
      folder.write("m", "path,label,trace,offset,join\nc,benign,t," + more + '\n')));
}

TEST(Pairing, ByTime) {
  const std::string counters = "time,cycles\n1,5\n2,6\n3,7\n";
  const std::string trace = "time,pc\n0,0x1\n0.5,0x2\n1,0x3\n1.5,0x4\n";
  EXPECT_THAT(paired_rows(paired(counters, trace), 0.4, 1), ElementsAre(RowSpan{1, 3}));
  const Recording later = paired(counters, trace, "2,");
  EXPECT_EQ(total(later, "cycles"), 18);
  EXPECT_EQ(later.pairing()->trace.tag("label"), "benign");
  EXPECT_THAT(paired_rows(later, 0, 1), IsEmpty());
  EXPECT_THAT(paired_rows(later.slice(1, 3), 2.9, kMissing), ElementsAre(RowSpan{2, 4}));
}

const std::string kProbed =
    "ls 7 10.000000: 100 cycles:            401000 start+0x0 (/bin/ls)\n"
    "ls 7 10.000100: probe_ls:do_work_start: (402000)\n"
    "ls 7 10.000500: probe_ls:do_work_end__return: (402000 <- 401000)\n"
    "ls 7 10.001000: 100 cycles:            401000 main+0x0 (/bin/ls)\n";

TEST(Pairing, ByPerfsOwnClock) {
  EXPECT_THAT(paired_rows(paired(kProbed, kBranches), 150e-6, 250e-6), ElementsAre(RowSpan{1, 2}));
}

TEST(Pairing, ByFunctions) {
  const Recording run = paired(kProbed, kRegisterDump);
  EXPECT_THAT(paired_rows(run, 200e-6, 300e-6), ElementsAre(RowSpan{1, 2}));
  EXPECT_THAT(paired_rows(run, 600e-6, 700e-6), IsEmpty());
  EXPECT_THAT(paired_rows(run, 900e-6, 1), ElementsAre(RowSpan{0, 1}, RowSpan{2, 3}));
  EXPECT_EQ(paired(kProbed, kBranches, ",markers").pairing()->join, Join::kFunctions);
}

TEST(Pairing, SaysWhyItCannot) {
  const auto refusal = [](const std::string& counters, const std::string& trace) -> std::string {
    try {
      return paired(counters, trace).run();
    } catch (const Error& error) {
      return error.what();
    }
  };
  EXPECT_THAT(refusal(kProbed, kProbed), AllOf(HasSubstr("m:2: "), HasSubstr("is not a trace")));
  EXPECT_THAT(refusal("time,cycles\n1,5\n2,6\n", kRegisterDump),
              HasSubstr("neither times nor names"));
}

}  // namespace
}  // namespace telltale::testing
