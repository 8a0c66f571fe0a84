// Files that other people's tools wrote, against the values listed beside them in EXPECTED.tsv.

#include <algorithm>

#include "formats/reading.h"

namespace telltale::testing {
namespace {

class RealFiles : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED(); }

  static Reading read(const std::string& file) {
    return read_recordings(shared_path("formats/" + file));
  }
  static Recording first(const std::string& file) { return read(file).runs.at(0); }
};

const ChannelPart& part(const Recording& run, std::string_view event, std::string_view name) {
  for (const ChannelPart& each : channel(run, event).parts) {
    if (each.name == name) return each;
  }
  throw Error("no part " + std::string(name));
}

TEST_F(RealFiles, Totals) {
  const struct {
    const char* file;
    const char* event;
    double total;
    double running_percent = 100;
    double spread_percent = kMissing;
  } cases[] = {
      {"perf-6.1/human-de_DE.txt", "page-faults", 13784},
      {"perf-6.1/human-de_DE.txt", "msr/tsc/", 224474614},
      {"perf-6.1/human-fr_FR.txt", "page-faults", 13776},
      {"perf-6.1/human-fr_FR.txt", "msr/tsc/", 202910422},
      {"perf-6.1/human-en_IN.txt", "msr/tsc/", 206772228},
      {"perf-6.1/comma-de_DE.csv", "task-clock", 78.21},
      {"perf-6.1/comma-de_DE.csv", "page-faults", 13771},
      {"perf-6.1/json-de_DE.json", "page-faults", 13796},
      {"perf-6.1/comma.csv", "page-faults", 12749},
      {"perf-6.1/semicolon.csv", "page-faults", 12735},
      {"perf-6.1/json-repeat.json", "page-faults", 12722, 100, 0.10},
      {"perf-6.1/comma-interval-summary.csv", "page-faults", 12750},
      {"perf-6.1/comma-interval-sleeping.csv", "page-faults", 57},
      {"perf-6.1/comma-raw-event-commas.csv", "software/config=2,config1=0/u", 12254},
      {"perf-6.1/comma-raw-event-commas.csv", "page-faults:k", 472},
      {"perf-6.1/human-percpu.txt", "page-faults", 76},
      {"perf-6.1/json-percpu.json", "page-faults", 89},
      {"perf-6.1/comma-percore.csv", "page-faults", 68},
      {"perf-6.1/human-percore.txt", "page-faults", 4985},
      {"perf-6.1/json-percore.json", "page-faults", 64},
      {"perf-6.1/comma-cgroup.csv", "cpu-clock", 202.26},
      {"perf-6.1/comma-cgroup-repeat.csv", "cpu-clock", 202.26, 100, 0.02},
      {"perf-stat-human/german-hybrid-multiplexed.txt", "task-clock", 1101.01},
      {"perf-stat-human/german-hybrid-both-types.txt", "context-switches", 2909},
      {"perf-stat-human/german-hybrid-both-types.txt", "task-clock", 19730.56},
      {"perf-stat-human/atom-raw-modifier-inside.txt", "r0280:u", 3996645906, 43.75},
      {"perf-stat-human/topdown-several-runs.txt", "instructions", 374205673499},
      {"perf-stat-human/repeat-1000-notes-metric-lines.txt", "cycles", 3849533, 29.45, 0.92},
      {"perf-stat-human/no-separators.txt", "instructions", 27504605891},
      {"perf-stat-human/no-separators.txt", "task-clock", 35574.95},
      {"perf-stat-human/joules-appended.txt", "power/energy-pkg/", 1.78},
      {"perf-stat-human/amd-user-modifier.txt", "fp_ret_sse_avx_ops.all:u", 59207044954},
      {"perf-stat-human/amd-user-modifier.txt", "cycles:u", 84092282119},
      {"perf-stat-human/log-with-tracepoints.txt", "cache-misses", 216653},
      {"perf-stat-human/log-with-tracepoints.txt", "block:block_rq_complete", 0},
      {"perf-stat-human/interval-uncore.txt", "unc_m2m_directory_lookup.state_a", 341584},
      {"perf-stat-human/arm-grace-not-supported.txt", "branch-misses", 18383},
      {"perf-stat-human/arm-pmuv3-groups.txt", "instructions", 1568362, 25.03},
      {"perf-stat-human/arm-pmuv3-groups.txt", "branch-misses", 31153, 74.97},
      {"perf-stat-json/hybrid-threshold.json", "branch-misses", 6326},
      {"perf-stat-json/nan-and-absent-metric.json", "duration_time", 1006642462},
      {"perf-pitfalls/decimal-comma-cgroup.csv", "cycles", 4200000000},
      {"perf-pitfalls/json-french.json", "branch-misses", 5150, 75},
      {"perf-pitfalls/leading-columns.csv", "branch-misses", 64000},
      {"perf-pitfalls/rate-under-multiplexing.csv", "soc_pmu_0/rd_access/", 8000000, 25},
      {"simpleperf/stat-default.txt", "cycles", 16513564},
      {"simpleperf/stat-default.txt", "task-clock", 25.274251},
      {"simpleperf/stat-multiplexed-warning.txt", "cache-references", 490713},
      {"simpleperf/stat-multiplexed-warning.txt", "cache-references:u", 899652},
      {"simpleperf/stat-per-core.txt", "cycles", 123874613},
  };
  for (const auto& expected : cases) {
    SCOPED_TRACE(expected.file);
    const Recording run = first(expected.file);
    const Channel& found = channel(run, expected.event);
    EXPECT_EQ(total(run, expected.event), expected.total);
    EXPECT_EQ(found.running_percent, expected.running_percent);
    EXPECT_THAT(found.spread_percent.value_or(kMissing),
                ::testing::NanSensitiveDoubleEq(expected.spread_percent));
    EXPECT_EQ(run.columns().cut_short, "");
  }
}

TEST_F(RealFiles, Intervals) {
  const struct {
    const char* file;
    size_t rows;
    size_t row;
    double end_s;
    const char* event;
    double value;
  } cases[] = {
      {"perf-6.1/human-interval-de_DE.txt", 4, 1, 0.200394946, "page-faults", 1024},
      {"perf-6.1/semicolon-interval-de_DE.csv", 4, 0, 0.100129161, "task-clock", 68.52},
      {"perf-6.1/json-interval.json", 4, 0, 0.100184084, "page-faults", 12751},
      {"perf-6.1/comma-interval-summary.csv", 4, 3, 0.316949547, "page-faults", 5},
      {"perf-6.1/comma-interval-sleeping.csv", 4, 1, 0.200425653, "page-faults", 0},
      {"perf-6.1/comma-interval-sleeping.csv", 4, 2, 0.300624538, "task-clock", 0},
      {"perf-6.1/comma-percpu-interval.csv", 3, 0, 0.100129191, "page-faults", 7332},
      {"perf-stat-csv/interval-space-separated.txt", 2, 0, 1.012763890, "cycles", 3969592418},
      {"perf-stat-csv/interval-multiplexed-16pct.csv", 2, 0, 1.017184940, "cache-misses", 31369662},
      {"perf-stat-csv/interval-perf5.13-a.csv", 3, 0, 1.000659830, "instructions", 2375816440},
      {"perf-stat-csv/interval-perf5.13-b.csv", 4, 0, 1.000847637, "cycles", 7983519073},
      {"perf-stat-csv/interval-perf6.17-hybrid.csv", 3, 0, 1.001092774, "cycles", 13818718022},
      {"perf-stat-csv/interval-perf6.17-hybrid.csv", 3, 0, 1.001092774, "task-clock", 22065.625475},
      {"perf-stat-human/interval-uncore.txt", 51, 0, 0.100115204,
       "unc_m2m_directory_lookup.state_i", 14796},
      {"perf-stat-human/interval-amd-umc-mixed-with-log.txt", 7, 0, 1.000648317, "umc_cas_cmd.wr",
       236550315},
      {"perf-stat-human/interval-amd-umc-mixed-with-log.txt", 7, 0, 1.000648317, "duration_time",
       1000648317},
      {"perf-stat-json/interval-null-unit.json", 1, 0, 11.127757275, "IDQ.MITE_UOPS", 85715898},
      {"perf-pitfalls/leading-columns.csv", 1, 0, 2.0005, "cache-misses", 81000},
  };
  for (const auto& expected : cases) {
    SCOPED_TRACE(expected.file);
    const Recording run = only_run(read(expected.file));
    ASSERT_EQ(run.row_count(), expected.rows);
    EXPECT_EQ(run.end_s()[expected.row], expected.end_s);
    EXPECT_EQ(values(run, expected.event)[expected.row], expected.value);
  }
  EXPECT_THAT(values(first("perf-stat-csv/interval-multiplexed-16pct.csv"), "page-faults")[1],
              IsNan());
}

TEST_F(RealFiles, WhatWasNotCountedIsMissing) {
  const char* cases[][3] = {
      {"perf-6.1/comma.csv", "cycles", "not supported"},
      {"perf-6.1/comma-cgroup.csv", "page-faults", "not counted"},
      {"perf-stat-human/repeat-1000-notes-metric-lines.txt", "LLC-loads", "not supported"},
      {"perf-stat-human/arm-grace-not-supported.txt", "branches", "not supported"},
      {"perf-stat-json/nan-and-absent-metric.json", "cpu-clock:u", "not supported"},
      {"perf-pitfalls/group-never-ran.csv", "cpu/event=0x2e,umask=0x41/", "not counted"},
      {"perf-pitfalls/group-never-ran.csv", "cpu/event=0x2e,umask=0x4f/u", "not counted"},
      {"perf-pitfalls/group-never-ran.csv", "cpu/event=0xc4,umask=0x0/", "not supported"},
  };
  for (const auto& [file, event, why] : cases) {
    const Recording run = first(file);
    EXPECT_THAT(total(run, event), IsNan()) << file;
    EXPECT_EQ(channel(run, event).why_missing, why) << file;
  }
  EXPECT_THAT(refusal_of_path(shared_path("formats/perf-6.1/comma-metric-only.csv")),
              HasSubstr("no counts"));
}

TEST_F(RealFiles, Parts) {
  EXPECT_EQ(
      part(first("perf-6.1/comma-perthread.csv"), "context-switches", "pool-1,io 7-26412").total,
      29);
  EXPECT_EQ(
      part(first("perf-6.1/human-perthread.txt"), "context-switches", "pool-1,io 7-26412").total,
      30);
  EXPECT_EQ(part(first("perf-6.1/comma-cgroup.csv"), "cpu-clock", "/").total, 202.26);
  EXPECT_EQ(part(first("perf-pitfalls/decimal-comma-cgroup.csv"), "cycles", "web_pool").total,
            42e8);
  EXPECT_EQ(part(first("simpleperf/stat-per-core.txt"), "cycles", "CPU6").total, 105622673);

  const Recording hybrid = first("perf-stat-human/german-hybrid-multiplexed.txt");
  EXPECT_EQ(part(hybrid, "cycles", "cpu_core").total, 4963414681);
  EXPECT_EQ(part(hybrid, "cycles", "cpu_atom").running_percent, 0.68);
  EXPECT_NEAR(total(hybrid, "cycles"), (4963414681 * 78.79 + 3642649330 * 0.68) / 79.47, 1);
}

TEST_F(RealFiles, Runs) {
  EXPECT_EQ(read("perf-stat-human/log-with-tracepoints.txt").runs.size(), 28);
  EXPECT_EQ(total(read("perf-stat-human/joules-appended.txt").runs.at(1), "power/energy-pkg/"),
            1.9);
  const Reading three = read("perf-stat-human/topdown-several-runs.txt");
  ASSERT_EQ(three.runs.size(), 3);
  EXPECT_EQ(total(three.runs[1], "instructions"), 157923601609);
  EXPECT_EQ(first("perf-stat-human/repeat-1000-notes-metric-lines.txt").channels().size(), 13);
  EXPECT_EQ(first("perf-stat-human/atom-raw-modifier-inside.txt").channels().size(), 16);
  EXPECT_EQ(first("perf-stat-human/atom-raw-modifier-inside.txt").duration_s(), 60.001079903);
  EXPECT_EQ(first("simpleperf/stat-default.txt").duration_s(), 10.027923);
  EXPECT_THAT(text_of(read("simpleperf/stat-multiplexed-warning.txt").warnings),
              HasSubstr("multiplexed"));
}

TEST_F(RealFiles, Samples) {
  const struct {
    const char* file;
    size_t samples;
    const char* event;
    double total;
    size_t first_depth = 0;
  } cases[] = {
      {"perf-6.1/script-default-callchain.txt", 6, "page-faults:u", 6000},
      {"perf-6.1/script-default-flat.txt", 6, "page-faults:u", 6000, 1},
      {"perf-6.1/script-F-ns.txt", 6, "page-faults:u", 6000, 1},
      {"perf-6.1/script-F-ip-sym.txt", 6, "samples", 6, 1},
      {"perf-script/fg-cycles-instructions-01.txt", 444, "instructions", 333},
      {"perf-script/fg-cycles-instructions-01.txt", 444, "cycles", 111},
      {"perf-script/fg-dd-stacks-01.txt", 11, "cpu-clock", 111111110, 6},
      {"perf-script/fg-java-stacks-02.txt", 2, "cycles", 2, 24},
      {"perf-script/fg-js-stacks-01.txt", 2, "cpu-clock", 2, 18},
      {"perf-script/fg-java-faults-01.txt", 23, "page-faults", 200},
      {"perf-script/fg-mirageos-stacks-01.txt", 53, "cpu-clock", 53},
      {"perf-script/inferno-single-line-stacks.txt", 2, "cycles:u", 1},
      {"perf-script/inferno-go-stacks.txt", 5, "cpu-clock:u", 1250000},
      {"perf-script/inferno-java-inline.txt", 22, "cpu-clock", 222222220},
      {"perf-script/inferno-cpp-stacks-std-function.txt", 46, "cycles:u", 80567950},
      {"perf-script/inferno-versioned-vmlinux.txt", 1, "cycles", 20834821, 17},
      {"perf-script/inferno-sourcepawn-jitdump.txt", 1, "cycles", 22145531, 34},
      {"perf-script/speedscope-one-sample.txt", 1, "cpu-clock", 1001001, 5},
      {"perf-script/speedscope-simple-with-header.txt", 136, "cpu-clock", 136136136},
      {"perf-script/speedscope-simple-with-pid.txt", 137, "cpu-clock", 137},
      {"perf-script/speedscope-forks.txt", 561, "cpu-clock", 561561561},
      {"perf-pitfalls/library-with-spaces.txt", 1, "cpu-clock", 250000, 2},
      {"perf-pitfalls/mixed-events.txt", 3, "cycles", 900000},
      {"perf-pitfalls/mixed-events.txt", 3, "cache-misses", 200},
  };
  for (const auto& expected : cases) {
    SCOPED_TRACE(expected.file);
    const Reading reading = read(expected.file);
    const Recording run = only_run(reading);
    EXPECT_EQ(run.log().samples.size(), expected.samples);
    EXPECT_EQ(total(run, expected.event), expected.total);
    EXPECT_EQ(text_of(reading.skipped) + run.columns().cut_short, "");
    if (expected.first_depth > 0) {
      EXPECT_EQ(chain_of(run, 0).size(), expected.first_depth);
    }
  }
}

TEST_F(RealFiles, SitesAndThreads) {
  const auto leaf = [](const char* file, size_t sample) {
    return chain_of(first(file), sample).at(0);
  };
  EXPECT_EQ(leaf("perf-6.1/script-default-flat.txt", 0).address, 0x7f7178c5a225);
  EXPECT_EQ(leaf("perf-6.1/script-default-callchain.txt", 0).address, 0x25a225);
  EXPECT_EQ(leaf("perf-6.1/script-F-ip-sym.txt", 0).symbol, "assemble");
  EXPECT_EQ(leaf("perf-pitfalls/library-with-spaces.txt", 0).module, "[JIT app cache]");
  EXPECT_EQ(leaf("perf-pitfalls/mixed-events.txt", 2).symbol, "compute");
  const Site start = leaf("perf-script/inferno-single-line-stacks.txt", 1);
  EXPECT_EQ(std::tie(start.symbol, start.symbol_offset, start.module),
            std::make_tuple("_dl_start", 4, "/usr/lib/ld-2.31.so"));

  EXPECT_EQ(first("perf-6.1/script-F-ns.txt").duration_s(), 0.300373739);
  EXPECT_EQ(first("perf-script/fg-mirageos-stacks-01.txt").log().threads.size(), 2);
  EXPECT_EQ(first("perf-script/speedscope-forks.txt").log().threads.size(), 4);
  EXPECT_EQ(first("perf-script/inferno-versioned-vmlinux.txt").log().samples.at(0).cpu, 12);
  const Thread thread = first("perf-script/speedscope-simple-with-pid.txt").log().threads.at(0);
  EXPECT_EQ(std::tie(thread.program, thread.pid, thread.tid),
            std::make_tuple("simple-terminat", 9, 9));

  const Recording templates = first("perf-script/inferno-cpp-stacks-std-function.txt");
  size_t inlined = 0;
  for (size_t i = 0; i < 46; ++i)
    inlined += std::ranges::count_if(chain_of(templates, i), &Site::inlined);
  EXPECT_EQ(inlined, 139);
}

size_t missing_cells(const Columns& columns) {
  size_t count = 0;
  for (const Channel& each : columns.channels)
    count += std::ranges::count_if(each.values, is_missing);
  for (const TextColumn& text : columns.text) {
    for (const uint32_t code : text.codes) count += text.values[code].empty() ? 1 : 0;
  }
  return count;
}

TEST_F(RealFiles, Vcd) {
  const struct {
    std::string file;
    size_t declared;
    double last_stamp;
    double tick_s;
  } cases[] = {
      {"icarus-CPU.vcd", 274, 10075, 1},
      {"icarus-rv32_soc_TB.vcd", 80, 1010000, 1e-12},
      {"verilator-vlt_dump.vcd", 736, 56, 1e-9},
      {"vivado-iladata.vcd", 10, 1014, 1e-12},
      {"xilinx_isim-test.vcd", 87, 999000, 1e-12},
      {"model-sim-CPU_Design.msim.vcd", 706, 1000000, 1e-12},
      {"vcs-processor.vcd", 245, 7995000, 1e-12},
      {"ghdl-alu.vcd", 25, 500000, 1e-15},
      {"quartus-mipsHardware.vcd", 84, 7000000, 1e-12},
      {"sigrok-libsigrok.vcd", 7, 2213166625, 1e-9},
      {"surfer-picorv32.vcd", 495, 10000000, 1e-12},
      {"migen-fractional_time_stamp.vcd", 4, 15.0, kMissing},
  };
  for (const auto& [file, declared, last_stamp, tick_s] : cases) {
    SCOPED_TRACE(file);
    const Recording run = first("vcd/" + file);
    EXPECT_EQ(run.trace()->declared_signals, declared);
    EXPECT_EQ(run.trace()->end_stamp, last_stamp);
    EXPECT_THAT(run.trace()->tick_s, ::testing::NanSensitiveDoubleEq(tick_s));
    EXPECT_EQ(run.columns().cut_short, "");
  }
}

TEST_F(RealFiles, CyclesAndGaps) {
  const std::tuple<const char*, size_t, size_t> cases[] = {
      {"ila/processor.ila", 2048, 0},
      {"ila/no-radix-line.csv", 1024, 0},
      {"ila/radix-line.csv", 1024, 0},
      {"perf-branches/page_fault.txt", 489, 1},
      {"perf-branches/memmove_decode_error.txt", 15, 1},
      {"perf-branches/demo_with_branch_misses.txt", 8277, 0},
  };
  for (const auto& [file, cycles, gaps] : cases) {
    const Recording run = first(file);
    ASSERT_NE(run.trace(), nullptr) << file;
    EXPECT_EQ(run.row_count(), cycles) << file;
    EXPECT_EQ(run.trace()->gaps.size(), gaps) << file;
  }
}

TEST_F(RealFiles, RegisterWorkbooks) {
  const Reading reading = read_recordings(shared_path("data/zynq-botnets/etb.csv"));
  ASSERT_EQ(reading.runs.size(), 30);
  for (const Recording& run : reading.runs) {
    EXPECT_EQ(run.channels().size(), 18) << run.run();
    EXPECT_EQ(run.row_count() == 2, run.tag("label") == "benign") << run.run();
    EXPECT_EQ(run.site_at(0)->symbol, "main") << run.run();
    EXPECT_EQ(run.address_at(1), run.signal(index_of(run, "pc"))->values.word_at(1)) << run.run();
  }
}

TEST_F(RealFiles, Arff) {
  const auto rows = [](const std::string& name, size_t count) {
    std::vector<Recording> runs = read("arff/" + name + ".arff").runs;
    EXPECT_EQ(runs.size(), count) << name;
    return runs;
  };
  EXPECT_EQ(rows("farff-quotes_in_factor_levels", 2).at(1).tag("x1"), "'B3of3'");
  EXPECT_EQ(rows("farff-many_types", 2).at(1).tag("x5"), "2001-05-03 12:59:55");
  EXPECT_EQ(rows("weka-cpu-numeric-class", 209).at(0).tag("label"), "199");

  const auto strings = rows("farff-string_special_chars", 5);
  EXPECT_EQ(strings.at(2).tag("s1"), "b's");
  EXPECT_EQ(strings.at(3).tag("s2"), strings.at(4).tag("s2"));

  const auto quotes = rows("liac-issue69", 4);
  EXPECT_THAT(channel(quotes.at(0), "y").values, ElementsAre(0, 1, 1, 0));
  EXPECT_EQ(quotes.at(2).tag("input1"), "most_frequent");

  const auto mixed = rows("weka-mixed-sparse-dense", 21);
  EXPECT_EQ(mixed.at(19).tag("NominalAtt1"), "r");
  EXPECT_EQ(total(mixed.at(19), "NumericAtt2"), 0);
  EXPECT_EQ(missing_cells(mixed.at(0).columns()), 6);

  const auto labor = rows("weka-labor-missing", 57);
  EXPECT_EQ(labor.at(0).channels().size() + labor.at(0).tag_names().size(), 17);
  EXPECT_EQ(missing_cells(labor.at(0).columns()), 326);
  EXPECT_EQ(std::ranges::count(labor, "good", [](auto& run) { return run.tag("label"); }), 37);
}

TEST_F(RealFiles, DataSets) {
  const std::tuple<const char*, size_t, size_t> cases[] = {
      {"zynq-botnets/hpc.csv", 160, 0},     {"ransomware/machine-a.csv", 1702, 5},
      {"opcodes/opcodes.csv", 1807, 1005},  {"cache-attacks/first.csv", 7200, 12},
      {"spectre/processes.csv", 33, 3},     {"spectre/host.csv", 12, 5},
      {"power/device1-password.csv", 1, 1},
  };
  for (const auto& [file, runs, channels] : cases) {
    const Reading reading = read_recordings(shared_path("data") / file);
    EXPECT_EQ(reading.runs.size(), runs) << file;
    EXPECT_THAT(text_of(reading.skipped), ::testing::Not(HasSubstr("lines"))) << file;
    EXPECT_NE(reading.runs.back().tag("label"), "") << file;
    EXPECT_TRUE(channels == 0 || reading.runs[0].channels().size() == channels) << file;
  }
}

}  // namespace
}  // namespace telltale::testing
