#include <fmt/format.h>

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
  for (const auto& [before, after] : {std::pair{"29.02.2024 23:59:59", "01.03.2024 00:00:01"},
                                      {"29/02/2024 23:59:59", "01/03/2024 00:00:01"},
                                      {"2/29/2024 11:59:59 PM", "3/1/2024 12:00:01 AM"},
                                      {"29-02-2024, 23:59:59", "01-03-2024, 00:00:01"},
                                      {"29 Feb 2024 23:59:59", "1-March-2024 0:00:01"},
                                      {"2024.02.29 23:59:59", "2024.03.01 00:00:01"},
                                      {"03/04/2024 10:00:00", "03/04/2024 10:00:02"}}) {
    EXPECT_THAT(ends_of({before, after}), ElementsAre(2, 4)) << before;
  }
  EXPECT_THAT(refusal_of("cycles,time\n5,03/04/2024 23:59:59\n5,04/04/2024 00:00:01\n"),
              HasSubstr("f:2: in dates like \"03/04/2024 23:59:59\", it is unclear"));
  EXPECT_THAT(refusal_of("cycles,time\n5,13/04/2024 10:00\n5,04/13/2024 10:01\n"),
              HasSubstr("unclear"));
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
