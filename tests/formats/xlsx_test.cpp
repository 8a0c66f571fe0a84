#include <fmt/format.h>

#include <map>

#include "formats/reading.h"
#include "support/zipped.h"

namespace telltale::testing {
namespace {

using Files = std::map<std::string, std::string>;

/// Sheets by name, each the XML of its rows. Style 1 is a date with a time.
std::string workbook(const Files& sheets, const std::string& strings = "") {
  Files files = {
      {"xl/sharedStrings.xml", "<sst>" + strings + "</sst>"},
      {"xl/styles.xml",
       R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd hh:mm"/>)"
       R"(<numFmt numFmtId="165" formatCode="[Red]0 &quot;ms&quot;"/></numFmts><cellXfs>)"
       R"(<xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>)"}};
  std::string list;
  std::string links;
  for (const auto& [name, rows] : sheets) {
    list += fmt::format(R"(<x:sheet name="{0}" r:id="{0}"/>)", name);
    links +=
        fmt::format(R"(<Relationship Id="{0}" Type="a/worksheet" Target="/xl/{0}.xml"/>)", name);
    files["xl/" + name + ".xml"] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
  }
  files["xl/workbook.xml"] = "<x:workbook><x:sheets>" + list + "</x:sheets></x:workbook>";
  files["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";
  return zipped(files);
}

std::string row(std::initializer_list<std::string_view> cells) {
  std::string xml = "<row>";
  for (const std::string_view cell : cells) {
    const bool is_number = cell.find_first_not_of("0123456789.") == std::string_view::npos;
    xml += is_number ? fmt::format("<c><v>{}</v></c>", cell)
                     : fmt::format(R"(<c t="inlineStr"><is><t>{}</t></is></c>)", cell);
  }
  return xml + "</row>";
}

TEST(Xlsx, ReadsTitlesStringsFormulasAndDates) {
  const Reading reading = read_text(workbook(
      {{"Data",
        R"(<row r="1"><c r="B1" t="inlineStr"><is><t>Counts, by hour</t></is></c></row>)"
        R"(<row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="s"><v>3</v></c></row>)"
        R"(<row r="4"><c r="B4" s="1"><v>45352.5</v></c><c s="2"><f>1+1</f><v>1.5E+3</v></c>)"
        R"(<c t="str"><v>a "b", c</v></c><c s="1"><v>45352</v></c></row>)"
        R"(<row r="5"><c r="B5" s="1"><v>45352.541666666664</v></c><c r="D5" t="b"><v>1</v></c><c r="H5"/></row>)"}},
      "<si><t>time</t></si><si><r><t>cyc</t></r><r><t>les</t></r><rPh><t>x</t></rPh></si>"
      "<si><t>label</t></si><si><t>date</t></si>"));
  const Recording run = only_run(reading);
  EXPECT_EQ(reading.format, "xlsx");
  EXPECT_THAT(values(run, "cycles"), ElementsAre(1500, IsNan()));
  EXPECT_THAT(copy_of(run.end_s()), ElementsAre(3600, 7200));
  EXPECT_EQ(run.tag_at("label", 0), "a \"b\", c");
  EXPECT_EQ(run.tag_at("label", 1), "TRUE");
  EXPECT_EQ(run.tag("date"), "2024-03-01");
}

TEST(Xlsx, ReadsTheSheetsThatAreAlike) {
  const std::string header = row({"run", "cycles"});
  const std::string book =
      workbook({{"About", row({"Measured in the lab, over a great many days"})},
                {"Day1", header + row({"a", "1"})},
                {"Day2", header + row({"b", "2"}) + row({"c", "3"})},
                {"Means", row({"machine name", "mean of all runs"}) + row({"the first", "2.5"})}});
  const Reading reading = read_text(book);
  EXPECT_THAT(run_names(reading), ElementsAre("a", "b", "c"));
  EXPECT_THAT(text_of(reading.skipped), AllOf(HasSubstr("\"About\""), HasSubstr("\"Means\"")));
  EXPECT_THAT(run_names(read_text(book, {.sheet = "day1"})), ElementsAre("a"));
  EXPECT_THAT(refusal_of(book, {.sheet = "Day3"}), HasSubstr("no sheet named \"Day3\""));
}

TEST(Xlsx, ASheetMayBeAManifestOrATrace) {
  const Scratch folder;
  folder.write("t.xlsx", workbook({{"S", row({"cycle", "pc"}) + row({"1", "0x1f"})}}));
  const std::string list = workbook({{"S", row({"path", "label"}) + row({"t.xlsx", "worm"})}});
  const Recording run = only_run(read_recordings(folder.write("m.xlsx", list)));
  EXPECT_EQ(cycles_of(run, "pc"), "1f");
  EXPECT_EQ(run.tag("label"), "worm");
  EXPECT_THAT(refusal_of_path(folder.write("t.xlsx", list)), HasSubstr("part of another manifest"));
}

TEST(Xlsx, LinesInOneColumnAreSplit) {
  const auto run_in = [](const std::string& rows) { return run_of(workbook({{"S", rows}})); };
  EXPECT_EQ(total(run_in(row({"run,cycles"}) + row({"a,5"})), "cycles"), 5);
  EXPECT_EQ(total(run_in(row({"# started on Monday"}) + row({"5,,cycles,9,100.00,,"})), "cycles"),
            5);
  EXPECT_EQ(total(run_in(row({"0.1", "5", " ", "cycles", "9", "100", " ", "x"})), "cycles"), 5);
}

TEST(Xlsx, BadInputNamesThePlaceAndCause) {
  const std::string rows = row({"time", "cycles"}) + row({"1", "5"});
  const auto refusal = [&](const std::string& more) {
    return refusal_of(workbook({{"S", rows + more}}));
  };
  EXPECT_THAT(refusal(row({"2", "many"})), HasSubstr("f:3: \"many\" in column \"cycles\""));
  EXPECT_THAT(refusal("<row>"), HasSubstr("xl/S.xml is damaged"));
  EXPECT_THAT(refusal(R"(<row r="999999999"/>)"), HasSubstr("row 999999999 is out of place"));
  EXPECT_THAT(refusal(R"(<row><c r="A3" t="s"><v>7</v></c></row>)"), HasSubstr("\"A3\""));
  EXPECT_THAT(refusal_of(workbook({{"S", rows}}).substr(0, 300)), HasSubstr("cut short"));
  EXPECT_THAT(refusal_of(zipped({{"a.txt", "text"}})), HasSubstr("neither an xlsx workbook"));
}

TEST(Xlsx, RefusesWhatWouldFillTheMemory) {
  std::string claims = zipped({{"xl/workbook.xml", "<workbook/>"}});
  constexpr size_t kSizeInIndex = 24;
  claims.replace(claims.find("PK\1\2") + kSizeInIndex, 4, "\0\0\0\x70", 4);
  EXPECT_THAT(refusal_of(claims), HasSubstr("unpacks to more than 256 MiB"));

  EXPECT_THAT(refusal_of(workbook({{"S", std::string(size_t{40} << 20, ' ')}})),
              HasSubstr("more than 400 times its size"));

  // XML is parsed, searched and freed without recursion.
  std::string deep;
  for (const char* tag : {"<a>", "</a>"}) {
    for (int i = 0; i < 200'000; ++i) deep += tag;
  }
  EXPECT_THAT(refusal_of(workbook({{"S", deep}})), HasSubstr("no visible sheet holds a table"));

  std::string far_cells;
  for (int i = 0; i < 17'000; ++i)
    far_cells += R"(<row><c><v>1</v></c><c r="XFD1"><v>1</v></c></row>)";
  EXPECT_THAT(refusal_of(workbook({{"S", far_cells}})), HasSubstr("more than 256 MiB of cells"));
}

}  // namespace
}  // namespace telltale::testing
