#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "export/bpf/layout.h"

struct bpf_object;

namespace telltale::exporting::bpf {

/// A report, with the values that follow it.
struct Step {
  static Step of(std::span<const std::byte> bytes);

  Report report;
  std::vector<int64_t> values;
};

/// A compiled export. All that it put into the kernel goes with it.
class Object {
 public:
  /// `name` is for messages. Throws unless the bytes are a BPF object.
  Object(std::string bytes, std::string name);

  /// That of its `Source`, if it is an export at all.
  std::optional<uint64_t> fingerprint() const;
  /// Before it is loaded.
  void resize(const char* map, size_t entries);
  /// Throws with the fix if privileges are lacking, and with the verifier's reason if that objects.
  void load();

  // Once it is loaded.
  int map_fd(const char* map) const;
  int program_fd(const char* program) const;
  void configure(const Settings& settings, std::span<const int64_t> counts_in_unit) const;
  /// Scores one sample in the kernel, as a timer would.
  Step test(std::span<const int64_t> values, bool is_last) const;

 private:
  std::string bytes_;  ///< libbpf reads them until the object is loaded.
  std::string name_;
  std::string log_;
  std::unique_ptr<bpf_object, void (*)(bpf_object*)> object_;
};

}  // namespace telltale::exporting::bpf
