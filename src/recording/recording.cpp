#include "recording/recording.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "recording/trace.h"

namespace telltale {
namespace {

uint32_t checked_rows(size_t rows) {
  if (rows > UINT32_MAX) throw Error("a recording may have at most 4,294,967,295 rows", "split it");
  return static_cast<uint32_t>(rows);
}

}  // namespace

Recording::Recording(std::string run, Columns columns)
    : run_(std::move(run)), columns_(std::make_shared<const Columns>(std::move(columns))) {
  for (const Channel& channel : channels())
    row_count_ = std::max(row_count_, checked_rows(channel.values.size()));
  if (trace() != nullptr) row_count_ = checked_rows(trace()->cycles());
}

Recording::Recording(std::string run, std::shared_ptr<const Columns> columns, size_t first_row,
                     size_t row_count)
    : run_(std::move(run)),
      columns_(std::move(columns)),
      first_row_(first_row),
      row_count_(checked_rows(first_row + row_count) - first_row) {}

const Recording::Extras& Recording::extras() const {
  static const Extras none;
  return extras_ ? *extras_ : none;
}

std::optional<size_t> Recording::find_channel(std::string_view name) const {
  const auto found = std::ranges::find(channels(), name, &Channel::name);
  if (found == channels().end()) return std::nullopt;
  return found - channels().begin();
}

std::span<const double> Recording::values(size_t channel) const {
  const std::span<const double> all = channels()[channel].values;
  return all.empty() ? all : all.subspan(first_row_, row_count_);
}

double Recording::total(size_t channel) const {
  double sum = kMissing;
  const auto add = [&sum](double value) {
    if (!is_missing(value)) sum = is_missing(sum) ? value : sum + value;
  };
  for (const double value : values(channel)) add(value);
  if (channels()[channel].kind == ChannelKind::kSampled) {
    for (const Sample& sample : log().samples) {
      if (sample.channel == channel) add(sample.weight);
    }
  }
  return sum;
}

std::span<const double> Recording::end_s() const {
  const std::span<const double> all = columns_->end_s;
  return all.empty() ? all : all.subspan(first_row_, row_count_);
}

double Recording::duration_s() const {
  if (!end_s().empty()) return end_s().back() - start_s();
  const auto& samples = log().samples;
  return !samples.empty() && samples.back().time_s > 0 ? samples.back().time_s : kMissing;
}

const std::string* Recording::own_tag(std::string_view name) const {
  for (const auto& [key, value] : extras().tags) {
    if (equal_ignoring_case(key, name)) return &value;
  }
  return nullptr;
}

const TextColumn* Recording::text_column(std::string_view name) const {
  for (const TextColumn& column : columns_->text) {
    if (equal_ignoring_case(column.name, name)) return &column;
  }
  return nullptr;
}

std::string_view Recording::tag(std::string_view name) const {
  if (const std::string* own = own_tag(name)) return *own;
  if (const TextColumn* column = text_column(name)) {
    for (size_t row = first_row_; row < first_row_ + row_count_; ++row) {
      if (!column->at(row).empty()) return column->at(row);
    }
  }
  return {};
}

std::string_view Recording::tag_at(std::string_view name, size_t row) const {
  if (const std::string* own = own_tag(name)) return *own;
  const TextColumn* column = text_column(name);
  return column != nullptr ? column->at(first_row_ + row) : std::string_view();
}

void Recording::set_tag(std::string name, std::string value) {
  Extras changed = extras();
  std::erase_if(changed.tags,
                [&](const auto& tag) { return equal_ignoring_case(tag.first, name); });
  changed.tags.emplace_back(std::move(name), std::move(value));
  extras_ = std::make_shared<const Extras>(std::move(changed));
}

std::vector<std::string> Recording::tag_names() const {
  std::vector<std::string> names;
  names.reserve(extras().tags.size() + columns_->text.size());
  for (const auto& tag : extras().tags) names.push_back(tag.first);
  for (const TextColumn& column : columns_->text) {
    if (own_tag(column.name) == nullptr) names.push_back(column.name);
  }
  return names;
}

const TraceSignal* Recording::signal(size_t channel) const {
  if (channels()[channel].kind != ChannelKind::kSignal) return nullptr;
  return &trace()->signals[channel + trace()->signals.size() - channels().size()];
}

const Site* Recording::site_at(size_t row) const {
  const auto index = trace() != nullptr ? trace()->sites.word_at(first_row_ + row) : std::nullopt;
  return index ? &log().sites[*index] : nullptr;
}

const Thread* Recording::thread_at(size_t row) const {
  const auto index = trace() != nullptr ? trace()->threads.word_at(first_row_ + row) : std::nullopt;
  return index ? &log().threads[*index] : nullptr;
}

std::optional<uint64_t> Recording::address_at(size_t row) const {
  if (const Site* site = site_at(row); site != nullptr && site->address != 0) return site->address;
  if (trace() == nullptr) return std::nullopt;
  const std::optional<size_t> counter = trace()->program_counter;
  return counter ? trace()->signals[*counter].values.word_at(first_row_ + row) : std::nullopt;
}

double Recording::time_at_s(size_t row) const {
  return trace() != nullptr ? trace()->time_s(first_row_ + row) : kMissing;
}

void Recording::set_pairing(std::shared_ptr<const Pairing> pairing) {
  extras_ = std::make_shared<const Extras>(Extras{start_s(), extras().tags, std::move(pairing)});
}

Recording Recording::slice(size_t begin, size_t end) const {
  Recording part = *this;
  part.first_row_ += begin;
  part.row_count_ = end - begin;
  if (begin > 0 && !end_s().empty()) {
    part.extras_ =
        std::make_shared<const Extras>(Extras{end_s()[begin - 1], extras().tags, extras().pairing});
  }
  return part;
}

}  // namespace telltale
