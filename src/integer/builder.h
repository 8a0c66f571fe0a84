#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "integer/value.h"

namespace telltale::integer {

/// The two give the same bits.
enum class Style : uint8_t {
  kParallel,  ///< Loops over features and tests are unrolled.
  kSmall,     ///< One copy of each piece of arithmetic, in a loop over tables.
};

/// Something to index, with a constant or not.
using Row = std::function<Value(const Value& index)>;
using Rows = std::function<Value(const Value& row, const Value& column)>;

class Builder;

/// An array that is written. A read is of what it holds in the block that uses the value.
class Variable {
 public:
  Variable(Builder& builder, ArrayId id) : builder_(&builder), id_(id) {}

  ArrayId id() const { return id_; }
  Value operator[](const Value& index) const;
  Value get() const { return (*this)[0]; }

  /// The value must lie in the variable's range, though its arithmetic need not show that.
  void set_at(const Value& index, const Value& value, const Value& guard = 1) const;
  void set(const Value& value, const Value& guard = 1) const { set_at(0, value, guard); }

 private:
  Builder* builder_;
  ArrayId id_;
};

/// Writes a `Program`. Writes join one block, and so take effect together, until `next` or a loop.
class Builder {
 public:
  Builder(std::vector<Range> inputs, Style style);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  bool is_parallel() const { return style_ == Style::kParallel; }
  void set_style(Style style) { style_ = style; }

  Variable port(Port port) { return {*this, port}; }
  Variable variable(std::string name, Range range, size_t size = 1);
  Variable state(std::string name, Range range);

  Row table(std::string name, std::vector<int64_t> contents);
  /// Of what `cell` gives. A constant column gets a table of its own.
  Rows matrix(const std::string& name, size_t rows, size_t columns,
              std::function<int64_t(size_t row, size_t column)> cell);
  /// Stores values as they are now, where a variable index can reach them.
  Row store(std::string name, std::span<const Value> values);
  /// For `sum` and `map`, whose indexes are constants in the parallel style.
  Row gather(std::string name, std::vector<Value> values);

  void next();
  /// Counts from 0 in the loop that is made of it.
  Variable counter(std::string name, size_t count);
  void repeat(const Variable& counter, const std::function<void()>& body);
  void when(std::string name, const Value& condition, const std::function<void()>& body);

  /// The sum of `of` over a loop, in either style. `of` may loop itself.
  Value accumulate(const std::string& name, size_t count, const Row& of);
  /// In these two, `of` must only compute: it may not write or loop.
  Value sum(const std::string& name, size_t count, const Row& of);
  std::vector<Value> map(const std::string& name, size_t count, const Row& of);

  /// `of` each value, where that is dear: even the parallel style lets a few values share it.
  std::vector<Value> share(const std::string& name, std::span<const Value> values, const Row& of);

  Program finish();

 private:
  friend class Variable;

  ArrayId add(Array array);
  Value read(ArrayId id, const Value& index);
  void nest(Block block, const std::function<void()>& body);

  Style style_;
  Program program_;
  Terms terms_{program_.terms};
  std::vector<Block> open_{1};  ///< The root, and the loops within it that have not ended.
  std::vector<Write> writes_;
  std::map<std::string, int> name_counts_;
  std::map<std::vector<int64_t>, ArrayId> tables_;
};

/// Joins neighbours, and then their results, so that hardware is only as deep as a tree.
Value fold(std::vector<Value> values, const Value& empty,
           const std::function<Value(const Value&, const Value&)>& join);

/// What `count` such values can add up to, and each part of that sum.
Range range_of_sum(const Value& term, size_t count);

}  // namespace telltale::integer
