#include "integer/forms/parts.h"

namespace telltale::integer {
namespace {

/// The edges rise, so the comparators' answers are searched rather than counted.
Value range_among(const Context& context, const Axis& axis, int64_t first, int64_t last) {
  if (first == last) return first;
  const int64_t middle = (first + last) / 2;
  const Quantity& feature = context.features[axis.feature];
  return select(feature.value > feature.bound(axis.edges[middle], context.precision),
                range_among(context, axis, middle + 1, last),
                range_among(context, axis, first, middle));
}

/// For each axis, how many of its edges its feature is above.
std::vector<Value> ranges_of(const Context& context, std::span<const Axis> axes) {
  Builder& builder = context.builder;
  std::vector<Value> ranges;
  if (builder.is_parallel()) {
    for (const Axis& axis : axes)
      ranges.push_back(range_among(context, axis, 0, std::ssize(axis.edges)));
    return ranges;
  }
  Tests tests(context);
  std::vector<int64_t> owners;
  std::vector<int64_t> counts;
  for (int64_t owner = 0; owner < std::ssize(axes); ++owner) {
    for (int64_t edge = 0; edge < std::ssize(axes[owner].edges); ++edge) {
      tests.add(axes[owner].feature, axes[owner].edges[edge], false);
      owners.push_back(owner);
      counts.push_back(edge + 1);
    }
  }
  ranges.resize(axes.size());
  if (owners.empty()) return ranges;
  const Row is_above = tests.finish();
  const Variable at = builder.counter("edge_at", owners.size());
  const Value count = builder.table("edge_counts", counts)(at.get());
  const Variable found = builder.variable("ranges", count.range(), axes.size());
  for (int64_t i = 0; i < std::ssize(axes); ++i) found.set_at(i, 0);
  builder.repeat(at, [&] {
    found.set_at(builder.table("edge_axes", owners)(at.get()), count, is_above(at.get()));
  });
  for (int64_t i = 0; i < std::ssize(axes); ++i)
    ranges[i] = narrow(found[i], {0, std::ssize(axes[i].edges)});
  return ranges;
}

}  // namespace

Value lower(const Context& context, const TableSum& form, const Calibration& calibration) {
  const Parts parts(form.tables().size(), form.bias(), calibration);
  if (form.tables().empty()) return parts.share(0);
  std::vector<Axis> axes;
  const auto number_of = [&](const Axis& axis) {
    for (size_t i = 0; i < axes.size(); ++i) {
      if (axes[i].feature == axis.feature && axes[i].edges == axis.edges) return i;
    }
    axes.push_back(axis);
    return axes.size() - 1;
  };
  for (const LookupTable& table : form.tables()) {
    number_of(table.axis);
    if (table.given) number_of(*table.given);
  }
  const std::vector<Value> ranges = ranges_of(context, axes);
  const auto slot = [&](const Axis& axis) {
    return select(context.features[axis.feature].missing, std::ssize(axis.edges) + 1,
                  ranges[number_of(axis)]);
  };

  std::vector<Value> terms;
  for (const LookupTable& table : form.tables()) {
    // Rows are padded to a power of two, so that an index is two slots side by side.
    const size_t slots = table.axis.slots();
    const size_t stride = table.given ? std::bit_ceil(slots) : slots;
    std::vector<int64_t> shares(table.values.size() / slots * stride);
    for (size_t i = 0; i < table.values.size(); ++i)
      shares[i / slots * stride + i % slots] = parts.share(table.values[i]);
    const Value row = table.given ? slot(*table.given) * static_cast<int64_t>(stride) : 0;
    terms.push_back(context.builder.table("shares", std::move(shares))(row + slot(table.axis)));
  }
  return parts.log_odds(fold(std::move(terms), 0, std::plus()));
}

}  // namespace telltale::integer
