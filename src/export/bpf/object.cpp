#include "export/bpf/object.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "export/tools.h"

namespace telltale::exporting::bpf {
namespace {

constexpr size_t kLogBytes = 1 << 20;
constexpr uint32_t kOnlyKey = 0;

void check(int result, std::string_view action) {
  if (result < 0) throw system_failure("bpf", action);
}

template <typename Head>
std::vector<std::byte> joined(const Head& head, std::span<const int64_t> words) {
  std::vector<std::byte> bytes(sizeof head + words.size_bytes());
  std::memcpy(bytes.data(), &head, sizeof head);
  std::memcpy(bytes.data() + sizeof head, words.data(), words.size_bytes());
  return bytes;
}

}  // namespace

Step Step::of(std::span<const std::byte> bytes) {
  Step step{.values = std::vector<int64_t>((bytes.size() - sizeof(Report)) / sizeof(int64_t))};
  std::memcpy(&step.report, bytes.data(), sizeof(Report));
  std::memcpy(step.values.data(), &bytes[sizeof(Report)], step.values.size() * sizeof(int64_t));
  return step;
}

Object::Object(std::string bytes, std::string name)
    : bytes_(std::move(bytes)),
      name_(std::move(name)),
      log_(kLogBytes, '\0'),
      object_(nullptr, bpf_object__close) {
  libbpf_set_print(nullptr);
  bpf_object_open_opts options{};
  options.sz = sizeof options;
  options.object_name = "telltale";
  options.kernel_log_buf = log_.data();
  options.kernel_log_size = log_.size();
  object_.reset(bpf_object__open_mem(bytes_.data(), bytes_.size(), &options));
  if (!object_)
    throw Error(name_ + ": not a BPF object", "write one with: telltale export --to bpf");
}

std::optional<uint64_t> Object::fingerprint() const {
  bpf_map* map = bpf_object__find_map_by_name(object_.get(), ".data.model");
  size_t size = 0;
  const void* value = map != nullptr ? bpf_map__initial_value(map, &size) : nullptr;
  uint64_t fingerprint = 0;
  if (value == nullptr || size != sizeof fingerprint) return std::nullopt;
  std::memcpy(&fingerprint, value, size);
  return fingerprint;
}

void Object::resize(const char* map, size_t entries) {
  bpf_map* found = bpf_object__find_map_by_name(object_.get(), map);
  if (found == nullptr) throw Error(fmt::format("{}: it has no map '{}'", name_, map));
  check(bpf_map__set_max_entries(found, entries), "cannot size a map");
}

void Object::load() {
  if (bpf_object__load(object_.get()) == 0) return;
  if (errno == EPERM) {
    throw Error("not allowed to load a BPF program: that takes CAP_BPF and CAP_PERFMON",
                "run as root, or grant them: sudo setcap cap_bpf,cap_perfmon+ep "
                "\"$(command -v telltale)\"; a container needs --cap-add BPF --cap-add PERFMON");
  }
  const std::string failure = system_failure(name_, "the kernel refused it").what();
  const std::string_view log = end_of_output(std::string_view(log_).substr(0, log_.find('\0')));
  throw Error(failure + (log.empty() ? "" : ": ") + std::string(log),
              "it takes Linux 5.12 with CONFIG_BPF_EVENTS; if that is there, train a smaller "
              "model, with fewer --counters");
}

int Object::map_fd(const char* map) const {
  return bpf_object__find_map_fd_by_name(object_.get(), map);
}

int Object::program_fd(const char* program) const {
  return bpf_program__fd(bpf_object__find_program_by_name(object_.get(), program));
}

void Object::configure(const Settings& settings, std::span<const int64_t> counts_in_unit) const {
  const std::vector<std::byte> bytes = joined(settings, counts_in_unit);
  check(bpf_map__update_elem(bpf_object__find_map_by_name(object_.get(), ".data.settings"),
                             &kOnlyKey, sizeof kOnlyKey, bytes.data(), bytes.size(), BPF_ANY),
        "cannot set up the program");
}

Step Object::test(std::span<const int64_t> values, bool is_last) const {
  std::vector<std::byte> bytes = joined(Report{.last = is_last}, values);
  const bpf_map* report = bpf_object__find_map_by_name(object_.get(), ".data.report");
  bpf_test_run_opts options{};
  options.sz = sizeof options;
  check(
      bpf_map__update_elem(report, &kOnlyKey, sizeof kOnlyKey, bytes.data(), bytes.size(), BPF_ANY),
      "cannot hand over a sample");
  check(bpf_prog_test_run_opts(program_fd("on_test"), &options), "cannot run the program");
  check(bpf_map__lookup_elem(report, &kOnlyKey, sizeof kOnlyKey, bytes.data(), bytes.size(), 0),
        "cannot read the answer");
  return Step::of(bytes);
}

}  // namespace telltale::exporting::bpf
