#include "formats/xlsx/workbook.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <map>
#include <pugixml.hpp>

#include "base/text.h"
#include "formats/input/limits.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/xlsx/dates.h"
#include "formats/zip/zip.h"

namespace telltale::formats {
namespace {

namespace fs = std::filesystem;
using Node = pugi::xml_node;

constexpr size_t kMaxRows = 1 << 20;
constexpr size_t kMaxColumns = 1 << 14;
constexpr size_t kMaxSheets = 1024;
/// Each element or attribute takes up to 64 bytes of memory, however short it is in the file.
constexpr size_t kMaxNodes = 20'000'000;

/// Writers differ in which names they give a prefix.
bool is_named(const char* spelled, std::string_view name) {
  const std::string_view whole = spelled;
  return whole.substr(whole.find(':') + 1) == name;
}

Node child(Node parent, std::string_view name) {
  return parent.find_child([&](Node node) { return is_named(node.name(), name); });
}

/// The text of a string, whose runs may have fonts of their own.
std::string rich_text(Node string) {
  std::string text;
  for (const Node part : string) {
    if (is_named(part.name(), "t")) text += part.text().get();
    if (is_named(part.name(), "r")) text += child(part, "t").text().get();
  }
  return text;
}

/// 27 for "AB12".
size_t column_of(std::string_view reference) {
  size_t column = 0;
  for (const char c : take_while(reference, is_letter).substr(0, 4))
    column = column * 26 + (c & 0x1f);
  return column - 1;
}

void append_quoted(std::string_view value, std::string& text) {
  text += '"';
  for (const char c : value) {
    if (c == '"') text += c;
    text += c == '\n' || c == '\r' ? ' ' : c;
  }
  text += '"';
}

/// At most.
size_t count_nodes(std::string_view xml) {
  size_t count = 0;
  for (size_t i = 0; i + 1 < xml.size(); ++i) {
    count += xml[i] == '=' || (xml[i] == '<' && xml[i + 1] != '/') ? 1 : 0;
  }
  return count;
}

/// One file of the archive, parsed in place.
struct Part {
  std::string bytes;
  pugi::xml_document document;

  Node root() const { return document.document_element(); }
};

class Workbook {
 public:
  explicit Workbook(Input& input) : name_(input.name()), zip_(input) {}

  std::vector<Sheet> read(const std::string& only) {
    const Links top = links_of("");
    const std::string path = target_of(top, "/officeDocument", "xl/workbook.xml");
    const std::unique_ptr<Part> book = path.ends_with(".xml") ? load(path) : nullptr;
    if (!book || !is_named(book->root().name(), "workbook")) {
      throw Error(
          name_ +
              ": not a recording: the zip archive is neither an xlsx workbook nor an ILA capture",
          "unpack it, or save it as .xlsx or CSV");
    }
    from_1904_ = child(book->root(), "workbookPr").attribute("date1904").as_bool();
    const Links links = links_of(path);
    read_strings(target_of(links, "/sharedStrings", "xl/sharedStrings.xml"));
    read_styles(target_of(links, "/styles", "xl/styles.xml"));

    std::vector<Sheet> sheets;
    for (const Node node : child(book->root(), "sheets")) {
      const auto id =
          node.find_attribute([](pugi::xml_attribute each) { return is_named(each.name(), "id"); });
      const auto link = links.find(id.value());
      if (link == links.end() || !link->second.type.ends_with("/worksheet")) continue;
      if (sheets.size() == kMaxSheets)
        throw Error(fmt::format("{}: there are more than {} sheets", name_, kMaxSheets));
      const std::string_view state = node.attribute("state").as_string("visible");
      Sheet& sheet = sheets.emplace_back(Sheet{node.attribute("name").value(), state != "visible"});
      if (only.empty() ? !sheet.is_hidden : equal_ignoring_case(only, sheet.name)) {
        sheet.text = sheet_text(sheet.name, link->second.target);
      }
    }
    return sheets;
  }

 private:
  struct Link {
    std::string type;
    std::string target;
  };
  using Links = std::map<std::string, Link>;

  /// Null if there is no such part.
  std::unique_ptr<Part> load(const std::string& path) {
    std::optional<std::string> bytes = zip_.unpack(path);
    if (!bytes) return nullptr;
    if (count_nodes(*bytes) > kMaxNodes) throw too_large();
    auto part = std::make_unique<Part>();
    part->bytes = std::move(*bytes);
    // pugixml expands no entity that a document defines.
    const pugi::xml_parse_result result = part->document.load_buffer_inplace(
        part->bytes.data(), part->bytes.size(),
        pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata);
    if (result) return part;
    throw Error(fmt::format("{}: {} is damaged at byte {}: {}", name_, path, result.offset,
                            result.description()),
                "save the workbook again");
  }

  Error too_large() const {
    return Error(fmt::format("{}: the workbook holds more than {} MiB of cells, or {} XML nodes",
                             name_, kMaxArchiveBytes >> 20, kMaxNodes),
                 "save it as CSV, which may be of any size");
  }

  Links links_of(const fs::path& path) {
    Links links;
    const std::unique_ptr<Part> part =
        load(path.parent_path() / "_rels" / (path.filename() += ".rels"));
    for (const Node node : part ? part->root() : Node()) {
      const fs::path target = path.parent_path() / node.attribute("Target").value();
      links[node.attribute("Id").value()] = {node.attribute("Type").value(),
                                             target.lexically_normal().relative_path()};
    }
    return links;
  }

  static std::string target_of(const Links& links, std::string_view type, const char* usual) {
    for (const auto& [id, link] : links) {
      if (link.type.ends_with(type)) return link.target;
    }
    return usual;
  }

  void read_strings(const std::string& path) {
    const std::unique_ptr<Part> part = load(path);
    for (const Node node : part ? part->root() : Node()) strings_.push_back(rich_text(node));
  }

  void read_styles(const std::string& path) {
    const std::unique_ptr<Part> part = load(path);
    if (!part) return;
    std::map<unsigned, bool> own_formats;
    for (const Node format : child(part->root(), "numFmts")) {
      const unsigned id = format.attribute("numFmtId").as_uint();
      own_formats[id] = is_date_format(id, format.attribute("formatCode").value());
    }
    for (const Node style : child(part->root(), "cellXfs")) {
      const unsigned id = style.attribute("numFmtId").as_uint();
      date_styles_.push_back(own_formats.try_emplace(id, is_date_format(id, "")).first->second);
    }
  }

  /// Nothing if it names a string that is not there.
  std::optional<std::string> value_of(Node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    if (type == "inlineStr") return rich_text(child(cell, "is"));
    const std::string_view value = trim(child(cell, "v").text().get());
    if (value.empty()) return "";
    if (type == "b") return value == "0" ? "FALSE" : "TRUE";
    if (type == "s") {
      const uint64_t index = whole_number(value).value_or(strings_.size());
      return index < strings_.size() ? std::optional(strings_[index]) : std::nullopt;
    }
    const size_t style = cell.attribute("s").as_uint();
    const std::optional<double> number =
        type == "n" && !all_digits(value) ? plain_number(value) : std::nullopt;
    if (type == "n" && style < date_styles_.size() && date_styles_[style]) {
      return date_text(plain_number(value).value_or(-1), from_1904_);
    }
    // Whole numbers may be stored as "1.2E+16" or "3.0".
    const bool is_whole = number && *number == std::floor(*number) && std::abs(*number) < 1e19;
    return is_whole ? fmt::format("{:.0f}", *number) : std::string(value);
  }

  struct Row {
    std::string text;
    size_t first_column = 0;
    size_t end_column = 0;
  };

  Row read_row(Node node, const std::string& place) {
    Row row;
    size_t next = 0;
    for (const Node cell : node) {
      if (!is_named(cell.name(), "c")) continue;
      const std::string_view reference = cell.attribute("r").value();
      const size_t column = reference.empty() ? next : column_of(reference);
      const std::optional<std::string> value = value_of(cell);
      if (column < next || column >= kMaxColumns || !value) {
        throw Error(fmt::format("{}: the cell {} is out of place, or its text is lost", place,
                                in_quotes(reference)),
                    "save the workbook again");
      }
      next = column + 1;
      if (trim(*value).empty()) continue;
      if (row.end_column == 0) row.first_column = column;
      const size_t commas = row.end_column == 0 ? 0 : next - row.end_column;
      spend(commas + value->size());
      row.text.append(commas, ',');
      row.end_column = next;
      if (value->find_first_of(",;|\t\"\r\n") == kNotFound) {
        row.text += *value;
      } else {
        append_quoted(*value, row.text);
      }
    }
    return row;
  }

  /// A spreadsheet that opened a file with the wrong separator has each line in one cell.
  static void split_pasted_lines(std::vector<Row>& rows) {
    const auto fits = [](const Row& row) {
      return row.text.empty() || row.text.starts_with('#') ||
             without_outer_quotes(row.text).size() < row.text.size();
    };
    if (!std::ranges::all_of(rows, fits)) return;
    for (Row& row : rows) row.text = std::string(without_outer_quotes(row.text));
  }

  /// A few bytes can repeat a long string, or place a cell far out.
  void spend(size_t bytes) {
    text_bytes_ += bytes;
    if (text_bytes_ > kMaxArchiveBytes) throw too_large();
  }

  std::string sheet_text(const std::string& sheet, const std::string& path) {
    const std::string place = name_ + '#' + sheet;
    const std::unique_ptr<Part> part = load(path);
    if (!part)
      throw Error(fmt::format("{}: {} is not in the archive", place, path),
                  "save the workbook again");
    std::vector<Row> rows;
    size_t first_column = kMaxColumns;
    size_t end_column = 0;
    size_t number = 0;
    for (const Node node : child(part->root(), "sheetData")) {
      number = node.attribute("r").as_ullong(number + 1);
      if (number <= rows.size() || number > kMaxRows) {
        throw Error(fmt::format("{}: row {} is out of place", place, number),
                    "save the workbook again");
      }
      Row row = read_row(node, place);
      if (row.text.empty()) continue;
      first_column = std::min(first_column, row.first_column);
      end_column = std::max(end_column, row.end_column);
      spend(number - rows.size());
      rows.resize(number);
      rows.back() = std::move(row);
    }
    if (end_column == first_column + 1) split_pasted_lines(rows);
    std::string text;
    for (const Row& row : rows) {
      if (!row.text.empty()) {
        spend(end_column - row.end_column + row.first_column - first_column);
        text.append(row.first_column - first_column, ',')
            .append(row.text)
            .append(end_column - row.end_column, ',');
      }
      text += '\n';
    }
    return text;
  }

  std::string name_;
  Zip zip_;
  std::vector<std::string> strings_;
  std::vector<bool> date_styles_;
  bool from_1904_ = false;
  size_t text_bytes_ = 0;
};

}  // namespace

std::vector<Sheet> read_sheets(Input& input, const std::string& only) {
  return Workbook(input).read(only);
}

}  // namespace telltale::formats
