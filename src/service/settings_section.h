#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace telltale {

/// One table of a settings file. It puts a key's line before any `Error` in reading its value, and
/// knows which keys were asked for, so that a misspelt one is never passed over.
class Section {
 public:
  Section(const toml::node& node, const std::string& file) : node_(node), file_(file) {
    if (!node.is_table()) throw Error("expected a table of keys");
  }

  /// Calls `use` with the value, if the key is there in any letter case.
  template <typename Use>
  void with(const char* key, Use use) {
    known_.emplace_back(key);
    bool was_found = false;
    for (const auto& [name, value] : *node_.as_table()) {
      if (!equal_ignoring_case(name.str(), key)) continue;
      try {
        if (std::exchange(was_found, true)) throw Error("it is given twice");
        use(value);
      } catch (const Placed&) {
        throw;
      } catch (const Error& error) {
        throw fault(fmt::format("{}: {}", key, error.what()), error.hint(), &value);
      }
    }
  }

  /// Calls `read` with the table of that key, or with each of an array.
  template <typename Read>
  void tables(const char* key, Read read) {
    with(key, [&](const toml::node& value) {
      each_of(value, [&](const toml::node& table) {
        Section section(table, file_);
        read(section);
        section.refuse_others();
      });
    });
  }

  void text(const char* key, std::string& to) {
    with(key, [&](const toml::node& value) { to = text_of(value); });
  }

  void path(const char* key, std::string& to) {
    with(key, [&](const toml::node& value) {
      const std::string given = text_of(value);
      to = given.empty() ? "" : (std::filesystem::path(folder()) / given).lexically_normal();
    });
  }

  void flag(const char* key, bool& to) {
    with(key, [&](const toml::node& value) {
      if (!value.is_boolean()) throw Error("expected true or false, without quotes");
      to = value.as_boolean()->get();
    });
  }

  template <typename Number, typename Destination>
  void number(const char* key, Destination& to, Number least, Number most) {
    with(key, [&](const toml::node& value) {
      // The library would turn a large float into an integer unchecked.
      const double given = value.is_number() ? value.value_or<double>(NAN) : NAN;
      if (!(given >= least && given <= most) || static_cast<Number>(given) != given) {
        throw Error(fmt::format("expected a {}number from {} to {}, without quotes",
                                std::is_integral_v<Number> ? "whole " : "", least, most));
      }
      to = static_cast<Number>(given);
    });
  }

  void refuse_others() const {
    for (const auto& [name, value] : *node_.as_table()) {
      const auto is_it = [&key = name](const std::string& known) {
        return equal_ignoring_case(known, key.str());
      };
      if (std::ranges::any_of(known_, is_it)) continue;
      throw fault(fmt::format("unknown key '{}'", name.str()),
                  fmt::format("here, use one of: {}", fmt::join(known_, ", ")), &value);
    }
  }

  struct Placed : Error {
    using Error::Error;
  };

  Placed fault(std::string_view cause, std::string hint, const toml::node* at = nullptr) const {
    return Placed(fmt::format("{}: {}", place(at), cause), std::move(hint));
  }
  std::string place(const toml::node* at = nullptr) const {
    return fmt::format("{}:{}", file_, (at != nullptr ? *at : node_).source().begin.line);
  }
  std::string folder() const { return std::filesystem::absolute(file_).parent_path(); }

  static std::string text_of(const toml::node& value) {
    if (!value.is_string()) throw Error("expected text in quotes");
    if (value.as_string()->get().find('\0') != std::string::npos) throw Error("it holds a NUL");
    return value.as_string()->get();
  }

  /// Where a list is allowed, so is a single value.
  template <typename Use>
  static void each_of(const toml::node& value, Use use) {
    if (!value.is_array()) return use(value);
    for (const toml::node& element : *value.as_array()) use(element);
  }

 private:
  const toml::node& node_;
  const std::string& file_;
  std::vector<std::string> known_;
};

}  // namespace telltale
