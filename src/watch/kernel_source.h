#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "export/bpf/object.h"
#include "models/model.h"
#include "recording/live.h"
#include "sensors/events/event.h"
#include "sensors/subject.h"

struct ring_buffer;

namespace telltale {

/// A live event and, if it is the counts of a step that ends a window, what the kernel made of
/// that.
struct ScoredEvent {
  live::Event event;
  double log_odds = kMissing;
};

/// Runs a model's BPF export on a target. A step is what the whole target counted in the model's
/// step of wall-clock time, as in `record -e`.
class KernelSource {
 public:
  /// `path` is the object or its folder. Throws unless it was made from this model, which must
  /// outlive the source.
  KernelSource(const Model& model, const std::string& path, const Target& target, bool user_only);

  const live::Header& header() const { return header_; }
  /// Null for other targets.
  sensors::Command* command() const { return subject_.command(); }
  int64_t now_ns() const { return kernel_.now_ns() - header_.monotonic_start_ns; }

  /// Sleeps until an alarm, a signal or a short time has passed, and replaces `events`. False once
  /// the target has ended and its last step is judged.
  bool poll(std::vector<ScoredEvent>& events);

  /// What the latest steps cost the kernel, in a sentence; empty if none was judged.
  std::string cost() const;

 private:
  void open_counters(bool user_only);
  void follow_process();
  void start();
  void take(const exporting::bpf::Step& step);
  void check_health();
  void go_blind(std::string message, std::string hint);

  const Model& model_;
  sensors::Kernel& kernel_;
  sensors::Subject subject_;
  std::unique_ptr<exporting::bpf::Object> object_;
  exporting::bpf::Settings settings_;
  live::Header header_;
  std::vector<int> cpus_;  ///< Those that are watched.
  std::vector<int64_t> counts_in_unit_;
  std::vector<size_t> inputs_of_events_;
  std::vector<Descriptor> descriptors_;  ///< Of counters, timers and hooks.
  std::unique_ptr<ring_buffer, void (*)(ring_buffer*)> ring_;

  std::vector<ScoredEvent> pending_;
  int64_t next_step_ = 0;
  int64_t reported_ns_ = 0;
  std::optional<int64_t> ended_ns_;
  std::deque<exporting::bpf::Report> latest_;  ///< Of windows.
};

}  // namespace telltale
