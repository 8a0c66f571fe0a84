#include "integer/builder.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/error.h"

namespace telltale::integer {

Value Variable::operator[](const Value& index) const { return builder_->read(id_, index); }

void Variable::set_at(const Value& index, const Value& value, const Value& guard) const {
  if (guard.is(0)) return;
  Terms& terms = builder_->terms_;
  const Range range = builder_->program_.arrays[id_].range;
  builder_->writes_.push_back(
      {id_, terms.id_of(index), terms.id_of(narrow(value, range)), terms.id_of(guard)});
}

Builder::Builder(std::vector<Range> inputs, Style style) : style_(style) {
  Range all;
  for (const Range& range : inputs) all = all.with(range);
  add({"values", Role::kInput, inputs.size(), all});
  add({"missing", Role::kInput, inputs.size(), kBit});
  add({"last", Role::kInput, 1, kBit});
  add({"verdict", Role::kOutput, 1, {0, static_cast<int64_t>(Answer::kUnknown)}});
  add({"log_odds", Role::kOutput, 1, kLogOddsRange});
  add({"alarm", Role::kOutput, 1, kBit});
  program_.inputs = std::move(inputs);
}

ArrayId Builder::add(Array array) {
  if (const int earlier = name_counts_[array.name]++; earlier > 0)
    array.name += '_' + std::to_string(earlier);
  program_.arrays.push_back(std::move(array));
  return program_.arrays.size() - 1;
}

Value Builder::read(ArrayId id, const Value& index) {
  const Array& array = program_.arrays[id];
  if (!Range{0, static_cast<int64_t>(array.size) - 1}.holds(index.range()))
    throw Error("an index of '" + array.name + "' could be out of bounds");
  if (!index.is_constant()) return terms_.read(id, index, array.range);
  const int64_t at = index.range().low;
  if (array.role == Role::kTable) return array.contents[at];
  return terms_.read(id, index, id == kValuesPort ? program_.inputs[at] : array.range);
}

Variable Builder::variable(std::string name, Range range, size_t size) {
  return {*this, add({std::move(name), Role::kMemory, size, range.with({})})};
}

Variable Builder::state(std::string name, Range range) {
  return {*this, add({std::move(name), Role::kState, 1, range.with({})})};
}

Variable Builder::counter(std::string name, size_t count) {
  return {*this, add({std::move(name), Role::kCounter, 1, {0, static_cast<int64_t>(count) - 1}})};
}

Row Builder::table(std::string name, std::vector<int64_t> contents) {
  if (contents.empty()) contents = {0};
  const auto [entry, is_new] = tables_.try_emplace(contents);
  if (is_new) {
    const auto [low, high] = std::ranges::minmax(contents);
    entry->second =
        add({std::move(name), Role::kTable, contents.size(), {low, high}, std::move(contents)});
  }
  return [this, id = entry->second](const Value& index) { return read(id, index); };
}

Rows Builder::matrix(const std::string& name, size_t rows, size_t columns,
                     std::function<int64_t(size_t, size_t)> cell) {
  return [=, this, cell = std::move(cell)](const Value& row, const Value& column) {
    const size_t width = column.is_constant() ? 1 : columns;
    std::vector<int64_t> cells(rows * width);
    for (size_t i = 0; i < cells.size(); ++i)
      cells[i] = cell(i / width, column.range().low + i % width);
    return table(
        name, std::move(cells))(row * static_cast<int64_t>(width) + (column - column.range().low));
  };
}

Row Builder::store(std::string name, std::span<const Value> values) {
  if (std::ranges::all_of(values, &Value::is_constant)) {
    std::vector<int64_t> contents;
    for (const Value& value : values) contents.push_back(value.range().low);
    return table(std::move(name), std::move(contents));
  }
  Range range;
  for (const Value& value : values) range = range.with(value.range());
  const Variable stored = variable(std::move(name), range, values.size());
  for (size_t i = 0; i < values.size(); ++i) stored.set_at(static_cast<int64_t>(i), values[i]);
  next();
  return [stored](const Value& index) { return stored[index]; };
}

Row Builder::gather(std::string name, std::vector<Value> values) {
  if (!is_parallel()) return store(std::move(name), values);
  return [values = std::move(values)](const Value& index) { return values[index.range().low]; };
}

void Builder::next() {
  if (!writes_.empty()) open_.back().blocks.push_back({std::exchange(writes_, {})});
}

void Builder::nest(Block block, const std::function<void()>& body) {
  next();
  open_.push_back(std::move(block));
  body();
  // A loop of nothing but writes is one block, which hardware can pipeline.
  if (open_.back().counter && open_.back().blocks.empty()) std::swap(open_.back().writes, writes_);
  next();
  Block done = std::move(open_.back());
  open_.pop_back();
  open_.back().blocks.push_back(std::move(done));
}

void Builder::repeat(const Variable& counter, const std::function<void()>& body) {
  if (counter.get().is_constant()) return nest({}, body);
  nest({.counter = counter.id()}, body);
}

void Builder::when(std::string name, const Value& condition, const std::function<void()>& body) {
  if (condition.is(1)) return nest({}, body);
  const Variable flag = variable(std::move(name), kBit);
  flag.set(condition);
  nest({.condition = flag.id()}, body);
}

Value Builder::accumulate(const std::string& name, size_t count, const Row& of) {
  if (count < 2) return count == 0 ? 0 : of(0);
  const Variable index = counter(name + "_at", count);
  const Variable total = variable(name, {});
  total.set(0);
  repeat(index, [&] {
    const Value term = of(index.get());
    program_.arrays[total.id()].range = range_of_sum(term, count);  // Nothing has read it yet.
    total.set(total.get() + term);
  });
  return total.get();
}

Value Builder::sum(const std::string& name, size_t count, const Row& of) {
  return is_parallel() ? fold(map(name, count, of), 0, std::plus()) : accumulate(name, count, of);
}

std::vector<Value> Builder::map(const std::string& name, size_t count, const Row& of) {
  Row result = of;
  if (!is_parallel() && count > 1) {
    const Variable index = counter(name + "_at", count);
    const Value value = of(index.get());
    const Variable stored = variable(name, value.range(), count);
    repeat(index, [&] { stored.set_at(index.get(), value); });
    result = [stored](const Value& at) { return stored[at]; };
  }
  std::vector<Value> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = result(static_cast<int64_t>(i));
  return values;
}

std::vector<Value> Builder::share(const std::string& name, std::span<const Value> values,
                                  const Row& of) {
  constexpr size_t kTurns = 4;
  if (!is_parallel() || values.size() <= 2) {
    const Row row = gather(name + "_of", {values.begin(), values.end()});
    return map(name, values.size(), [&](const Value& i) { return of(row(i)); });
  }
  const Variable turn = counter(name + "_turn", kTurns);
  const Value is_odd = low_bits(turn.get(), 1);
  std::vector<Value> results;
  repeat(turn, [&] {
    for (size_t first = 0; first < values.size(); first += kTurns) {
      const auto at = [&](size_t i) { return values[std::min(first + i, values.size() - 1)]; };
      const Value result =
          of(select(turn.get() >> 1, select(is_odd, at(3), at(2)), select(is_odd, at(1), at(0))));
      const Variable stored = variable(name, result.range(), kTurns);
      stored.set_at(turn.get(), result);
      for (int64_t i = 0; i < static_cast<int64_t>(kTurns); ++i) results.push_back(stored[i]);
    }
  });
  results.resize(values.size());
  return results;
}

Program Builder::finish() {
  next();
  program_.root = std::move(open_[0]);
  program_.tidy();
  return std::move(program_);
}

Value fold(std::vector<Value> values, const Value& empty,
           const std::function<Value(const Value&, const Value&)>& join) {
  for (size_t count = values.size(); count > 1; count = (count + 1) / 2) {
    for (size_t i = 0; i < count; i += 2)
      values[i / 2] = i + 1 < count ? join(values[i], values[i + 1]) : values[i];
  }
  return values.empty() ? empty : values[0];
}

Range range_of_sum(const Value& term, size_t count) {
  const auto times = [&](int64_t bound) {
    return (Value(bound) * static_cast<int64_t>(count)).range();
  };
  return times(term.range().low).with(times(term.range().high)).with({});
}

}  // namespace telltale::integer
