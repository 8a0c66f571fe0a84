#include <fmt/format.h>
#include <rapidcheck/gtest.h>

#include "formats/capture/listing.h"
#include "formats/reading.h"
#include "recording/trace.h"

// Files as spreadsheets and other locales save them: the same result, or the cause.
namespace telltale::testing {
namespace {

Reading read_times(std::initializer_list<std::string_view> times) {
  return read_text(fmt::format("cycles;time\n5;{}\n", fmt::join(times, "\n5;")));
}

std::vector<double> ends_of(std::initializer_list<std::string_view> times) {
  return copy_of(only_run(read_times(times)).end_s());
}

TEST(Spreadsheet, DatesOfAnyLocaleGiveTheSameTimes) {
  for (const auto& [before, after] :
       {std::pair{"29.02.2024 23:59:59", "01.03.2024 00:00:01"},
        {"29/02/2024 23:59:59", "01/03/2024 00:00:01"},
        {"2/29/2024 11:59:59 PM", "3/1/2024 12:00:01 AM"},
        {"29-02-2024, 23:59:59", "01-03-2024, 00:00:01"},
        {"29 Feb 2024 23:59:59", "1-March-2024 0:00:01"},
        {"2024.02.29 23:59:59", "2024.03.01 00:00:01"},
        {"2/29/24 11:59:59 pm", "3/1/24 12:00:01AM"},
        {"Feb 29, 2024 23:59:59", "March 1, 2024 00:00:01"},
        {"Thu Feb 29 23:59:59 UTC 2024", "Fri Mar  1 00:00:01 2024"},
        {"Thu, 29 Feb 2024 23:59:59 GMT", "2024-03-01 01:00:01 GMT+1"},
        {"59:58.5", "00:00,5"},
        {"1709251199000", "1709251201000"},
        {"1709251199000000000", "1709251201000000000"},
        {"998", "1.000"},
        {"03/04/2024 10:00:00", "03/04/2024 10:00:02"}}) {
    EXPECT_THAT(ends_of({before, after}), ElementsAre(2, 4)) << before;
  }
  EXPECT_THAT(refusal_of("cycles,time\n5,03/04/2024 23:59:59\n5,04/04/2024 00:00:01\n"),
              HasSubstr("f:2: in dates like \"03/04/2024 23:59:59\", it is unclear"));
  EXPECT_THAT(refusal_of("cycles,time\n5,13/04/2024 10:00\n5,04/13/2024 10:01\n"),
              HasSubstr("unclear"));
  for (const char* rows :
       {"5,24/03/15 23:59:59\n5,24/03/16 00:00:01\n", "5,24-03-31 23:59:59\n5,24-04-01 00:00:01\n"})
    EXPECT_THAT(refusal_of("cycles,time\n" + std::string(rows)), HasSubstr("f:2: in dates like"));
  EXPECT_EQ(read_text("run,time,cycles\na,15.03.23 10:00,1\nb,15.03.24 10:00,2\n").runs.size(), 2);
  EXPECT_THAT(refusal_of("cycles,time\n5,-1e308\n5,1e308\n"), HasSubstr("is not a time"));
}

TEST(Spreadsheet, ADateThatLostItsFormatIsDaysAndNotSeconds) {
  const Reading serial = read_times({"45366,5869097222", "45366,5869212963", "45366,5869328704"});
  EXPECT_THAT(copy_of(only_run(serial).end_s()), ElementsAre(1, 2, 3));
  EXPECT_THAT(text_of(serial.warnings), HasSubstr("read as days"));

  const Reading rounded = read_times({"45366.58691", "45366.58692", "45366.58693"});
  EXPECT_THAT(text_of(rounded.warnings), HasSubstr("was read as seconds"));

  const Reading since_boot = read_times({"45366.25", "45366.5", "45366.75"});
  EXPECT_THAT(copy_of(only_run(since_boot).end_s()), ElementsAre(0.25, 0.5, 0.75));
  EXPECT_THAT(since_boot.warnings, IsEmpty());
}

TEST(Spreadsheet, ATraceKeepsItsCyclesAndTellsOfALostSignal) {
  const Reading reading =
      read_text("cycle,pc,n\n\"1,000\",0x8000,\"1,200\"\n\"1,001\",0x8004,\"25,000\"\n");
  EXPECT_EQ(only_run(reading).trace()->stamps.at(1), 1001);
  EXPECT_THAT(text_of(reading.warnings), HasSubstr("column \"n\" was left out"));
}

TEST(Spreadsheet, CountsThatItRewroteAreNotLostInSilence) {
  const std::string start = "# started on Monday\n";
  const std::string altered =
      "0.1,n/a,msec,task-clock,63532964,100.00,0.6,CPUs utilized\n"
      "0.1,1.2E+05,,cycles,63532964,100,,\n";
  EXPECT_THAT(refusal_of(start + altered), HasSubstr("not as perf stat writes them"));
  const Reading reading = read_text(start + altered + "0.1,7,,page-faults,63532964,49.53,,\n");
  EXPECT_THAT(channel_names(only_run(reading)), ElementsAre("page-faults"));
  EXPECT_THAT(text_of(reading.warnings), HasSubstr("counts were skipped"));
}

/// A line of `perf stat -x` as a spreadsheet saves it: every number as short as can be.
struct SavedLine {
  char separator;
  char decimal_mark;
  bool quotes_text;
  std::string text;

  void add(double number) {
    std::string cell = fmt::to_string(number);
    std::ranges::replace(cell, '.', decimal_mark);
    const bool needs_quotes = cell.find(separator) != std::string::npos;
    text += (needs_quotes ? '"' + cell + '"' : cell) + separator;
  }
  void add(const std::string& cell) {
    text += (quotes_text && !cell.empty() ? '"' + cell + '"' : cell) + separator;
  }
};

RC_GTEST_PROP(Spreadsheet, CountsThatItSavedWholeAreRead, (bool quotes_text, bool has_heading)) {
  const SavedLine blank{*rc::gen::element(',', ';', '\t'), *rc::gen::element('.', ','),
                        quotes_text};
  const std::string place = *rc::gen::element<std::string>("", "CPU3", "sh-12");
  const double step_s = *rc::gen::element(1.0, 0.25, 0.100123456);
  const std::string raw = "cpu/event=0x2e,umask=0x41/";
  std::string text =
      has_heading ? "# started on Monday" + std::string(7, blank.separator) + "\r\n" : "";
  std::map<std::string, std::vector<double>> counts;
  for (const double time_s : {step_s, 2 * step_s}) {
    for (const std::string& event : {std::string("task-clock"), std::string("cycles"), raw}) {
      const bool is_clock = event == "task-clock";
      counts[event].push_back(*rc::gen::arbitrary<uint32_t>() / (is_clock ? 100.0 : 1));
      SavedLine line = blank;
      line.add(time_s);
      if (!place.empty()) line.add(place);
      line.add(counts[event].back());
      line.add(is_clock ? "msec" : "");
      line.add(event);
      line.add(63532964);
      line.add(is_clock ? 100 : *rc::gen::element(50.0, 49.5, 49.53));
      line.add(12.25);
      line.add("M/sec");
      text += line.text + "\r\n";
    }
  }
  RC_LOG() << text;
  const Reading reading = read_text(text);
  RC_ASSERT(reading.runs.size() == 1U && reading.warnings.empty() && reading.skipped.empty());
  RC_ASSERT(copy_of(reading.runs[0].end_s()) == std::vector({step_s, 2 * step_s}));
  for (const auto& [event, expected] : counts)
    RC_ASSERT(values(reading.runs[0], event) == expected);
}

TEST(Spreadsheet, AWholeTimeIsNoPartOfTheCount) {
  EXPECT_EQ(total(run_of("1,5,,cycles,9,49.53,,\n2,6,,cycles,9,49.53,,\n"), "cycles"), 11);
  EXPECT_EQ(total(run_of("1,50,msec,task-clock,9,49,53,,\n"), "task-clock"), 1.5);
}

TEST(Spreadsheet, IntervalsThatItRanTogetherAreRefused) {
  EXPECT_THAT(refusal_of("0,1;5;;cycles;9;100;;\n0,1;6;;cycles;9;100;;\n"),
              HasSubstr("f:2: two intervals have the same time"));
}

TEST(Spreadsheet, WhatSurroundsTheSamplesIsLeftOut) {
  const std::string table = "run,label,cycles\na,benign,1\nsum,worm,2\n";
  for (const char* rest :
       {"Total,-,3\n", "Total:,,3\n", "Average,,1.5\n", "x,Total,3\n", "(2 rows)\n",
        "\nExported on Monday\nby hand", ",,\nSource: the lab,,\nPage 1,,\n", "#c,worm,3\n",
        "RUN,Label,Cycles\n", "-----+-----\n", "\x1a"}) {
    const Reading reading = read_text(table + rest);
    EXPECT_THAT(run_names(reading), ElementsAre("a", "sum")) << rest;
    EXPECT_EQ(reading.skipped.size(), 1) << rest;
  }
  EXPECT_THAT(run_names(read_text(table + "Max,worm,3\n#4,worm,4\nmy run,,\n")),
              ElementsAre("a", "sum", "Max", "#4", "my run"));
  EXPECT_THAT(refusal_of(table + "my ru"), HasSubstr("expected 3 columns"));
  EXPECT_THAT(refusal_of(table + "\nc; worm; 3\n"), HasSubstr("expected 3 columns"));
}

TEST(Spreadsheet, SamplesAreNotTakenForWhatSurroundsThem) {
  for (const char* text :
       {"id;label;cycles\n1;benign;5;\n2;worm;7;\n",
        "load,label,cycles,branches\nMax,benign,5,\nTotal,worm,7,6\n",
        "\"Columns: run, time, label, cycles\"\nrun,label,cycles\na,benign,5\nb,worm,7\n",
        "Run,Branches,,\nRun,user,cycles,label\na,1,5,benign\nb,2,7,worm\n"}) {
    const Reading reading = read_text(text);
    ASSERT_EQ(reading.runs.size(), 2) << text;
    EXPECT_EQ(total(reading.runs[1], "cycles"), 7) << text;
    EXPECT_EQ(reading.runs[1].tag("label"), "worm") << text;
  }
  EXPECT_EQ(read_text("label,cycles\nbenign,0\nworm,0\n,0\n").runs.size(), 3);
  EXPECT_EQ(
      read_text("run,time,cycles\na,50,1\na,100,1\nb,1.125,2\nb,2.250,3\n").runs[1].duration_s(),
      2.25);
  EXPECT_EQ(
      read_text("# started on Mon\n1;5;;cycles;9;100;;\n# started on Tue\n1;6;;cycles;9;100;;\n")
          .runs.size(),
      2);
  EXPECT_THAT(refusal_of("Time (s),cycles,label\n3.2,1,benign\n1.5,9,worm\n"),
              HasSubstr("how long"));
  EXPECT_THAT(refusal_of("time,cycles\n(s),(1e4)\n1,5\n"), HasSubstr("unknown unit \"1e4\""));
}

TEST(Spreadsheet, UnitsInOrUnderTheHeaderApply) {
  for (const char* text :
       {"Time (ms),cycles [M],task-clock (s)\n500,1.5,0.25\n1000,2,1\n",
        "time,cycles,task-clock\nms,k,us\n500,1500,250000\n1000,2000,1e6\n",
        "time;cycles;task-clock\n(s);(count);[msec]\n0,5;1500000;250\n1;2000000;1000\n",
        "run,cycles (count),task-clock,time [\u00b5s]\na,15e5,250,5e5\na,2e6,1e3,1e6\n"}) {
    const Recording run = run_of(text);
    EXPECT_THAT(copy_of(run.end_s()), ElementsAre(0.5, 1)) << text;
    EXPECT_THAT(values(run, "cycles"), ElementsAre(1.5e6, 2e6)) << text;
    EXPECT_THAT(values(run, "task-clock"), ElementsAre(250, 1000)) << text;
  }
  EXPECT_EQ(only_run(read_text("t_ms,cycles\n5,1\n10,1\n", {.time_column = "t_ms"})).duration_s(),
            0.01);
  EXPECT_EQ(read_text("label,Time (s),cycles\na,3,1\nb,2,1\n").runs.size(), 2);
}

TEST(Spreadsheet, JoinedTablesAreOneRunOnlyIfTheirTimesGoOn) {
  const std::string first = "time,cycles\n1,1\n2,2\n";
  EXPECT_THAT(values(run_of(first + "time,cycles\n3,3\n"), "cycles"), ElementsAre(1, 2, 3));
  const Reading twice = read_text(first + "time,cycles\n1,10\n2,20\n");
  ASSERT_EQ(twice.runs.size(), 2);
  EXPECT_THAT(values(twice.runs[1], "cycles"), ElementsAre(10, 20));
  const std::string wider = "time,cycles,branches\n1,1,1\n2,2,2\n3,3,3\n4,4,4\n";
  EXPECT_THAT(refusal_of(first + wider), HasSubstr("f:1: this header's columns differ"));
  EXPECT_THAT(refusal_of(wider + first), HasSubstr("f:6: this header's columns differ"));
}

TEST(Spreadsheet, TablesOfOtherToolsAreRead) {
  for (const char* text : {"time   cycles  load\n 1\t  5     0.5\n 2     7     NA \n",
                           "# time cycles load\n1.0e+00 5.0e+00 5.0e-01\n2.0e+00 7.0e+00 nan\n",
                           "\"time\" \"cycles\" \"load\"\n\"1\" 1 5 0.5\n\"2\" 2 7 NA\n",
                           "time\tcycles\tload\n1\t1\t5\t0.5\n2\t2\t7\tNA\n",
                           "time;cycles;load\n1;5\xa0;0,5\n2;7;#DIV/0!\n"}) {
    const Recording run = run_of(text);
    EXPECT_THAT(values(run, "cycles"), ElementsAre(5, 7)) << text;
    EXPECT_THAT(values(run, "load"), ElementsAre(0.5, IsNan())) << text;
  }
}

TEST(Spreadsheet, SettingsAndPaddingAboveTheRowsAreLeftOut) {
  for (const char* text :
       {"Program,gzip\nRun,3\n\ntime,cycles\n1,5\n",
        "@relation r,\n,\n@attribute time real,\n@attribute cycles real,\n@data,\n1,5\n,\n"}) {
    EXPECT_THAT(values(run_of(text), "cycles"), ElementsAre(5)) << text;
  }
}

TEST(Spreadsheet, WhatMayBeLostIsWarnedOf) {
  const char* cases[][2] = {
      {"time,cycles\n14:05,1\n14:06,2\n", "read as hours and minutes"},
      {"time,cycles\n1,1\n1,2\n2,2\n", "rows with the same time"},
      {"time,cycles\n20240315140559,1\n20240315140600,2\n", "too large"},
      {"time\tcycles\n1\t5\t7\n2\t6\t8\n", "one name short"},
      {"run,cycles\na,1\n#b,2\n", "taken for comments"},
      {"label,cycles\na,1.23457E+11\n", "counts are rounded"},
      {"label,cycles,misses\na,1,5%\n", "\"5%\" is not a bare number"},
      {"@relation r\n@attribute a real\n@attribute class {benign,worm}\n@data\n1,bening\n",
       "\"class\" does not declare"}};
  for (const auto& [text, warning] : cases)
    EXPECT_THAT(text_of(read_text(text).warnings), HasSubstr(warning));
}

TEST(Manifest, MayHoldCommentsTotalsAndQuotedPaths) {
  const Scratch scratch;
  scratch.write("d/a.txt", "5,,cycles,9,100.00,,\n");
  const std::string list = "path;label\n\"\"\"d\\a.txt\"\"\";worm\n#d\\b.txt;worm\nTotal;1\n";
  EXPECT_EQ(total(only_run(read_recordings(scratch.write("m.csv", list))), "cycles"), 5);
  scratch.write("#c.txt", "7,,cycles,9,100.00,,\n");
  EXPECT_EQ(read_recordings(scratch.write("m.csv", list + "#c.txt;worm\n")).runs.size(), 2);
}

/// The values between blanks, or the refusal.
std::string signal_of(std::string_view text) {
  try {
    const Scratch scratch;
    const auto capture = open_capture(scratch.write("f", text), {.sample_rate_hz = 1});
    std::string values;
    for (Iq sample; capture->read({&sample, 1}) > 0;) values += fmt::format("{} ", sample.real());
    return values;
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Spreadsheet, ASignalsMarksFollowFromItsOtherValues) {
  EXPECT_EQ(signal_of("mA\n999\n\"1,250\"\n\"1,250.5\"\n"), "999 1250 1250.5 ");
  EXPECT_EQ(signal_of("mA\n1.250\n2,5\n1,125\n"), "1250 2.5 1.125 ");
  EXPECT_EQ(signal_of("0\n1.250\n2\n"), "0 1.25 2 ");
  EXPECT_EQ(signal_of("1\n#DIV/0!\n# a comment\n#N/A\n2\n"), "1 nan nan 2 ");
  EXPECT_THAT(signal_of("999\n1.250\n"), HasSubstr("\"1.250\" is ambiguous"));
  EXPECT_THAT(signal_of("index,value\n7,51\n9,49\n"), HasSubstr("two columns"));
  EXPECT_THAT(signal_of("0,51\n1,49\n2,50\n3,52\n4,48\n"), HasSubstr("two columns"));
}

TEST(Spreadsheet, AManifestsSampleRateIsPlainUnderAnyHeading) {
  const Scratch scratch;
  scratch.write("a.cu8", "ab");
  const auto listed = [&](const std::string& rate) {
    return list_captures(scratch.write("m.csv", "Path;Sample Rate (Hz)\na.cu8;" + rate + "\n"), {},
                         {}, false);
  };
  EXPECT_EQ(listed("2.400.000").at(0).open()->info().sample_rate_hz, 2.4e6);
  EXPECT_THROW(listed("44.100"), Error);
}

TEST(Manifest, NamesARecordingOfSeveralProcessesAsAWhole) {
  std::string text = R"({"telltale-recording":1,"run":"","sample_hz":1,"sees_kernel":true,)"
                     R"("code_channels":[],"sample_events":[],"events":[]})"
                     "\n"
                     R"(["code",1,"",0,0,0,0,"","",0,true,[]])";
  for (const int pid : {7, 8}) {
    text += fmt::format("\n[\"process\",0,{},\"\",\"\",\"\"]", pid);
    for (int i = 0; i < 8; ++i) text += fmt::format("\n[\"tick\",9,{},0,0,1,false,1,[]]", pid);
  }
  const Scratch scratch;
  scratch.write("two.tt", text);
  const std::string one = source_path("tests/data/format-1.tt");
  const Reading reading =
      read_recordings(scratch.write("m.csv", "path,run\ntwo.tt,a\n" + one + ",try#1\n"));
  EXPECT_THAT(run_names(reading), ElementsAre("a#1", "a#2", "try#1"));
  EXPECT_EQ(reading.name_of(reading.runs[1]), "a");
  EXPECT_EQ(reading.name_of(reading.runs[2]), "try#1");
}

}  // namespace
}  // namespace telltale::testing
