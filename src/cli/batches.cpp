#include "cli/batches.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "base/first_of.h"
#include "cli/console.h"
#include "cli/session.h"

namespace telltale {
namespace {

/// The counts of the batches that have run, side by side, interval by interval.
class Batches {
 public:
  const std::vector<live::EventName>& events() const { return events_; }
  size_t intervals() const { return times_ns_.size(); }

  void add(const live::Header& header, std::span<const live::Counts> counts) {
    for (size_t event = 0; event < header.events.size(); ++event) {
      events_.push_back(header.events[event]);
      std::vector<double>& column = columns_.emplace_back();
      for (const live::Counts& interval : counts) column.push_back(interval.values[event]);
    }
    if (counts.size() <= intervals()) return;
    times_ns_.clear();
    for (const live::Counts& interval : counts) times_ns_.push_back(interval.time_ns);
  }

  /// A run that has ended does nothing more, so a counter that worked reads zero from there on.
  live::Counts at(size_t interval) const {
    live::Counts counts{times_ns_[interval]};
    for (const std::vector<double>& column : columns_) {
      const bool worked = interval >= column.size() && !std::ranges::all_of(column, is_missing);
      counts.values.push_back(interval < column.size() ? column[interval] : worked ? 0 : kMissing);
    }
    return counts;
  }

 private:
  std::vector<live::EventName> events_;
  std::vector<std::vector<double>> columns_;
  std::vector<int64_t> times_ns_;
};

}  // namespace

std::optional<int> record_in_batches(const Arguments& arguments, const SensorOptions& options,
                                     const std::function<void(const live::Event&)>& consume) {
  if (arguments.command.empty()) {
    throw Error("only a command can be repeated for each batch of events",
                "leave out --counters, and the kernel will take turns between the events");
  }
  OutputFile::check(arguments.output);
  Arguments unrecorded = arguments;
  unrecorded.output.clear();
  unrecorded.sample_hz = 0;  // Samples of one run would not say where another run's events fell.
  const size_t size = arguments.batch_size;
  const size_t count = (options.events.size() + size - 1) / size;

  Batches batches;
  live::Header header;
  std::vector<live::Event> troubles;
  std::optional<int> status;
  for (size_t batch = 0; batch < count; ++batch) {
    const auto events = first_of(std::span(options.events).subspan(batch * size), size);
    SensorOptions some = options;
    some.events.assign(events.begin(), events.end());
    print_note(fmt::format("run {} of {}", batch + 1, count));

    Session session = open_session(unrecorded, some);
    std::vector<live::Counts> counts;
    session.run_to_end([&](const live::Event& event) {
      if (const auto* interval = std::get_if<live::Counts>(&event)) counts.push_back(*interval);
      if (std::holds_alternative<live::Trouble>(event)) troubles.push_back(event);
    });
    const bool was_stopped = session.exit_status() == 128 + SIGINT;
    if (was_stopped || (batch > 0 && session.exit_status() != status)) {
      throw Error(fmt::format("run {} of the command {}, so nothing was written", batch + 1,
                              was_stopped ? "was interrupted" : "ended otherwise than the first"),
                  "batches need a command that does the same work each time");
    }
    status = session.exit_status();
    header = session.header();
    batches.add(header, counts);
  }

  header.events = batches.events();
  header.code_channels.clear();
  LiveWriter writer(arguments.output, header, target_name(arguments));
  const auto write = [&](const live::Event& event) {
    writer.write(event);
    consume(event);
  };
  std::ranges::for_each(troubles, write);
  live::End end;
  for (size_t interval = 0; interval < batches.intervals(); ++interval) {
    const live::Counts counts = batches.at(interval);
    end.time_ns = counts.time_ns;
    write(counts);
  }
  write(end);
  return status;
}

}  // namespace telltale
