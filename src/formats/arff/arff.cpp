#include "formats/arff/arff.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/input/limits.h"
#include "formats/input/scan.h"
#include "formats/table/table_builder.h"

namespace telltale::formats {
namespace {

bool is_comment(std::string_view line) { return line.empty() || line.starts_with('%'); }

bool is_padding(std::string_view line) { return line.find_first_not_of(',') == kNotFound; }

bool take_keyword(std::string_view& line, std::string_view keyword) {
  if (!equal_ignoring_case(line.substr(0, keyword.size()), keyword)) return false;
  line.remove_prefix(keyword.size());
  return true;
}

char unescaped(char c) { return c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c; }

class ArffReader {
 public:
  explicit ArffReader(const ReadJob& job) : job_(job) {}

  std::vector<Recording> read() {
    read_header();
    TableBuilder table(job_, headings_, ',');
    values_.resize(headings_.size());
    std::vector<std::string_view> cells;
    while (next_line()) {
      if (take(line_, '{')) {
        take_sparse_row();
      } else {
        take_dense_row();
      }
      for (const size_t i : string_attributes_) {
        if (omitted_values_[i].empty()) omitted_values_[i] = values_[i];
      }
      check_nominals();
      cells.assign(values_.begin(), values_.end());
      table.add_row(cells);
    }
    return table.finish();
  }

 private:
  bool next_line() {
    while (job_.input.next_line(line_)) {
      line_ = trim(line_);
      if (!is_comment(line_) && !is_padding(line_)) return true;
    }
    return false;
  }

  void read_header() {
    while (next_line()) {
      line_ = line_.substr(0, line_.find_last_not_of(',') + 1);  // A spreadsheet pads every row.
      if (take_keyword(line_, "@attribute")) {
        take_attribute();
      } else if (take_keyword(line_, "@data") && !headings_.empty()) {
        headings_.back().may_be_label = last_is_nominal_;
        return;
      } else if (!take_keyword(line_, "@relation")) {
        throw job_.input.error("expected @attribute, or @data after the attributes",
                               "the file may be cut short");
      }
    }
    throw job_.input.error("there is no @data line", "the file may be cut short");
  }

  void take_attribute() {
    ColumnHeading& heading = headings_.emplace_back();
    take_value(heading.name, " \t{");
    std::string& omitted = omitted_values_.emplace_back();
    last_is_nominal_ = take(line_, '{');
    const std::string type = last_is_nominal_ ? "" : lower_case(take_word(line_));
    if (last_is_nominal_) {
      take_value(omitted, ",}");
      take_nominals(omitted);
    } else if (is_one_of(type, {"numeric", "real", "integer"})) {
      omitted = "0";
      return;
    } else if (type == "string") {
      string_attributes_.push_back(headings_.size() - 1);
    } else if (type != "date") {
      throw job_.input.error("cannot read attributes of type " + in_quotes(type),
                             "the types are numeric, real, integer, string, date and {a,b}");
    }
    heading.is_text = true;
  }

  void take_nominals(const std::string& first) {
    Interner& known = nominals_.emplace_back(headings_.size() - 1, Interner()).second;
    known.intern("");
    known.intern(first);
    for (std::string value; take(line_, ','); known.intern(value)) take_value(value, ",}");
  }

  /// A slip in a label would otherwise make a new malicious class.
  void check_nominals() {
    for (auto& [index, known] : nominals_) {
      if (!known.intern(values_[index]).second) continue;
      job_.notes.warnings.add(
          "values that attribute " + in_quotes(headings_[index].name) + " does not declare",
          job_.input);
    }
  }

  /// Takes a quoted value, or a bare one up to any of `stops`, and the blanks round it.
  void take_value(std::string& value, std::string_view stops) {
    take_blanks(line_);
    if (line_.starts_with('\'') || line_.starts_with('"')) {
      const char quote = take_bytes(line_, 1)[0];
      value.clear();
      while (!take(line_, quote)) {
        const bool is_escaped = take(line_, '\\');
        if (line_.empty()) {
          throw job_.input.error("a quotation mark is never closed", "the file may be cut short");
        }
        const char c = take_bytes(line_, 1)[0];
        value += is_escaped ? unescaped(c) : c;
      }
    } else {
      value = trim(take_bytes(line_, line_.find_first_of(stops)));
      if (value == "?") value.clear();
    }
    take_blanks(line_);
  }

  void take_dense_row() {
    // Weka also takes blanks alone between values.
    const std::string_view stops = contains(line_, ",") ? ",%" : " \t%";
    for (size_t i = 0; i < values_.size(); ++i) {
      if (is_comment(line_)) {
        throw job_.input.error(fmt::format("expected {} values, found {}", values_.size(), i),
                               "the recording may be cut short");
      }
      take_value(values_[i], stops);
      take(line_, ',');
    }
    end_row();
  }

  void take_sparse_row() {
    implied_cells_ += values_.size();
    if (implied_cells_ > kMaxImpliedCells) {
      throw job_.input.error(fmt::format("the sparse rows exceed {} cells", kMaxImpliedCells),
                             "keep fewer attributes");
    }
    values_ = omitted_values_;
    take_blanks(line_);
    while (!take(line_, '}')) {
      const std::optional<uint64_t> index = whole_number(take_word(line_));
      if (!index || *index >= values_.size()) {
        throw job_.input.error(
            fmt::format("expected an attribute's index below {}, or '}}'", values_.size()),
            "the recording may be cut short");
      }
      take_value(values_[*index], ",}");
      take(line_, ',');
    }
    take(line_, ',');
    end_row();
  }

  void end_row() {
    take_blanks(line_);
    if (line_.starts_with('{')) {
      job_.notes.skipped.add("weights of rows", job_.input);
    } else if (!is_comment(line_)) {
      throw job_.input.error(fmt::format("expected {} values, found more", values_.size()),
                             "put quotes round values that hold commas");
    }
  }

  const ReadJob& job_;
  std::string_view line_;
  std::vector<ColumnHeading> headings_;
  bool last_is_nominal_ = false;
  std::vector<size_t> string_attributes_;
  std::vector<std::pair<size_t, Interner>> nominals_;  ///< Attributes, with their values.
  /// What a sparse row means by silence: zero, which for text is the first value declared or read.
  std::vector<std::string> omitted_values_;
  std::vector<std::string> values_;
  size_t implied_cells_ = 0;
};

}  // namespace

bool is_arff(std::string_view head) {
  Input input = Input::of_text(head);
  for (std::string_view line; input.next_line(line);) {
    line = trim(line);
    if (is_comment(line) || is_padding(line)) continue;
    return take_keyword(line, "@relation") || take_keyword(line, "@attribute");
  }
  return false;
}

std::vector<Recording> read_arff(const ReadJob& job) { return ArffReader(job).read(); }

}  // namespace telltale::formats
