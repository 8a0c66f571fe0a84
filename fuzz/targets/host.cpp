#include <filesystem>

#include "fleet/names.h"
#include "fleet/spool.h"
#include "harness.h"
#include "sensors/events/event.h"
#include "sensors/fake_kernel.h"
#include "sensors/kernel/host.h"
#include "sensors/process_info.h"
#include "sensors/sampling/processes.h"

// What is read from the machine itself: /proc, /sys, the names of events, and the spool.
namespace telltale::fuzz {
namespace {

void read_machine(std::string_view bytes) {
  using namespace sensors;
  constexpr pid_t kPid = 7;
  testing::FakeKernel kernel;
  for (const auto& [path, content] : files_in(bytes)) kernel.files[path] = content;
  status_field(kernel, "7", "Tgid");
  kernel_setting(kernel, "perf_event_paranoid");
  cgroup_mount(kernel);
  describe_process(kPid, kernel);
  std::vector<Observation> observations;
  Processes(kernel, 0).introduce(kPid, kPid, 0, observations);
  online_cpus(kernel);
  const Event event = find_event(kernel, kernel.files["event"], bytes.size() % 2 == 0);
  require(!event.name.empty(), "an event has a name");
}

void read_spool(std::string_view bytes) {
  // Most are sealed afresh, so that a change is not stopped by the checksum.
  const std::string sealed = fmt::format("telltale-parcel 1 {}\n{}", fleet::id_of(bytes), bytes);
  const std::filesystem::path path =
      scratch_file("a.parcel", bytes.starts_with("telltale") ? bytes : sealed);
  require(fleet::Spool(path.parent_path()).front().has_value(), "a parcel is found");
  const std::string token = fleet::host_token(bytes);
  require(token.find_first_of(" *>\r\n") == std::string::npos, "a host is no wildcard");
}

}  // namespace

void try_input(std::string_view bytes) {
  bytes.starts_with("== ") ? read_machine(bytes) : read_spool(bytes);
}

}  // namespace telltale::fuzz
