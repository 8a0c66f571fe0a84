// Times a frame of signal on its way to state scores, beside FFTW and ONNX Runtime. signal_speed.py
// leaves the paper's network, a default monitor and a capture in the folder.

#include <fftw3.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "features/spectra/stft.h"
#include "formats/capture/capture.h"
#include "harness.h"
#include "models/monitor/inference.h"
#include "models/monitor/monitor_file.h"
#include "models/monitor/state_scorer.h"
#include "onnx_graph.h"

namespace telltale::bench {
namespace {

constexpr size_t kFrames = 16;
constexpr size_t kStates = 7;

/// Goes round and round samples in memory.
class Loop : public Capture {
 public:
  explicit Loop(const std::string& path) : samples_(4 * kFrames * kPaperStft.span()) {
    const std::unique_ptr<Capture> file = open_capture(path, {});
    info_ = file->info();
    size_t filled = 0;
    while (const size_t count = file->read(std::span(samples_).subspan(filled))) filled += count;
    samples_.resize(filled);
  }

  size_t read(std::span<Iq> samples) override {
    const size_t count = std::min(samples.size(), samples_.size() - at_);
    std::copy_n(&samples_[at_], count, samples.begin());
    at_ = (at_ + count) % samples_.size();
    return count;
  }
  const CaptureInfo& info() const override { return info_; }
  std::span<Iq> samples() { return samples_; }

 private:
  CaptureInfo info_;
  std::vector<Iq> samples_;
  size_t at_ = 0;
};

cnn::Network read_network(const std::string& path) {
  cnn::Network network(cnn::Design::kPaper, kPaperStft.window, kStates);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(network.weights.data()),
                 network.weight_count() * sizeof(float)))
    throw system_failure(path, "cannot read");
  return network;
}

void measure(const std::string& folder) {
  const std::string path = folder + "/signal/train/bitcount-1.sigmf-meta";
  Loop capture(path);
  const auto paper_frames = spectra_of(capture, {.sample_rate_hz = capture.info().sample_rate_hz,
                                                 .is_complex = true,
                                                 .stft = kPaperStft,
                                                 .hop = kPaperStft.span(),
                                                 .pools_bins = false,
                                                 .carrier_hz = 0});
  const cnn::Network network = read_network(folder + "/paper.f32");
  cnn::Inference inference(network);

  OnnxGraph graph(folder + "/paper.onnx");
  SignalFrame frame;
  paper_frames->next(frame);
  std::vector<float> input(kPaperStft.window);
  cnn::write_input(network.design, frame.values, input.data());
  const std::span<const float> scores = inference(frame.values);
  const float* theirs = graph.run(input);
  double difference = 0;
  for (size_t i = 0; i < kStates; ++i)
    difference = std::max<double>(difference, std::abs(scores[i] - theirs[i]));
  if (difference > 0.05) throw Error("ONNX Runtime gives other scores");

  AlignedFloats spectrum(2 * kPaperStft.window);
  std::vector<Iq> samples(kPaperStft.span());
  const auto as_complex = [](auto* values) { return reinterpret_cast<fftwf_complex*>(values); };
  fftwf_plan plan = fftwf_plan_dft_1d(kPaperStft.window, as_complex(samples.data()),
                                      as_complex(spectrum.data()), FFTW_FORWARD, FFTW_MEASURE);
  fftwf_forget_wisdom();  // Telltale's plans must not profit from it.
  std::copy_n(capture.samples().begin(), samples.size(), samples.begin());

  const Monitor monitor = load_monitor(folder + "/signal.model");
  Loop again(path);
  const auto usual_frames = spectra_of(again, monitor.plan);
  const std::unique_ptr<StateScorer> scorer = scorer_for(monitor);
  StateScores all_scores;
  SignalFrame usual_frame;

  // They take turns, so that all meet the same load.
  nlohmann::json best{{"difference", difference}};
  const auto take_turn = [&](const char* name, size_t hop, auto work) {
    const size_t count = 1 + kFrames * kPaperStft.span() / hop;
    const double seconds = cpu_seconds([&] {
      for (size_t i = 0; i < count; ++i) work();
    });
    best[name] = std::min(best.value(name, HUGE_VAL), seconds * kPaperStft.span() / (count * hop));
  };
  for (int turn = 0; turn < 20; ++turn) {
    // The peers are spared the magnitudes and decibels.
    take_turn("peers", kPaperStft.span(), [&] {
      for (size_t i = 0; i < kPaperStft.averages; ++i)
        fftwf_execute_dft(plan, as_complex(&samples[i * kPaperStft.step]),
                          as_complex(spectrum.data()));
      graph.run(input);
    });
    take_turn("paper", kPaperStft.span(), [&] {
      paper_frames->next(frame);
      inference(frame.values);
    });
    take_turn("default", monitor.plan.hop, [&] {
      usual_frames->next(usual_frame);
      scorer->score(usual_frame, all_scores);
    });
  }
  fftwf_destroy_plan(plan);
  fmt::print("{}\n", best.dump());
}

}  // namespace
}  // namespace telltale::bench

int main(int argc, char** argv) {
  return telltale::bench::run_on_path(argc, argv, telltale::bench::measure);
}
