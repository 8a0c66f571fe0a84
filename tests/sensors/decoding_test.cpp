#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "observed.h"
#include "record_bytes.h"
#include "sensors/ring/registers.h"
#include "sensors/ring/ring.h"

namespace telltale::testing {
namespace {

using namespace sensors;

template <typename Body>
Body decoded(const Bytes& bytes, SampleLayout layout = {}) {
  return std::get<Body>(decode_record(bytes, layout).value().body);
}

TEST(Records, SampleInTheKernelHasTheUserAddress) {
  const auto record = decoded<SampleRecord>(
      sample_record({.pid = 7, .tid = 8, .id = 3, .mode = PERF_RECORD_MISC_KERNEL}, 5));
  EXPECT_EQ(record.timer_id, 3);
  EXPECT_EQ(record.sample.pid, 7);
  EXPECT_EQ(record.sample.tid, 8);
  EXPECT_EQ(record.sample.cpu, 5);
  EXPECT_EQ(record.sample.address, 0x1234);
  EXPECT_EQ(record.sample.period_ns, 4'000'000);
  EXPECT_TRUE(record.sample.in_kernel);
  EXPECT_TRUE(record.sample.registers.empty());
}

TEST(Records, SampleCarriesCountsAndRegisters) {
  Words registers(register_names().size(), 1);
  registers[kProgramCounter] = 0xabc;
  const auto record = decoded<SampleRecord>(
      sample_record({.reading = {20, 10, 99, 5, 6}, .registers = registers}), {true, true});
  EXPECT_EQ(record.reading.times.enabled_ns, 20);
  EXPECT_EQ(record.reading.times.running_ns, 10);
  EXPECT_EQ(record.reading.members[1], 6);
  EXPECT_EQ(record.sample.registers, registers);
  EXPECT_EQ(record.sample.address, 0xabc);
}

TEST(Records, SampleCarriesOnlyAsMuchStackAsWasCopied) {
  Words stack(2 + StackTop().size(), 7);
  stack.front() = sizeof(StackTop);
  stack.back() = 16;
  const auto record = decoded<SampleRecord>(sample_record({.stack = stack}), {.stack = true});
  EXPECT_EQ(record.sample.stack, (StackTop{7, 7}));
}

TEST(Records, AnonymousMemoryHasNoPathOrOffset) {
  const auto mapping = decoded<Mapping>(mapping_record(1, 7, "//anon", 0));
  EXPECT_EQ(mapping.path, "");
  EXPECT_EQ(mapping.file_offset, 0);
  EXPECT_EQ(decoded<Mapping>(mapping_record(1, 7, "/bin/a")).file_offset, 0x3000);
}

TEST(Records, RenamesAndUnthrottlesAreDropped) {
  EXPECT_FALSE(decode_record(exec_record(1, 7, "worker", 0), {}));
  EXPECT_FALSE(decode_record(throttle_record(1, PERF_RECORD_UNTHROTTLE), {}));
}

TEST(Records, OneCutShortIsALoss) {
  Bytes bytes = sample_record({});
  bytes.pop_back();
  EXPECT_EQ(decoded<Loss>(bytes).records, 1);
}

RC_GTEST_PROP(Ring, GivesBackWhatWasWrittenAtAnyPosition, ()) {
  Bytes ring(512);
  // Also where the positions themselves wrap around.
  uint64_t head = 8 * *rc::gen::inRange<int64_t>(-200, 200);
  for (const size_t length : *rc::gen::container<std::vector<size_t>>(rc::gen::inRange(1, 200))) {
    const uint64_t tail = head;
    const std::string path(length, 'p');
    write_around(ring, head, mapping_record(1, 7, path));
    write_around(ring, head, lost_record(2, length));
    write_around(ring, head, throttle_record(3));
    write_around(ring, head, sample_record({.time = 4, .registers = {head}}));

    std::vector<Record> records;
    decode_ring(ring, tail, head, {}, records);
    RC_ASSERT(records.size() == 4u);
    for (int i = 0; i < 4; ++i) RC_ASSERT(records[i].time_ns == i + 1);
    RC_ASSERT(std::get<Mapping>(records[0].body).path == path);
    RC_ASSERT(std::get<Loss>(records[1].body).records == length);
    RC_ASSERT(std::holds_alternative<Throttle>(records[2].body));
    RC_ASSERT(std::get<SampleRecord>(records[3].body).sample.address == head - 64);
  }
}

RC_GTEST_PROP(Ring, SurvivesAnyDamage, (bool counts, bool registers)) {
  Bytes ring(256);
  uint64_t head = 200;
  write_around(ring, head, sample_record({.reading = {1, 1, 1}}));
  write_around(ring, head, mapping_record(1, 7, "/bin/a"));
  for (const auto& [at, byte] : *rc::gen::arbitrary<std::vector<std::pair<uint8_t, uint8_t>>>()) {
    ring[at] = std::byte{byte};
  }
  std::vector<Record> records;
  decode_ring(ring, 200, head, {counts, registers}, records);
  RC_ASSERT(records.size() <= ring.size() / 8);
}

TEST(Containers, AreFoundForEachRuntime) {
  const std::string id(64, 'a');
  for (const std::string& line : {
           "12:cpu:/docker/" + id,
           "0::/system.slice/docker-" + id + ".scope",
           "0::/kubepods.slice/kubepods-pod1.slice/cri-containerd-" + id + ".scope",
           "0::/system.slice/containerd.service/kubepods-pod1.slice:cri-containerd:" + id,
           "0::/kubepods/besteffort/pod1/crio-" + id,
           "0::/machine.slice/libpod-" + id + ".scope/container",
           "0::/docker/" + id + "/docker/" + std::string(64, 'b'),
       }) {
    EXPECT_EQ(container_in("1:name=systemd:/\n" + line + "\n"), id) << line;
  }
  EXPECT_EQ(container_in("0::/lxc.payload.web/init.scope\n"), "web");
  EXPECT_EQ(container_in("3:cpu:/lxc/web\n"), "web");
  EXPECT_EQ(container_in("0::/machine.slice/libpod-conmon-" + id + ".scope\n"), "");
  EXPECT_EQ(container_in("0::/user.slice/session-2.scope\n"), "");
}

}  // namespace
}  // namespace telltale::testing
