#include "code/code_map.h"

#include <elf.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "base/random.h"
#include "mixes.h"
#include "support/files.h"

namespace telltale {
namespace {

using testing::channels_set;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr pid_t kGone = 1 << 30;  ///< Above any real process id.
constexpr uint64_t kBase = 0x5500'0000'0000;
constexpr uint64_t kLength = 16 << 20;

std::string output_of(const std::string& command) {
  FILE* pipe = ::popen(command.c_str(), "r");
  std::string text;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) text += static_cast<char>(letter);
  EXPECT_EQ(::pclose(pipe), 0) << command;
  return text;
}

std::string program(std::string_view build) {
  return fmt::format("{}/loops-{}", PROGRAMS_DIR, build);
}

std::string content_of(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

/// An instruction, according to objdump.
struct Listed {
  uint64_t address;
  uint64_t mapped_at;  ///< With the whole file at `kBase`.
  std::string text;
};

std::vector<Listed> listing(const std::string& path, std::string_view function) {
  std::istringstream lines(output_of(
      fmt::format("objdump -F --no-show-raw-insn --disassemble={} '{}'", function, path)));
  std::vector<Listed> instructions;
  uint64_t shift = 0;
  for (std::string line; std::getline(lines, line);) {
    const uint64_t address = std::strtoull(line.c_str(), nullptr, 16);
    if (line.ends_with("):")) {
      shift = kBase + std::stoull(line.substr(line.rfind(' ')), nullptr, 16) - address;
    } else if (line.find(":\t") != std::string::npos) {
      instructions.push_back({address, address + shift, line});
    }
  }
  return instructions;
}

Listed flush_in(const std::string& path, std::string_view function) {
  for (const Listed& instruction : listing(path, function)) {
    if (instruction.text.find("\tclflush") != std::string::npos ||
        instruction.text.find("civac") != std::string::npos) {
      return instruction;
    }
  }
  throw std::runtime_error("objdump shows no flush");
}

CodeMap map_of(const std::string& path, uint64_t inode = 0) {
  CodeMap map;
  map.map(kGone, kBase, kLength, 0, path, inode);
  return map;
}

class Build : public ::testing::TestWithParam<std::string> {
 protected:
  std::shared_ptr<const CodeSite> site_at_flush_in(std::string_view function) {
    return map_of(path_).site_at(kGone, flush_in(path_, function).mapped_at);
  }

  /// The most that any instruction of a function has of each channel.
  Mix peak_of(std::string_view function) {
    Mix peak{};
    for (const Listed& instruction : listing(path_, function)) {
      const Mix mix = map_of(path_).site_at(kGone, instruction.mapped_at)->mix;
      std::ranges::transform(peak, mix, peak.begin(), std::ranges::max);
    }
    return peak;
  }

  const std::string path_ = program(GetParam());
};
INSTANTIATE_TEST_SUITE_P(Code, Build, ::testing::Values("O0", "O2", "O0-static", "O3-static"));

TEST_P(Build, AHelperSeesTheLoopThatCallsIt) {
  const auto site = site_at_flush_in("flush_helper");
  EXPECT_THAT(channels_set(site->mix, "code.reach."),
              ElementsAre("flush", "timer", "flush_and_timer", "timed_load", "cache_probe"));
  EXPECT_EQ(site->function_start, listing(path_, "flush_helper").front().address);
}

TEST_P(Build, ATimerOutsideTheLoopIsOutOfReach) {
  const auto site = site_at_flush_in("persist_and_report");
  EXPECT_THAT(channels_set(site->mix, "code.reach."), ElementsAre("flush"));
  EXPECT_EQ(site->offset, flush_in(path_, "persist_and_report").address);
  EXPECT_GT(site->loop_start, site->function_start);
  EXPECT_LT(site->loop_end, listing(path_, "persist_and_report").back().address);
  EXPECT_EQ(locate(*site).symbol, "persist_and_report");
}

TEST_P(Build, LoadPatternsSurviveOptimisation) {
  EXPECT_THAT(channels_set(peak_of("chase"), "code.loads."), ElementsAre("pointer_chase"));
  EXPECT_THAT(channels_set(peak_of("stride"), "code.loads."), ElementsAre("large_stride"));
}

TEST(CodeMap, KnowsTheClockInAStaticProgram) {
  const std::string path = program("O3-static");
  const auto site = map_of(path).site_at(kGone, flush_in(path, "flush_by_clock").mapped_at);
  EXPECT_THAT(channels_set(site->mix, "code.reach."),
              ElementsAre("flush", "clock_call", "flush_and_timer", "timed_flush", "cache_probe"));
}

TEST(Locate, GivesTheLineThatInlinedAHelper) {
  const std::string path = program("O2");
  const Listed flush = flush_in(path, "persist_and_report");
  const auto site = map_of(path).site_at(kGone, flush.mapped_at);
  const SourcePlace place = locate(*site);
  EXPECT_EQ(place.symbol_offset, flush.address - site->function_start);
  const std::string outermost =
      output_of(fmt::format("addr2line -i -e '{}' {:x} | tail -n 1", path, flush.address));
  EXPECT_THAT(outermost, ::testing::StartsWith(fmt::format("{}:{}", place.file, place.line)));
  EXPECT_THAT(output_of(fmt::format("sed -n {}p '{}'", place.line, place.file)),
              HasSubstr("The flush of persist_and_report"));
}

TEST(Locate, OutlivesTheProcessAndTheFile) {
  const testing::Scratch scratch;
  const std::string path = scratch.write("copy", content_of(program("O2")));
  CodeMap map = map_of(path);
  const auto site = map.site_at(kGone, flush_in(path, "flush_helper").mapped_at);
  map.exit(kGone);
  std::filesystem::remove(path);
  EXPECT_EQ(locate(*site).symbol, "flush_helper");
}

TEST(CodeMap, FollowsForkExecAndReplacedMappings) {
  const uint64_t address = flush_in(program("O2"), "flush_helper").mapped_at;
  CodeMap map = map_of(program("O2"));
  const auto site = map.site_at(kGone, address);
  map.fork(kGone + 1, kGone);
  map.map(kGone, address, 1, 0, "//anon", 0);
  EXPECT_EQ(map.site_at(kGone, address)->module, "[generated]");
  EXPECT_EQ(map.site_at(kGone, address + 1)->offset, site->offset + 1);
  EXPECT_EQ(map.site_at(kGone + 1, address)->id, site->id);
  map.exec(kGone + 1);
  EXPECT_EQ(map.site_at(kGone + 1, address)->module, "[unknown]");
}

TEST(CodeMap, StudiesAHotLoopAmongManyColdAddresses) {
  const std::string path = program("O0-static");
  CodeMap map = map_of(path);
  for (uint64_t offset = 0x8000; offset < 0x40000; offset += 64) map.site_at(kGone, kBase + offset);
  const uint64_t hot = listing(path, "load_helper").back().mapped_at;
  map.site_at(kGone, hot);
  EXPECT_THAT(channels_set(map.site_at(kGone, hot)->mix, "code.reach."), Contains("timed_load"));
}

TEST(CodeMap, IsBlindToFifosDevicesAndReplacedFiles) {
  const testing::Scratch scratch;
  ASSERT_EQ(::mkfifo(scratch.path("fifo").c_str(), 0600), 0);
  const uint64_t address = flush_in(program("O2"), "flush_helper").mapped_at;
  for (const auto& site : {map_of(scratch.path("fifo")).site_at(kGone, address),
                           map_of("/dev/zero").site_at(kGone, address),
                           map_of(program("O2"), /*inode=*/1).site_at(kGone, address),
                           CodeMap().site_at(kGone, UINT64_MAX)}) {
    EXPECT_FALSE(site->decoded);
    EXPECT_EQ(site->mix, Mix{});
    EXPECT_EQ(locate(*site).symbol, "");
  }
}

TEST(CodeMap, SurvivesDamagedFiles) {
  const testing::Scratch scratch;
  const std::string whole = content_of(program("O2"));
  const uint64_t address = flush_in(program("O2"), "persist_and_report").mapped_at;
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    std::string damaged = whole;
    for (int hit = 0; hit < round; ++hit) {
      damaged[random.below(whole.size())] = static_cast<char>(random.bits());
    }
    const std::string path = scratch.write(std::to_string(round), damaged);
    CodeMap map = map_of(path);
    locate(*map.site_at(kGone, address));
    std::filesystem::resize_file(path, random.below(whole.size()));
    locate(*map.site_at(kGone, address + 1));
  }
}

TEST(CodeMap, DoesNotReadOnPastTheEndOfItsDebugStrings) {
  const testing::Scratch scratch;
  const std::string path = scratch.write("copy", content_of(program("O2")));
  const std::string section = " .debug_line_str=" + scratch.path("strings") + ' ' + path;
  const std::string damage = "objcopy --dump-section" + section + " && printf x >>" +
                             scratch.path("strings") + " && objcopy --update-section" + section;
  ASSERT_EQ(std::system(damage.c_str()), 0);
  const SourcePlace place =
      locate(*map_of(path).site_at(kGone, flush_in(path, "flush_helper").mapped_at));
  EXPECT_EQ(place.symbol, "flush_helper");
  EXPECT_EQ(place.line, 0);
}

TEST(CodeMap, TellsTheVdsoFromTheProgramsOwnTimer) {
  const uint64_t vdso = ::getauxval(AT_SYSINFO_EHDR);
  if (vdso == 0) GTEST_SKIP() << "no vdso";
  CodeMap map;
  map.map(kGone, kBase, 8192, 0, "[vdso]", 0);
  int decoded = 0;
  for (uint64_t offset = 0; offset < 8192; ++offset) {
    const auto site = map.site_at(kGone, kBase + offset);
    if (!site->decoded) continue;
    ++decoded;
    ASSERT_EQ(site->mix[mix_channel("code.at.vdso")], 1);
    ASSERT_EQ(site->mix[mix_channel("code.at.timer")], 0);
    ASSERT_THAT(channels_set(site->mix, "code.reach."), IsEmpty());
  }
  EXPECT_GT(decoded, 0);
}

TEST(CodeMap, NoticesRewrittenCode) {
#ifdef __x86_64__
  const std::string_view timer_loop = "\x0f\x31\x90\x90\xeb\xfa";
  const std::string_view flush_loop = "\x0f\xae\x3f\x90\xeb\xfa";
#else
  const std::string_view timer_loop = "\x41\xe0\x3b\xd5\xff\xff\xff\x17";
  const std::string_view flush_loop = "\x21\x7e\x0b\xd5\xff\xff\xff\x17";
#endif
  alignas(4) std::array<char, 256> memory{};
  const auto start = reinterpret_cast<uint64_t>(memory.data());
  CodeMap map;
  map.map(::getpid(), start, memory.size(), 0, "//anon", 0);
  std::ranges::copy(timer_loop, memory.begin());
  const auto first = map.site_at(::getpid(), start);
  EXPECT_THAT(channels_set(first->mix, "code.reach."), ElementsAre("timer"));
  EXPECT_EQ(map.site_at(::getpid(), start)->id, first->id);
  std::ranges::copy(flush_loop, memory.begin());
  const auto second = map.site_at(::getpid(), start);
  EXPECT_THAT(channels_set(second->mix, "code.reach."), ElementsAre("flush"));
  EXPECT_NE(second->id, first->id);
}

}  // namespace
}  // namespace telltale
