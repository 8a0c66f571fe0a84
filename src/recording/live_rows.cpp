#include "recording/live_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "recording/live_trace.h"
#include "recording/pairing.h"

namespace telltale::live {
namespace {

/// The mean mix of the ticks whose code could be read, and the kernel's share.
std::vector<double> code_values(const Header& header, std::span<const Tick> ticks) {
  std::vector<double> values;
  values.reserve(header.code_channels.size() + 1 + Traffic::kChannels.size());
  values.resize(header.code_channels.size());
  double decoded = 0;
  double in_kernel = 0;
  for (const Tick& tick : ticks) {
    in_kernel += tick.in_kernel;
    if (!tick.code->decoded) continue;
    ++decoded;
    for (size_t i = 0; i < values.size(); ++i) values[i] += tick.code->mix[i];
  }
  for (double& value : values) value = decoded > 0 ? value / decoded : kMissing;
  values.push_back(header.sees_kernel && !ticks.empty() ? in_kernel / ticks.size() : kMissing);
  return values;
}

Recording run_of(const std::shared_ptr<const Log>& log, Columns columns, const std::string& name) {
  columns.cut_short = log->cut_short;
  columns.live_log = log;
  return {name, std::move(columns)};
}

/// `origin_s` is the time in the log at which the run starts.
void pair(Recording& run, Tracer tracer, double origin_s) {
  if (tracer.cycles() == 0) return;
  run.set_pairing(std::make_shared<const Pairing>(
      Pairing{std::move(tracer).finish(run.run()), Join::kTime, 0 - origin_s}));
}

Tracer tracer_of_target(const Log& log) {
  Tracer tracer(log.header, Tracer::Sites::kNamed);
  std::unordered_map<int32_t, const Thread*> processes;
  for (const Event& event : log.events) {
    if (const auto* process = std::get_if<Process>(&event)) {
      processes[process->identity.pid] = &process->identity;
    } else if (const auto* tick = std::get_if<Tick>(&event)) {
      tracer.add(*tick, *processes.at(tick->pid));
    }
  }
  return tracer;
}

/// The ticks as samples that only say where.
SampleLog sample_log(const Log& log) {
  SampleLog samples;
  std::unordered_map<int32_t, uint32_t> thread_of;
  std::map<std::pair<uint64_t, bool>, uint32_t> frame_of;
  for (const Event& event : log.events) {
    if (const auto* process = std::get_if<Process>(&event)) {
      thread_of[process->identity.pid] = samples.threads.size();
      samples.threads.push_back(process->identity);
    } else if (const auto* tick = std::get_if<Tick>(&event)) {
      const auto [frame, is_new] =
          frame_of.try_emplace({tick->code->id, tick->in_kernel}, samples.sites.size());
      if (is_new) {
        samples.frames.push_back({frame->second});
        samples.sites.push_back(tick->code->located());
        samples.sites.back().in_kernel = tick->in_kernel;
      }
      samples.samples.push_back(
          {seconds(tick->time_ns), 1, kNoIndex, frame->second, thread_of.at(tick->pid), tick->cpu});
    }
  }
  std::ranges::stable_sort(samples.samples, {}, &Sample::time_s);
  return samples;
}

Columns columns_by_interval(const Log& log) {
  std::vector<Row> rows;
  std::vector<Tick> ticks;
  for (const Event& event : log.events) {
    if (const auto* tick = std::get_if<Tick>(&event)) {
      ticks.push_back(*tick);
    } else if (const auto* counts = std::get_if<Counts>(&event)) {
      rows.push_back(
          interval_row(log.header, ticks, rows.empty() ? 0 : rows.back().end_s, *counts));
      ticks.clear();
    }
  }
  Columns columns = columns_of(log.header, Pace::kIntervals, rows);
  columns.log = sample_log(log);
  return columns;
}

}  // namespace

Row group_row(const Header& header, std::span<const Tick> ticks, Traffic::State traffic) {
  Row row{std::max(0.0, seconds(ticks.front().time_ns - ticks.front().period_ns)),
          seconds(ticks.back().time_ns), code_values(header, ticks)};
  row.values.push_back(traffic.connects);
  row.values.push_back(traffic.sends);
  for (size_t i = 0; i < header.sample_events.size(); ++i) {
    double count = 0;
    double counted_s = 0;
    for (const Tick& tick : ticks) {
      if (is_missing(tick.counts[i])) continue;
      count += tick.counts[i];
      counted_s += seconds(tick.period_ns);
    }
    row.values.push_back(counted_s > 0 ? count / counted_s : kMissing);
  }
  return row;
}

Row interval_row(const Header& header, std::span<const Tick> ticks, double start_s,
                 const Counts& counts) {
  Row row{start_s, seconds(counts.time_ns), code_values(header, ticks)};
  row.values.insert(row.values.end(), counts.values.begin(), counts.values.end());
  return row;
}

void narrow_row(const Header& header, const Tick& tick, Row& row) {
  std::ranges::copy(tick.code->mix, row.values.begin());
  const auto traffic =
      std::span(row.values).subspan(header.code_channels.size() + 1, Traffic::kChannels.size());
  if (!tick.call.is_request()) std::ranges::fill(traffic, 0);
}

std::optional<Row> Grouper::add(const Tick& tick) {
  traffic_.add(tick);
  ticks_.push_back(tick);
  // In user mode such a process gives few samples, and each stands for many that were dropped.
  const bool is_scarce = state_.is_unanswered() && !header_->sees_kernel;
  const bool is_full = ticks_.size() == kSamplesInGroup || is_scarce;
  // A process that mostly sleeps takes seconds to fill a row, and its first requests cannot wait.
  if (is_full || (tick.call.is_request() && traffic_.calls() < kSamplesInGroup))
    state_ = traffic_.state();
  if (!is_full) return std::nullopt;
  Row row = group_row(*header_, ticks_, state_);
  ticks_.clear();
  return row;
}

Columns columns_of(const Header& header, Pace pace, std::span<const Row> rows) {
  Columns columns{.rows_are_sample_groups = pace == Pace::kSampleGroups};
  std::vector<Channel>& channels = columns.channels;
  for (const std::string& name : header.code_channels)
    channels.push_back({name, "", ChannelKind::kLevel});
  channels.push_back({"code.in_kernel", "", ChannelKind::kLevel});
  if (pace == Pace::kSampleGroups) {
    for (const std::string_view name : Traffic::kChannels)
      channels.push_back({std::string(name), "", ChannelKind::kLevel});
    for (const EventName& event : header.sample_events)
      channels.push_back({event.name + std::string(kPerCpuSecond), event.unit});
  } else {
    for (const EventName& event : header.events) channels.push_back({event.name, event.unit});
  }
  refill(columns, rows);
  return columns;
}

void refill(Columns& columns, std::span<const Row> rows) {
  std::vector<Channel>& channels = columns.channels;
  for (size_t i = 0; i < channels.size(); ++i) {
    channels[i].values.resize(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) channels[i].values[row] = rows[row].values[i];
  }
  columns.end_s.clear();
  for (const Row& row : rows) columns.end_s.push_back(row.end_s - rows[0].start_s);
}

std::vector<ProcessRows> rows_by_process(const Log& log) {
  struct Open {
    size_t index;
    Grouper grouper;
  };
  std::unordered_map<int32_t, Open> open;
  std::vector<ProcessRows> all;
  for (const Event& event : log.events) {
    if (const auto* process = std::get_if<Process>(&event)) {
      open.insert_or_assign(process->identity.pid, Open{all.size(), Grouper(log.header)});
      all.push_back({process->identity});
    } else if (const auto* tick = std::get_if<Tick>(&event)) {
      Open& of = open.at(tick->pid);
      ProcessRows& own = all[of.index];
      own.ticks.push_back(tick);
      if (auto row = of.grouper.add(*tick)) {
        own.rows.push_back(std::move(*row));
        own.tick_edges.push_back(own.ticks.size());
      }
    }
  }
  std::erase_if(all, [](const ProcessRows& process) { return process.rows.empty(); });
  return all;
}

Recording recording_of(const std::shared_ptr<const Log>& log, const ProcessRows& process,
                       const std::string& name) {
  Recording run = run_of(log, columns_of(log->header, Pace::kSampleGroups, process.rows), name);
  if (log->header.registers.empty() || process.rows.empty()) return run;
  Tracer tracer(log->header, Tracer::Sites::kNamed);
  for (const Tick* tick : process.ticks) tracer.add(*tick, process.identity);
  pair(run, std::move(tracer), process.rows[0].start_s);
  return run;
}

std::vector<Recording> recordings_of(const std::shared_ptr<const Log>& log, Pace pace,
                                     const std::string& name) {
  if (pace == Pace::kIntervals) {
    Recording run = run_of(log, columns_by_interval(*log), name);
    pair(run, tracer_of_target(*log), 0);
    return {run};
  }
  std::vector<ProcessRows> all = rows_by_process(*log);
  if (all.empty()) all.emplace_back();
  std::vector<Recording> runs;
  runs.reserve(all.size());
  for (const ProcessRows& process : all) {
    runs.push_back(recording_of(
        log, process, all.size() == 1 ? name : fmt::format("{}#{}", name, runs.size() + 1)));
  }
  return runs;
}

}  // namespace telltale::live
