#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "formats/reading.h"

namespace telltale::testing {
namespace {

TEST(Table, GroupsAndSortsRuns) {
  const Reading reading = read_text(
      "Run,Time,LABEL,program,cpu-cycles\nb,100.4,1.0,7,3\na,5,benign,ls,10\nb,100.2,0,7,1\n"
      "a,5.5,benign,ls,20\nb,100.3,0,7,2\nc,9,NA,ls,5\n");
  ASSERT_THAT(run_names(reading), ElementsAre("b", "a", "c"));
  const Recording& run = reading.runs[0];
  EXPECT_THAT(values(run, "cycles"), ElementsAre(1, 2, 3));
  EXPECT_THAT(copy_of(run.end_s()), ElementsAre(0.1, 0.2, 0.3));
  EXPECT_THAT(run.tag_names(), ElementsAre("label", "program"));
  EXPECT_EQ(run.tag_at("label", 0), "0");
  EXPECT_EQ(run.tag_at("label", 2), "1");
  EXPECT_EQ(reading.runs[1].duration_s(), 1);
  EXPECT_EQ(reading.runs[2].duration_s(), 0.1);
  EXPECT_EQ(reading.runs[2].tag("label"), "");
}

TEST(Table, WithoutRunOrTimeEachRowIsARun) {
  const Reading reading = read_text("class,x\n\nbenign,1\nworm,2.5\n");
  ASSERT_EQ(reading.runs.size(), 2);
  EXPECT_TRUE(reading.runs[1].run().ends_with("/f:4"));
  EXPECT_EQ(reading.runs[1].tag("label"), "worm");
  EXPECT_EQ(channel(reading.runs[1], "x").kind, ChannelKind::kLevel);
}

TEST(Table, ReadsDatesAndClockTimes) {
  for (const char* rows : {"2024-02-28T23:59:59.5Z,1\n2024-02-29 01:00:00+01:00,2\n",
                           "23:59:59.5,1\n00:00:00,2\n", "1700000000.25,1\n1700000000.75,2\n"}) {
    const Recording run = run_of(std::string("time,cycles\n") + rows);
    EXPECT_THAT(copy_of(run.end_s()), ElementsAre(0.5, 1)) << rows;
    EXPECT_THAT(values(run, "cycles"), ElementsAre(1, 2)) << rows;
  }
}

TEST(Table, NamesAreNotEvidence) {
  std::string text =
      ",Unnamed: 0,PID,cpu,Process "
      "ID,sessionId,timestamp,sample_rate_hz,probe_a:f,n,hash,op.rdpid,cpu_load\n";
  for (int row = 0; row < 10; ++row) {
    text += fmt::format("5,5,5,5,5,5,5,5,5,{},{}{},5,5\n", row + 1, row < 2 ? "12" : "ab", row);
  }
  const Reading reading = read_text(text);
  EXPECT_THAT(channel_names(reading.runs[0]), ElementsAre("op.rdpid", "cpu_load"));
  EXPECT_EQ(reading.skipped.size(), 11);
  EXPECT_EQ(reading.runs[1].tag("n"), "2");
  EXPECT_EQ(reading.runs[1].tag("hash"), "121");
}

TEST(Table, OptionsNameTheReservedColumns) {
  const std::string text = "y,trial,t,label,batch,cycles\n1,a,1,x,3,5\n1,a,2,x,3,6\n";
  const Recording run = only_run(read_text(
      text,
      {.label_column = "Y", .run_column = "trial", .time_column = "t", .text_columns = {"batch"}}));
  EXPECT_THAT(channel_names(run), ElementsAre("cycles"));
  EXPECT_EQ(std::make_tuple(run.run(), run.tag("label"), run.tag("batch")),
            std::make_tuple("a", "1", "3"));
  EXPECT_THAT(refusal_of(text, {.label_column = "kind"}), HasSubstr("no column is named \"kind\""));
}

TEST(Table, MissingCellsAreNotZero) {
  const Recording run = run_of("time,x\n1,\n2,NA\n3,NaN\n4,?\n5,<not counted>\n6,0\n");
  EXPECT_THAT(values(run, "x"), ElementsAre(IsNan(), IsNan(), IsNan(), IsNan(), IsNan(), 0));
  EXPECT_EQ(channel(run, "x").kind, ChannelKind::kCount);
}

TEST(Table, ReadsWhatSpreadsheetsSave) {
  for (const std::string_view text : {
           "\ufefftime,label,cycles,load\r\n1,a,1234,0.5\r\n2,a,7,1234.25",
           "time,label,cycles,load\r1,a,1234,0.5\r2,a,7,1234.25\r",
           "\"time,label,cycles,load\"\n\"1,a,1234,0.5\"\n\"2,a,7,1234.25\"\n",
           "time,label,cycles,load;;\n1,a,1234,0.5;;\n2,a,7,1234.25;;\n",
           "sep=;\ntime;label;cycles;load\n1;a;1.234;0,5\n2;a;7;1.234,25\n",
           "Counters, "
           "March\n\n,,,\ntime,label,cycles,load,\n1,a,\"1,234\",.5,\n,,,,\n2,a,7,\"1,234.25\",\n",
           "time\tlabel\tcycles\tload\n 1 \t a \t1\u202f234\t5e-1\n2\t\"a\"\t+7\t1'234.25\n",
           "# time,label,Cycles,load\n,,-,%\n1,a,1234,0.5\n# a "
           "remark\n2,a,7,1234.25\nTotal,,1241,\n",
           "time,label,cycles,load,note\n1,a,1234,0.5,\"two\nlines, \"\"quoted\"\"\"\n"
           "time,label,cycles,load,note\n2,a,7,1234.25,\n",
       }) {
    SCOPED_TRACE(text);
    const Recording run = run_of(text);
    EXPECT_THAT(values(run, "cycles"), ElementsAre(1234, 7));
    EXPECT_THAT(values(run, "load"), ElementsAre(0.5, 1234.25));
    EXPECT_EQ(run.tag("label"), "a");
  }
}

RC_GTEST_PROP(Table, ReadsBackAnyNumber, (int64_t whole, double real)) {
  const Recording run = run_of(fmt::format("time,a,b\n1,{},{}\n", whole, real));
  RC_ASSERT(total(run, "a") == static_cast<double>(whole));
  RC_ASSERT(total(run, "b") == real);
}

TEST(Table, ErrorsNameLineAndCause) {
  const char* cases[][2] = {
      {"label,a,b\nx,1,2\nx,3\n", "f:3: expected 3 columns, found 2"},
      {"label,a\nx,1\nx,3,5\nx,4\n", "f:3: expected 2 columns, found 3"},
      {"label,a\nx,1\nx,2O\nx,3\n", "f:3: \"2O\" in column \"a\" is not a number"},
      {"label,a\nx,oops\nx,2\nx,3\n", "f:2: \"oops\" in column \"a\" is not a number"},
      {"label,a\nx,1\nx,-inf\n", "f:3: \"-inf\" in column \"a\" is not a finite number"},
      {"label;a\nx;12\nx;1.234\n", "f:3: \"1.234\" in column \"a\" is ambiguous"},
      {"time,a\n1,1\n01/02/2024,2\n", "f:3: \"01/02/2024\" in column \"time\" is not a time"},
      {"run,a\nr,1\n,2\n", "f:3: column \"run\" is blank"},
      {"label,a\nx,1\n\"x,2\nx,3\n", "f:3: a quotation mark is never closed"},
      {"label,a,a\nx,1,2\n", "f:1: two columns are named \"a\""},
      {"label,cycles\n", "f:1: the table has no rows"},
      {"label,a,b\nx,1,5\ny,2,6\n,3,11\n", "f:4: the last row is the sum of the others"},
      {"time,event,value\n1,cycles,5\n1,branches,2\n", "f:1: the table has a row for each event"},
      {"1,2\n3,4\n", "f:1: the table has no header"},
      {"label,family\nx,y\n", "f:1: the table has no column of measurements"},
      {"@relation r\n@attribute a real\n@attribute b real\n@data\n1\n",
       "f:5: expected 2 values, found 1"},
      {"@relation r\n@attribute a real\n@data\n{1 5}\n", "f:4: expected an attribute's index"},
      {"@relation r\n@attribute a real\n@data\n{0 5\n", "f:4: expected an attribute's index"},
      {"@relation r\n@attribute a relational\n", "f:2: cannot read attributes of type"},
      {"@relation r\n@attribute a real\n", "f:2: there is no @data line"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal_of(text), HasSubstr(message));
}

TEST(Table, TakesManyColumnsUpToALimit) {
  const auto table_of = [](int columns) {
    std::string header = "label";
    std::string row = "\nx";
    for (int i = 0; i < columns; ++i) {
      header += fmt::format(",counter{}", i);
      row += ",1";
    }
    return header + row;
  };
  EXPECT_EQ(run_of(table_of(12000)).channels().size(), 12000);
  EXPECT_THAT(refusal_of(table_of(66000)), HasSubstr("more than 65536 columns"));
}

TEST(Arff, TheLastNominalAttributeIsTheLabel) {
  const Reading reading = read_text(
      "% a comment\n@RELATION r\n@attribute 'cpu cycles' numeric\n@attribute kind {benign, 'a "
      "worm'}\n"
      "@data\n?, 'a worm' % remark\n{0 5}\n");
  EXPECT_EQ(reading.format, "arff");
  EXPECT_THAT(channel(reading.runs.at(0), "cycles").values, ElementsAre(IsNan(), 5));
  EXPECT_EQ(reading.runs.at(0).tag("label"), "a worm");
  EXPECT_EQ(reading.runs.at(1).tag("label"), "benign");
}

constexpr std::string_view kCounts = "5,,cycles,9,100.00,,\n";

TEST(Manifest, TagsTheFilesThatItLists) {
  const Scratch scratch;
  scratch.write("set/data/a.txt", kCounts);
  scratch.write("set/b.csv", "run,label,cycles\nx,own,1\ny,own,2\n");
  const Reading reading =
      read_recordings(scratch.write("set/list", "Path,class,pid\ndata\\a.txt,worm,7\nb.csv,,8\n"));
  EXPECT_EQ(reading.format, "manifest");
  ASSERT_THAT(run_names(reading), ElementsAre("data\\a.txt", "b.csv#x", "b.csv#y"));
  EXPECT_EQ(reading.runs[0].tag("label"), "worm");
  EXPECT_EQ(reading.runs[2].tag("label"), "own");
  EXPECT_EQ(reading.runs[2].tag("pid"), "8");
  EXPECT_THAT(
      run_names(read_recordings(scratch.write("named", "run,path\nfirst,set/data/a.txt\n"))),
      ElementsAre("first"));
}

TEST(Manifest, ErrorsNameTheRow) {
  const Scratch scratch;
  EXPECT_THAT(refusal_of_path(scratch.write("list", "path\n\nabsent\n")),
              AllOf(HasSubstr("list:3: "), HasSubstr("absent: cannot open")));
  EXPECT_THAT(refusal_of_path(scratch.write("list", "path\nlist\n")),
              HasSubstr("part of another manifest"));
  EXPECT_THAT(refusal_of("path,label\n"), HasSubstr("lists no files"));
}

TEST(Folder, NamesGiveLabelAndProgram) {
  const Scratch scratch;
  EXPECT_THAT(refusal_of_path(scratch.path("")), HasSubstr("holds no LABEL/PROGRAM/FILE"));
  for (const char* file : {"worm/w/1", "benign/ls/2", "benign/ls/1"}) scratch.write(file, kCounts);
  scratch.write("benign/ls/.DS_Store", "junk");
  scratch.write("README", "junk");
  const Reading reading = read_recordings(scratch.path(""));
  ASSERT_THAT(run_names(reading),
              ElementsAre(scratch.path("benign/ls/1"), scratch.path("benign/ls/2"),
                          scratch.path("worm/w/1")));
  EXPECT_EQ(reading.runs[2].tag("label"), "worm");
  EXPECT_EQ(reading.runs[2].tag("program"), "w");
  EXPECT_EQ(reading.skipped.size(), 2);
}

}  // namespace
}  // namespace telltale::testing
