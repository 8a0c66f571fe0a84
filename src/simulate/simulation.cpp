#include "simulate/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "base/names.h"
#include "base/output_set.h"
#include "base/parallel.h"
#include "formats/capture/sigmf_meta.h"
#include "simulate/emanation.h"
#include "simulate/timings.h"

namespace telltale {
namespace {

using namespace simulate;
namespace fs = std::filesystem;

constexpr size_t kMostCores = 4;
constexpr std::string_view kHeader = "path,label,program,cores,running,start_s,end_s,source\n";

struct Scene {
  std::string name;
  std::vector<Script> cores;  ///< Any injection is in the first.
  std::string_view label = "benign";
  std::string injected_span = ",";
};

Scene training_scene(const Program& program, size_t number, Random& random) {
  Scene scene{fmt::format("train/{}-{}", program.name, number + 1),
              {benign_script(program, random)}};
  scene.cores[0].start_s = between(random, 0.03, 0.1);
  return scene;
}

Scene test_scene(std::vector<const Program*> chosen, size_t number,
                 const SimulationOptions& options, Random& random) {
  const size_t turn = number / 2;
  const size_t cores = std::max<size_t>(options.cores > 0 ? options.cores : 1 + turn % kMostCores,
                                        options.copies ? 2 : 1);
  random.shuffle(chosen);
  if (options.copies) chosen.insert(chosen.begin(), chosen[0]);
  Scene scene{fmt::format("test/{:04}", number + 1)};
  while (scene.cores.size() < cores) {
    Script script = benign_script(*chosen[scene.cores.size() % chosen.size()], random);
    const auto is_in_step = [&](const Script& other) {
      return other.program == script.program && std::abs(other.start_s - script.start_s) < 0.04;
    };
    do {
      script.start_s = between(random, 0.03, 0.33);
    } while (std::ranges::any_of(scene.cores, is_in_step));
    scene.cores.push_back(std::move(script));
  }
  if (number % 2 == 0) return scene;
  const Injection& injection = injections()[(turn + turn / kMostCores) % injections().size()];
  const auto [first, end] = injection.apply(scene.cores[0], random);
  scene.label = injection.name;
  scene.injected_span =
      fmt::format("{:.4f},{:.4f}", scene.cores[0].time_of(first), scene.cores[0].time_of(end));
  return scene;
}

/// Returns its row of a manifest.
std::string write_scene(const fs::path& folder, const Scene& scene, const Bench& bench,
                        Random& random, OutputSet& files) {
  CaptureInfo info{
      .sample_type = "ci16_le", .sample_rate_hz = bench.sample_rate_hz, .simulated = true};
  std::vector<std::string_view> running;
  double end_s = 0;
  for (const Script& script : scene.cores) {
    running.push_back(script.program->name);
    end_s = std::max(end_s, script.end_s());
    const std::string prefix = scene.cores.size() > 1 ? fmt::format("{}:", running.back()) : "";
    for (size_t i = 0; i < script.stints.size(); ++i)
      info.annotations.push_back(
          {prefix + script.stints[i].label, script.time_of(i), script.time_of(i + 1)});
  }
  std::ranges::stable_sort(info.annotations, {}, &Annotation::begin_s);

  const std::vector<Iq> samples =
      emanation_of(scene.cores, end_s + between(random, 0.05, 0.1), bench, random);
  std::vector<int16_t> parts(2 * samples.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const float part = i % 2 == 0 ? samples[i / 2].real() : samples[i / 2].imag();
    parts[i] = static_cast<int16_t>(8192 * std::clamp(part, -3.99F, 3.99F));
  }
  files.add(folder / (scene.name + ".sigmf-data"),
            {reinterpret_cast<const char*>(parts.data()), 2 * parts.size()});
  const std::string all = fmt::format("{}", fmt::join(running, "+"));
  files.add(
      folder / (scene.name + ".sigmf-meta"),
      formats::sigmf_meta_text(
          info, fmt::format("Simulated by Telltale, not measured: {}, {}", all, scene.label)));
  const bool names_one = scene.cores.size() == 1 || scene.label != "benign";
  return fmt::format("{}.sigmf-meta,{},{},{},{},{},simulated\n", scene.name, scene.label,
                     names_one ? running[0] : all, running.size(), all, scene.injected_span);
}

}  // namespace

size_t write_simulation(const std::string& folder, const SimulationOptions& options) {
  std::vector<const Program*> chosen;
  for (const std::string& name : options.programs.empty() ? names_in(programs()) : options.programs)
    chosen.push_back(&find_named(programs(), name, "program"));

  // Training and tests get their own halves of the timings.
  const Timings timings = options.measured_jitter ? measure_timings() : Timings();
  Bench for_training{options.sample_rate_hz, options.snr_db};
  Bench for_tests = for_training;
  for (const std::span<const float> kernel : timings) {
    for_training.timings.push_back(kernel.first(kernel.size() / 2));
    for_tests.timings.push_back(kernel.last(kernel.size() / 2));
  }

  const size_t to_train = options.runs * chosen.size();
  std::vector<std::string> rows(to_train + 2 * options.tests);
  std::atomic<size_t> done = 0;
  OutputSet files;
  parallel_for(rows.size(), [&](size_t i) {
    const bool is_test = i >= to_train;
    Random random(options.seed, is_test ? 2 * (i - to_train) + 1 : 2 * i);
    const Scene scene = is_test
                            ? test_scene(chosen, i - to_train, options, random)
                            : training_scene(*chosen[i / options.runs], i % options.runs, random);
    rows[i] = write_scene(folder, scene, is_test ? for_tests : for_training, random, files);
    options.progress("simulating", ++done, rows.size());
  });
  const auto write_manifest = [&](const char* name, std::span<const std::string> listed) {
    files.add(fs::path(folder) / name, fmt::format("{}{}", kHeader, fmt::join(listed, "")));
  };
  write_manifest("train.csv", std::span(rows).first(to_train));
  write_manifest("test.csv", std::span(rows).subspan(to_train));
  write_manifest("manifest.csv", rows);
  files.commit();
  return rows.size();
}

}  // namespace telltale
