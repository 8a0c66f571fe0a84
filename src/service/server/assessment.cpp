#include "service/server/assessment.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/input/decode.h"
#include "formats/subjects.h"
#include "report/text_table.h"
#include "service/agent/stamps.h"
#include "watch/watcher.h"

namespace telltale {
namespace {

/// One that has been handed out so often has probably ended the workers that took it.
constexpr uint64_t kMostAttempts = 20;
/// Of each verdict. In a table, every row can be a run.
constexpr size_t kMostFindings = 10'000;

/// It costs one more unpacking, and no memory.
void refuse_huge(std::string_view bytes, const std::string& name) {
  formats::Input input = formats::decoded(formats::Input::of_text(bytes, name));
  size_t size = 0;
  for (std::string_view chunk; !(chunk = input.peek()).empty(); input.skip(chunk.size())) {
    if ((size += chunk.size()) <= fleet::kLargestRecording) continue;
    throw Error(fmt::format("{}: it unpacks to over {} MiB", name, fleet::kLargestRecording >> 20),
                "send it in pieces");
  }
}

class Assessor {
 public:
  Assessor(const fleet::Delivery& delivery, const std::string& host, const Setup& setup)
      : delivery_(delivery),
        host_(host),
        named_(*setup.model),
        reasons_(setup.settings.reasons),
        name_(delivery.parcel.name.empty() ? "recording" : delivery.parcel.name) {}

  Assessment run() && {
    try {
      if (delivery_.attempt > kMostAttempts) throw Error("no worker could finish scoring it");
      refuse_huge(delivery_.parcel.body, name_);
      judge(read_received(delivery_.parcel.body, name_));
    } catch (const Error& error) {
      add({.run = name_, .blindness = {error.what(), error.hint()}});
    } catch (const std::bad_alloc&) {
      add({.run = name_, .blindness = {"it does not fit in a worker's memory"}});
    } catch (const std::exception& failure) {
      add({.run = name_, .blindness = {failure.what()}});
    }
    if (left_out_ > 0) {
      add({.run = name_,
           .blindness = {"left out " + counted(left_out_, "finding"), "send it in pieces"},
           .trouble = "fleet"});
    }
    return std::move(assessment_);
  }

 private:
  void judge(const Reading& reading) {
    const Model& model = named_.model;
    const std::vector<Judged> subjects = subjects_of(reading);
    if (subjects[0].log && !model.plan.windowing.whole_run()) return watch(*subjects[0].log);
    Judge judge(model);
    for (const Judged& subject : subjects) {
      const Recording run = subject.as_one_run();
      const Judgement judgement = judge(run);
      if (judgement.verdict != Verdict::kBenign && admits(judgement.verdict))
        add(explain(model, run, judgement, reasons_));
    }
  }

  void watch(const live::Log& log) {
    live::Header header = log.header;
    int64_t now_ns = 0;
    WatchOptions options{log.run, reasons_};
    options.on_finding = [&](const Finding& finding) {
      if (!admits(finding.verdict)) return;
      Notice notice = Notice::of(finding);
      notice.stamp(stamp_for(notice, header, now_ns, host_, named_.id));
      add(std::move(notice), finding.verdict);
    };
    Watcher watcher(named_.model, header, options);
    for (const live::Event& event : log.events) {
      now_ns = live::time_of(event);
      follow_calendar(event, header);
      watcher.add(event);
    }
    const Finding verdict = watcher.finish(log.cut_short);
    if (verdict.verdict == Verdict::kUnknown && assessment_.verdict == Verdict::kBenign)
      options.on_finding(verdict);
  }

  bool admits(Verdict verdict) {
    const bool has_room = ++found_[verdict] <= kMostFindings;
    left_out_ += !has_room;
    return has_room;
  }

  void add(const Finding& finding) {
    if (digest_.empty()) digest_ = fleet::id_of(delivery_.parcel.body);
    Notice notice = Notice::of(finding);
    const std::string what = fmt::format("{}\n{}\n{}\n{}", host_, digest_, finding.run,
                                         notice["verdict"] + finding.trouble);
    notice.stamp({fleet::id_of(what), delivery_.stored_unix_ns, host_, named_.id});
    add(std::move(notice), finding.verdict);
  }

  void add(Notice notice, Verdict verdict) {
    if (assessment_.verdict != Verdict::kMalicious && verdict != Verdict::kBenign)
      assessment_.verdict = verdict;
    assessment_.findings.push_back(std::move(notice));
  }

  const fleet::Delivery& delivery_;
  const std::string& host_;
  const NamedModel& named_;
  size_t reasons_;
  std::string name_;
  std::string digest_;
  std::map<Verdict, size_t> found_;
  size_t left_out_ = 0;
  Assessment assessment_;
};

}  // namespace

Assessment assess(const fleet::Delivery& delivery, const std::string& host, const Setup& setup) {
  return Assessor(delivery, host, setup).run();
}

}  // namespace telltale
