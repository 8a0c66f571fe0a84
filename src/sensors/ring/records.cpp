#include "sensors/ring/records.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "sensors/ring/registers.h"

namespace telltale::sensors {
namespace {

/// Begins a sample, and ends every other record.
struct Origin {
  pid_t pid;
  pid_t tid;
  int64_t time_ns;
  uint64_t event_id;
  int32_t cpu;
  uint32_t reserved;
};
constexpr uint64_t kOriginFields =
    PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_CPU;

struct MappingFields {
  pid_t pid;
  pid_t tid;
  uint64_t start;
  uint64_t length;
  uint64_t file_offset;
  uint64_t device;
  uint64_t inode;
  uint64_t inode_generation;
  uint32_t protection;
  uint32_t flags;
};

struct TaskFields {
  pid_t pid;
  pid_t parent_pid;
  pid_t tid;
  pid_t parent_tid;
};

/// Takes fields off either end of a record. Past the end it gives zeros, and remembers.
class Fields {
 public:
  explicit Fields(std::span<const std::byte> bytes) : bytes_(bytes) {}

  template <typename T>
  T take() {
    T value{};
    if (!has(sizeof value)) return value;
    std::memcpy(&value, bytes_.data(), sizeof value);
    bytes_ = bytes_.subspan(sizeof value);
    return value;
  }

  template <typename T>
  T take_last() {
    if (!has(sizeof(T))) return {};
    const T value = Fields(bytes_.last(sizeof(T))).take<T>();
    bytes_ = bytes_.first(bytes_.size() - sizeof(T));
    return value;
  }

  std::string text() const {
    const std::string_view padded(reinterpret_cast<const char*>(bytes_.data()), bytes_.size());
    return std::string(padded.substr(0, padded.find('\0')));
  }

  bool cut_short() const { return cut_short_; }

 private:
  bool has(size_t size) {
    cut_short_ |= bytes_.size() < size;
    return !cut_short_;
  }

  std::span<const std::byte> bytes_;
  bool cut_short_ = false;
};

GroupReading take_reading(Fields& fields) {
  const auto size = fields.take<uint64_t>();
  GroupReading reading{.times = fields.take<EventTimes>()};
  fields.take<uint64_t>();  // The timer's own count.
  for (size_t i = 0; i + 1 < size && i < reading.members.size(); ++i) {
    reading.members[i] = fields.take<uint64_t>();
  }
  return reading;
}

StackTop take_stack(Fields& fields) {
  if (fields.take<uint64_t>() != sizeof(StackTop)) return {};
  auto stack = fields.take<StackTop>();
  // Past the words that the kernel could copy lies whatever the ring held before.
  const uint64_t copied = std::min<uint64_t>(fields.take<uint64_t>(), sizeof stack);
  std::ranges::fill(std::span(stack).subspan(copied / sizeof stack[0]), 0);
  return stack;
}

SampleRecord take_sample(Fields& fields, const Origin& origin, uint16_t misc, SampleLayout layout) {
  SampleRecord record{.timer_id = origin.event_id};
  TimerSample& sample = record.sample;
  sample.pid = origin.pid;
  sample.tid = origin.tid;
  sample.cpu = origin.cpu;
  sample.in_kernel = (misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;
  sample.period_ns = fields.take<int64_t>();
  if (layout.counts) record.reading = take_reading(fields);

  record.has_user_mode = fields.take<uint64_t>() != PERF_SAMPLE_REGS_ABI_NONE;
  if (!record.has_user_mode) return record;
  if (layout.registers) {
    sample.registers.resize(std::size(kRegisterNames));
    for (uint64_t& value : sample.registers) value = fields.take<uint64_t>();
    sample.address = sample.registers[kProgramCounter];
  } else {
    sample.address = fields.take<uint64_t>();
  }
  if (layout.stack) sample.stack = take_stack(fields);
  return record;
}

Mapping take_mapping(Fields& fields) {
  const auto map = fields.take<MappingFields>();
  std::string path = fields.text();
  if (path == "//anon") path.clear();
  // For memory without a file, the kernel puts an address in place of the offset.
  const uint64_t file_offset = map.inode == 0 ? 0 : map.file_offset;
  return {0,           map.pid,         map.start, map.length,
          file_offset, std::move(path), map.inode, (map.protection & PROT_WRITE) != 0};
}

std::optional<Record::Body> take_body(Fields& fields, const perf_event_header& header,
                                      const Origin& origin, SampleLayout layout) {
  switch (header.type) {
    case PERF_RECORD_SAMPLE:
      return take_sample(fields, origin, header.misc, layout);
    case PERF_RECORD_MMAP2:
      return take_mapping(fields);
    case PERF_RECORD_COMM: {
      // Without this flag, a thread merely renamed itself.
      if (!(header.misc & PERF_RECORD_MISC_COMM_EXEC)) return std::nullopt;
      const auto [pid, tid] = fields.take<std::array<pid_t, 2>>();
      return Exec{.pid = pid, .name = fields.text()};
    }
    case PERF_RECORD_FORK: {
      const auto task = fields.take<TaskFields>();
      return ThreadStart{task.pid, task.tid, task.parent_pid, task.parent_tid};
    }
    case PERF_RECORD_EXIT: {
      const auto task = fields.take<TaskFields>();
      return ThreadEnd{task.pid, task.tid};
    }
    case PERF_RECORD_LOST:
      fields.take<uint64_t>();  // The event that noticed.
      return Loss{fields.take<uint64_t>()};
    case PERF_RECORD_THROTTLE:
      return Throttle{};
    default:
      return std::nullopt;
  }
}

}  // namespace

void request_layout(SampleLayout layout, perf_event_attr& attr) {
  attr.sample_id_all = true;
  // PERF_SAMPLE_IP would give a kernel address for time in system calls, and not their caller.
  attr.sample_type = kOriginFields | PERF_SAMPLE_PERIOD | PERF_SAMPLE_REGS_USER;
  attr.sample_regs_user = layout.registers ? kAllRegistersMask : uint64_t{1} << kProgramCounter;
  if (layout.stack) {
    attr.sample_type |= PERF_SAMPLE_STACK_USER;
    attr.sample_stack_user = sizeof(StackTop);
  }
  if (layout.counts) {
    attr.sample_type |= PERF_SAMPLE_READ;
    attr.read_format |= PERF_FORMAT_GROUP;
  }
}

std::optional<Record> decode_record(std::span<const std::byte> bytes, SampleLayout layout) {
  Fields fields(bytes);
  const auto header = fields.take<perf_event_header>();
  const Origin origin =
      header.type == PERF_RECORD_SAMPLE ? fields.take<Origin>() : fields.take_last<Origin>();
  std::optional<Record::Body> body = take_body(fields, header, origin, layout);
  if (fields.cut_short()) return Record{.body = Loss{1}};
  if (!body) return std::nullopt;
  return Record{origin.time_ns, std::move(*body)};
}

}  // namespace telltale::sensors
