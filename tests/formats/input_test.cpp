#include <fcntl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <zlib.h>
#include <zstd.h>

#include <fstream>
#include <iterator>

#include "base/descriptor.h"
#include "formats/reading.h"
#include "recording/event_names.h"

namespace telltale::testing {
namespace {

std::string gzipped(std::string_view text) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("z").c_str(), "wb1");
  gzwrite(file, text.data(), text.size());
  gzclose(file);
  std::ifstream stream(scratch.path("z"), std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::string zstd_packed(std::string_view text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

std::string utf16(std::string_view ascii) {
  std::string wide = "\xff\xfe";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

/// Several buffers long, so that lines and encodings straddle their ends.
struct LongTable {
  std::string text = "time,cycles\n";
  std::vector<double> cycles;

  LongTable() {
    for (uint64_t row = 1; row <= 40000; ++row) {
      text += fmt::format("{},{}\n", row, cycles.emplace_back(row * 2654435761 % 1000003));
    }
  }
};

TEST(Input, UndoesCompressionAndEncoding) {
  const LongTable table;
  const std::string_view text = table.text;
  for (const std::string& bytes :
       {gzipped(text), zstd_packed(text), utf16(text), gzipped(utf16(text)),
        gzipped(text.substr(0, 1001)) + gzipped(text.substr(1001)),
        zstd_packed(text.substr(0, 1001)) + zstd_packed(text.substr(1001))}) {
    const Recording run = run_of(bytes);
    EXPECT_EQ(values(run, "cycles"), table.cycles);
    EXPECT_EQ(run.columns().cut_short, "");
  }
}

TEST(Input, ACutStreamIsReadUpToTheCutAndSaysSo) {
  LongTable table;
  for (const std::string& bytes : {gzipped(table.text), zstd_packed(table.text)}) {
    for (const size_t size : {bytes.size() / 2, bytes.size() - 1}) {
      const Recording run = run_of(bytes.substr(0, size));
      EXPECT_THAT(run.columns().cut_short, HasSubstr("cut short"));
      EXPECT_EQ(values(run, "cycles"), copy_of(std::span(table.cycles).first(run.row_count())));
    }
    EXPECT_THAT(refusal_of(bytes.substr(0, 8)), HasSubstr("cut short"));
  }
  std::string damaged = gzipped(table.text);
  damaged[damaged.size() - 6] ^= 1;
  EXPECT_THAT(refusal_of(damaged), HasSubstr("gzip data is damaged"));
}

TEST(Input, ADashIsStandardInput) {
  const Scratch scratch;
  const Descriptor saved(dup(STDIN_FILENO));
  const Descriptor file(
      open(scratch.write("f", gzipped("5,,cycles,9,100.00,,\n")).c_str(), O_RDONLY));
  dup2(file.get(), STDIN_FILENO);
  EXPECT_THAT(run_names(read_recordings("-")), ElementsAre("-"));
  dup2(saved.get(), STDIN_FILENO);
}

TEST(Input, RefusesWhatIsNoRecording) {
  EXPECT_THAT(refusal_of(""), HasSubstr("f:1: the file is empty"));
  EXPECT_THAT(refusal_of(" \n\n"), HasSubstr("f:1: the file is empty"));
  EXPECT_THAT(refusal_of_path("/proc/self/exe"), HasSubstr("the file is a program"));
  EXPECT_THAT(refusal_of("\x89PNG\r\n"), HasSubstr("PNG"));
  EXPECT_THAT(refusal_of("PK\3\4time,cycles\n1,2\n"), HasSubstr("zip"));
  EXPECT_THAT(refusal_of("Dear reader, hello.\nWe rode 3 cycles, then 4.\nYours\n"),
              HasSubstr("f:1: not a recording"));
  EXPECT_THAT(refusal_of("{\n  \"a\": 1,\n  \"b\": 2\n}\n"), HasSubstr("not a recording"));
  EXPECT_THAT(refusal_of(std::string(5 << 20, 'x')), HasSubstr("longer than 4 MiB"));
  EXPECT_THAT(refusal_of("a,b\n1,2\n", {.format = "yaml"}), HasSubstr("unknown format"));
  EXPECT_THAT(refusal_of("a,b\n1,2\n", {.format = "perf-script"}), HasSubstr("no samples"));
}

RC_GTEST_PROP(Input, DamagedFilesGiveWellFormedRunsOrAnError, ()) {
  const std::string whole = *rc::gen::element<std::string>(
      "run,time,label,a\nr,1,x,\"1,5\"\nr,2,x,3\n",
      "@relation r\n@attribute a real\n@attribute b {x,'y'}\n@data\n1,x\n{1 'y'}\n",
      "1.000000000,CPU0,5,,cpu_core/cycles/,9,50.00,,\n2.000000000,CPU0,6,,cpu_atom/cycles/"
      ",9,50.00,,\n",
      " Performance counter stats for 'a':\n a-1   1,000      cycles  (5.00%)\n 1.0 seconds time "
      "elapsed\n",
      "{\"thread\" : \"a-1\", \"counter-value\" : \"5.0\", \"event\" : \"cs\"}\n",
      "a 1/1 [0] 1.000000: 5 cycles:\n\t 40 f+0x1 (/a)\n  a.c:1\n\n",
      "Performance counter statistics:\n 1 5(ms) task-clock # x\nTotal test time: 1 seconds.\n");
  for (size_t at = 0; at < whole.size(); at += 1 + *rc::gen::inRange(0, 20)) {
    std::string text = whole;
    text.replace(at, *rc::gen::inRange(0, 4),
                 *rc::gen::element<std::string>("", "\n", ",", "\"", " ", ":", "(", "-", "/", "9"));
    try {
      for (const Recording& run : read_text(text).runs) {
        RC_ASSERT(run.end_s().empty() || run.end_s().size() == run.row_count());
        for (const Channel& each : run.channels()) {
          RC_ASSERT(each.values.size() == run.channels()[0].values.size());
        }
      }
    } catch (const Error& error) {
      RC_ASSERT(std::string_view(error.what()).find("/f:") != std::string_view::npos);
    }
  }
}

TEST(EventNames, OneEventHasOneName) {
  const char* cases[][2] = {
      {"CPU_CYCLES", "cycles"},
      {"PAPI_TOT_INS", "instructions"},
      {"Branch Instructions", "branches"},
      {"cs", "context-switches"},
      {"idle-cycles-backend:k", "stalled-cycles-backend:k"},
      {"l1d-read-miss", "L1-dcache-load-misses"},
      {"llc_stores", "LLC-stores"},
      {"DTLB-load-access", "dTLB-loads"},
      {"branch-load-misses", "branch-load-misses"},
      {"cpu/cycles/u", "cycles:u"},
      {"cpu_atom/cpu-cycles:k/", "cycles:k"},
      {"cycles:ukhH", "cycles"},
      {"cycles:ppp:u", "cycles:u"},
      {"faults/period=2000,call-graph=no/uP", "page-faults:u"},
      {"armv8_pmuv3_0/br_mis_pred/", "branch-misses"},
      {"cpu_core/event=0x3c,period=9/k", "cpu/event=0x3c/k"},
      {"arm_dsu_0/cycles/", "arm_dsu_0/cycles/"},
      {"sched:sched_switch:u", "sched:sched_switch:u"},
      {"IDQ.MITE_UOPS:pp", "IDQ.MITE_UOPS"},
      {"L2-loads", "L2-loads"},
      {"MB/s", "MB/s"},
  };
  for (const auto& [spelling, name] : cases) {
    EXPECT_EQ(canonical_event(spelling), name);
    EXPECT_EQ(canonical_event(name), name);
  }
}

}  // namespace
}  // namespace telltale::testing
