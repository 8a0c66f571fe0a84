#include "export/bpf/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/statistics.h"
#include "export/bpf/object.h"
#include "export/bpf/source.h"
#include "export/tools.h"
#include "export/vectors.h"

namespace telltale::exporting {
namespace {

enum Part : uint8_t { kSource, kObject, kVectors };

/// The reverse of `vectors_file`.
std::vector<Vector> read_vectors(const File& file, size_t inputs) {
  std::istringstream text(file.bytes);
  const auto next = [&] {
    uint64_t number = 0;
    text >> std::hex >> number;
    return static_cast<int64_t>(number);
  };
  std::vector<Vector> vectors(std::ranges::count(file.bytes, '\n'));
  for (Vector& vector : vectors) {
    vector.is_last = next() != 0;
    std::generate_n(std::back_inserter(vector.values), inputs, next);
    vector.expected = integer::Result{static_cast<integer::Answer>(next()), next(), next() != 0};
  }
  return vectors;
}

}  // namespace

Bundle write_bpf(const Job& job) {
  Bundle bundle{{{job.file(".bpf.c"), bpf::source_of(job).text}}};
  const Workshop workshop(bundle.files);
  // libbpf learns the maps from the debugging information, which should name no folder.
  workshop.run({"clang", "clang"},
               {"-target", "bpf", "-mcpu=v3", "-O2", "-g", "-ffreestanding",
                "-fdebug-compilation-dir=.", "-c", job.file(".bpf.c"), "-o", job.file(".bpf.o")});
  bundle.files.push_back({job.file(".bpf.o"), workshop.read(job.file(".bpf.o"))});
  bundle.files.push_back(vectors_file(job.options.name, make_vectors(job, bundle)));
  return bundle;
}

std::string verify_bpf(const Job& job, const Bundle& bundle) {
  const File& compiled = bundle.files[kObject];
  bpf::Object object(compiled.bytes, compiled.name);
  object.load();

  std::vector<double> times_ns;
  size_t number = 0;
  for (const Vector& vector : read_vectors(bundle.files[kVectors], job.model.words.inputs.size())) {
    ++number;
    const bpf::Report report = object.test(vector.values, vector.is_last).report;
    const integer::Result found{static_cast<integer::Answer>(report.verdict), report.log_odds,
                                report.alarm != 0};
    if (found != vector.expected) {
      throw Error(fmt::format("the export differs from the reference at vector {}", number),
                  "please report this as a fault");
    }
    if (vector.ends_window()) times_ns.push_back(static_cast<double>(report.scoring_ns));
  }
  return fmt::format(
      "In the kernel, where a verdict takes {:.0f} ns, it equals the reference bit for bit",
      median(std::move(times_ns)));
}

}  // namespace telltale::exporting
