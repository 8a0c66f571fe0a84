#include "export/bpf/target.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/statistics.h"
#include "export/bpf/object.h"
#include "export/bpf/source.h"
#include "export/tools.h"
#include "export/vectors.h"

namespace telltale::exporting {
Bundle write_bpf(const Job& job) {
  Bundle bundle{{{job.file(".bpf.c"), bpf::source_of(job).text}}};
  const Workshop workshop(bundle.files);
  // libbpf learns the maps from the debugging information, which should name no folder.
  workshop.run({"clang", "clang"},
               {"-target", "bpf", "-mcpu=v3", "-O2", "-g", "-ffreestanding",
                "-fdebug-compilation-dir=.", "-c", job.file(".bpf.c"), "-o", job.file(".bpf.o")});
  bundle.files.push_back({job.file(".bpf.o"), workshop.read(job.file(".bpf.o"))});
  add_vectors(job, bundle);
  return bundle;
}

std::string verify_bpf(const Job& job, const Bundle& bundle) {
  const File& compiled = *std::ranges::find(bundle.files, job.file(".bpf.o"), &File::name);
  bpf::Object object(compiled.bytes, compiled.name);
  object.load();

  std::vector<double> times_ns;
  size_t number = 0;
  for (const Vector& vector : bundle.played) {
    ++number;
    const bpf::Report report = object.test(vector.values, vector.is_last).report;
    const integer::Result found{static_cast<integer::Answer>(report.verdict), report.log_odds,
                                report.alarm != 0};
    if (found != vector.expected)
      throw difference_from_reference(fmt::format("at vector {}", number));
    if (vector.ends_window()) times_ns.push_back(static_cast<double>(report.scoring_ns));
  }
  return fmt::format(
      "In the kernel, where a verdict takes {:.0f} ns, it equals the reference bit for bit",
      median(std::move(times_ns)));
}

}  // namespace telltale::exporting
