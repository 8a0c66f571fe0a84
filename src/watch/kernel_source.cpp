#include "watch/kernel_source.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>

#include "base/error.h"
#include "base/statistics.h"
#include "export/bpf/source.h"
#include "integer/machine.h"
#include "sensors/events/opening.h"
#include "sensors/kernel/host.h"
#include "watch/origin.h"
#include "watch/sensing.h"

namespace telltale {
namespace {

namespace bpf = exporting::bpf;
using sensors::kSecondNs;

constexpr int64_t kWaitNs = kSecondNs / 4;
constexpr int64_t kShortestStepNs = kSecondNs / 2'000;
constexpr size_t kReportsInRing = 4'096;
constexpr size_t kReportsTimed = 1'024;

std::unique_ptr<bpf::Object> find_object(sensors::Kernel& kernel, const Model& model,
                                         const std::string& path) {
  const uint64_t wanted = bpf::source_of(model).fingerprint;
  const std::string hint = "write one with: telltale export -m MODEL --to bpf -o DIR";
  std::vector<std::string> files;
  if (std::error_code absent; std::filesystem::is_regular_file(path, absent)) files = {path};
  for (const std::string& name : kernel.list_folder(path)) {
    if (name.ends_with(".bpf.o")) files.push_back(std::filesystem::path(path) / name);
  }
  if (files.empty()) throw Error(path + ": there is no BPF export here", hint);
  for (const std::string& file : files) {
    std::optional<std::string> bytes = kernel.read_file(file);
    if (!bytes) throw system_failure(file, "cannot read");
    auto object = std::make_unique<bpf::Object>(std::move(*bytes), file);
    if (object->fingerprint() == wanted) return object;
  }
  throw Error(path + ": this export was made from another model, or by another version", hint);
}

/// Throws if the model cannot do without the input.
bool is_countable(const Model& model, size_t input) {
  const Input& which = model.plan.graph.inputs()[input];
  if (!which.channel.starts_with("code.") && which.view != View::kSampleCount &&
      model.plan.grid.kind != Grid::Kind::kSampleGroups)
    return true;
  if (model.needs.coverage[input] == 0) return false;
  throw Error(fmt::format("the kernel only reads counters, and the model needs samples for '{}'",
                          which.channel),
              "train it on recordings made with: telltale record -F 0 -e EVENTS");
}

}  // namespace

KernelSource::KernelSource(const Model& model, const std::string& path, const Target& target,
                           bool user_only)
    : model_(model),
      kernel_(sensors::linux_kernel()),
      subject_(kernel_, target, SensorOptions().command_output_to_stderr),
      object_(find_object(kernel_, model, path)),
      settings_{.step_ns = std::llround(sensor_options_for(model).interval_s * kSecondNs)},
      header_{.sees_kernel = !user_only},
      cpus_(sensors::online_cpus(kernel_)),
      ring_(nullptr, ring_buffer__free) {
  if (settings_.step_ns < kShortestStepNs)
    throw Error("the model's steps are too short for a timer", "record with -I 1 or more");
  const size_t inputs = model.plan.graph.inputs().size();
  object_->resize("counters", (cpus_.back() + 1) * inputs);
  object_->resize("reports",
                  std::bit_ceil(kReportsInRing * (sizeof(bpf::Report) + inputs * sizeof(int64_t))));
  object_->load();
  const auto on_report = [](void* source, void* bytes, size_t size) {
    static_cast<KernelSource*>(source)->take(bpf::Step::of({static_cast<std::byte*>(bytes), size}));
    return 0;
  };
  ring_.reset(ring_buffer__new(object_->map_fd("reports"), on_report, this, nullptr));
  if (!ring_) throw system_failure("bpf", "cannot map the ring buffer");
  open_counters(user_only);
  start();
}

void KernelSource::open_counters(bool user_only) {
  const std::vector<Input>& inputs = model_.plan.graph.inputs();
  sensors::reserve_descriptors(kernel_, cpus_.size() * (inputs.size() + 2));
  counts_in_unit_.assign(inputs.size(), 1);
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (!is_countable(model_, input)) continue;
    const sensors::Event event = sensors::find_event(kernel_, event_of(inputs[input]), user_only);
    header_.events.push_back({event.name, event.is_clock() ? "ms" : ""});
    inputs_of_events_.push_back(input);
    counts_in_unit_[input] = std::llround(1 / event.in_units(1));
    size_t opened = 0;
    for (const int cpu : cpus_) {
      const sensors::EventCode* code = event.is_invisible() ? nullptr : event.code_on(cpu);
      if (code == nullptr) continue;
      Descriptor counter =
          open_if_supported(kernel_, attributes_of(*code, event.mode), subject_.on_cpu(cpu));
      if (!counter) continue;
      const auto key = static_cast<uint32_t>(cpu * inputs.size() + input);
      if (const int fd = counter.get();
          bpf_map_update_elem(object_->map_fd("counters"), &key, &fd, BPF_ANY) < 0)
        throw system_failure(event.name, "a BPF program cannot read this event");
      descriptors_.push_back(std::move(counter));
      ++opened;
    }
    if (opened == cpus_.size()) continue;
    const Trouble why = uncounted(kernel_, event);
    pending_.push_back({live::Trouble{0, "blind", 0, why.message, why.hint, why.event}});
  }
}

/// The program knows the process by its number in its own namespace, wherever we are.
void KernelSource::follow_process() {
  const std::string pid = std::to_string(subject_.pid());
  const std::string numbers = sensors::status_field(kernel_, pid, "NStgid");
  // With one number it shares our namespace, and to look at our own takes no right to trace.
  const std::string path = fmt::format("/proc/{}/ns/pid", numbers == pid ? "self" : pid);
  struct stat space {};
  if (stat(path.c_str(), &space) != 0 || numbers.empty())
    throw system_failure(path, "cannot find the process");
  settings_.pid = std::stoll(numbers.substr(numbers.find_last_of(" \t") + 1));
  settings_.namespace_device = static_cast<int64_t>(space.st_dev);
  settings_.namespace_inode = static_cast<int64_t>(space.st_ino);
}

void KernelSource::start() {
  if (subject_.follows_tasks()) {
    follow_process();
    object_->configure(settings_, counts_in_unit_);
    // A followed task must not switch unseen, so that hook comes first.
    for (const auto& [hook, program] : {std::pair("sched_switch", "on_switch"),
                                        {"sched_process_free", "on_free"},
                                        {"sched_process_fork", "on_fork"},
                                        {"sched_process_exec", "on_exec"}}) {
      if (!descriptors_.emplace_back(bpf_raw_tracepoint_open(hook, object_->program_fd(program))))
        throw system_failure(hook, "cannot attach to the tracepoint");
    }
  }
  header_.monotonic_start_ns = settings_.start_ns = kernel_.now_ns();
  set_origin(header_);
  object_->configure(settings_, counts_in_unit_);
  // They open running: beside the counters of an idle cgroup, enabling one later may not start it.
  perf_event_attr attr = attributes_of(sensors::kTimerCode, sensors::Event::Mode::kBoth);
  attr.sample_period = settings_.step_ns / bpf::kTicksInStep;
  for (const int cpu : cpus_) {
    const Descriptor& timer =
        descriptors_.emplace_back(open_essential(kernel_, attr, sensors::Place{.cpu = cpu}));
    if (timer)
      control_event(kernel_, timer, PERF_EVENT_IOC_SET_BPF, object_->program_fd("on_tick"));
  }
  if (command() != nullptr) command()->release();
}

void KernelSource::take(const bpf::Step& step) {
  const bpf::Report& report = step.report;
  const auto end_ns = [&] { return ++next_step_ * settings_.step_ns; };
  if (const int64_t lost = report.step - next_step_; lost > 0) {
    go_blind(fmt::format("the reports of {} steps were lost", lost),
             "read Telltale's output sooner, and do not stop it");
  }
  // Gaps keep the watcher's windows in step with the kernel's.
  std::vector<double> values(header_.events.size(), kMissing);
  while (next_step_ < report.step) pending_.push_back({live::Counts{end_ns(), values}});

  for (size_t i = 0; i < values.size(); ++i) {
    const size_t input = inputs_of_events_[i];
    if (step.values[input] != integer::kNotCounted)
      values[i] = std::ldexp(step.values[input], -model_.words.inputs[input].fraction_bits);
  }
  pending_.push_back({live::Counts{end_ns(), std::move(values)}});
  reported_ns_ = now_ns();
  const auto answer = static_cast<integer::Answer>(report.verdict);
  if (answer == integer::Answer::kBenign || answer == integer::Answer::kMalicious) {
    pending_.back().log_odds = std::ldexp(report.log_odds, -integer::kLogOddsFractionBits);
    latest_.push_back(report);
    if (latest_.size() > kReportsTimed) latest_.pop_front();
  }
  if (report.unfollowed > 0)
    go_blind("the target has too many tasks to follow", "watch its cgroup");
}

void KernelSource::go_blind(std::string message, std::string hint) {
  pending_.push_back({live::Trouble{now_ns(), "blind", 0, std::move(message), std::move(hint)}});
}

void KernelSource::check_health() {
  // Events on a CPU stay dead when it returns.
  const std::vector<int> online = sensors::online_cpus(kernel_);
  std::erase_if(cpus_, [&](int cpu) { return !std::ranges::binary_search(online, cpu); });
  if (online != cpus_) go_blind("a CPU came online, and is not watched", "start watching again");
  if (now_ns() - reported_ns_ <= 2 * (settings_.step_ns + kSecondNs)) return;
  go_blind("the kernel has stopped judging steps", "see: telltale doctor");
  reported_ns_ = now_ns();
}

bool KernelSource::poll(std::vector<ScoredEvent>& events) {
  std::array wakers{pollfd{ended_ns_ ? -1 : subject_.exit_fd(), POLLIN, 0},
                    pollfd{ring_buffer__epoll_fd(ring_.get()), POLLIN, 0}};
  kernel_.wait(wakers, ended_ns_ ? std::min(kWaitNs, settings_.step_ns / 2) : kWaitNs);
  if (!ended_ns_ && subject_.has_ended(wakers[0].revents != 0)) ended_ns_ = now_ns();
  ring_buffer__consume(ring_.get());
  check_health();
  events = std::exchange(pending_, {});
  if (!ended_ns_) return true;
  const bool is_judged = next_step_ * settings_.step_ns >= *ended_ns_;
  return !is_judged && now_ns() < *ended_ns_ + 3 * (settings_.step_ns + kSecondNs);
}

std::string KernelSource::cost() const {
  if (latest_.empty()) return "";
  const auto typical = [&](int64_t bpf::Report::*time_ns) {
    std::vector<double> times;
    times.reserve(latest_.size());
    for (const bpf::Report& report : latest_) times.push_back(static_cast<double>(report.*time_ns));
    return median(std::move(times));
  };
  return fmt::format(
      "the kernel took {:.0f} ns to read the counters and {:.0f} ns to score a window",
      typical(&bpf::Report::reading_ns), typical(&bpf::Report::scoring_ns));
}

}  // namespace telltale
