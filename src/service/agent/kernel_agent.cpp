#include "service/agent/agent.h"
#include "service/agent/lookout.h"
#include "watch/kernel_source.h"

namespace telltale {

Finding watch_in_kernel(Service& service, const WatchJob& job, const std::string& export_folder) {
  const Settings settings = service.settings();
  const auto model = std::make_shared<NamedModel>(*service.setup().model);
  if (model->model.plan.windowing.whole_run()) {
    throw Error("this model judges whole runs, so it cannot watch",
                "train it with --for export, on recordings that have intervals");
  }
  const SessionOptions options = session_options(service, job);
  const Target& target = prepared(target_in(settings), options);
  KernelSource source(model->model, export_folder, target, settings.user_only);
  Recorder recorder(options.record, source.header(), name_of(target), options.on_record_failure);
  // The watcher takes the kernel's word for each window, and adds the reasons.
  double log_odds = kMissing;
  model->model.integer_log_odds = [&](const Frame&) { return std::vector{log_odds}; };
  Lookout lookout(service, source.header(), {name_of(target), model});
  service.ready("watching " + name_of(target));

  sensors::Command* command = source.command();
  Stopper stopper(job.duration_s, command != nullptr, [&](int signal) {
    if (command != nullptr) command->signal(signal);
  });
  const auto vet = [&](const Setup& next) {
    if (next.model->id != model->id || next.settings.target != settings.target ||
        next.settings.user_only != settings.user_only) {
      throw Error("the model and the target are fixed in the kernel", "export anew, and restart");
    }
  };
  std::vector<ScoredEvent> events;
  for (bool goes_on = true; goes_on;) {
    goes_on = source.poll(events);
    goes_on &= stopper.goes_on(live::seconds(source.now_ns()));
    if (!goes_on) events.push_back({live::End{source.now_ns()}});
    for (const ScoredEvent& scored : events) {
      recorder.write(scored.event);
      log_odds = scored.log_odds;
      lookout.add(scored.event);
    }
    recorder.flush();
    lookout.tend(source.now_ns());
    service.tend(vet);
  }
  if (command != nullptr) stopper.check_exit(command->exit_status(), options.warn);
  const std::string cost = source.cost();
  if (!cost.empty()) service.teller().note(cost);
  Finding verdict = lookout.finish();
  if (cost.empty() && verdict.verdict == Verdict::kBenign)
    return {.blindness = {"no window was judged", "watch for longer"}};
  return verdict;
}

}  // namespace telltale
