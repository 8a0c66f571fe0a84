#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "formats/capture/listing.h"
#include "support/files.h"

namespace telltale::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace std::string_literals;

template <typename Number>
std::string bytes_of(std::initializer_list<Number> numbers, bool big_endian = false) {
  std::string all;
  for (const Number number : numbers) {
    std::string bytes(reinterpret_cast<const char*>(&number), sizeof number);
    if (big_endian) std::ranges::reverse(bytes);
    all += bytes;
  }
  return all;
}

class Captures : public ::testing::Test {
 protected:
  std::vector<Iq> read(const std::string& path, const CaptureOptions& options = {}) {
    const auto capture = open_capture(path, options);
    std::vector<Iq> all;
    std::vector<Iq> block(1001);
    while (const size_t count = capture->read(block))
      all.insert(all.end(), block.begin(), block.begin() + count);
    info = capture->info();
    return all;
  }

  std::string refusal(const std::string& path, const CaptureOptions& options = {}) {
    try {
      read(path, options);
    } catch (const Error& error) {
      return error.what() + "\n"s + error.hint();
    }
    return "it was read";
  }

  std::string sigmf(const std::string& type, const std::string& data,
                    const std::string& global = "", const std::string& rest = "") {
    scratch.write("a.sigmf-data", data);
    return scratch.write(
        "a.sigmf-meta",
        fmt::format(R"({{"global": {{"core:datatype": "{}", "core:sample_rate": 100{}}}{}}})", type,
                    global, rest));
  }

  Scratch scratch;
  CaptureInfo info;
};

TEST_F(Captures, EveryTypeOfSigmfGivesTheSameValues) {
  for (const bool big : {false, true}) {
    const std::string order = big ? "_be" : "_le";
    const std::pair<std::string, std::string> types[] = {
        {"f32" + order, bytes_of<float>({0.5F, -0.25F}, big)},
        {"f64" + order, bytes_of<double>({0.5, -0.25}, big)},
        {"i32" + order, bytes_of<int32_t>({1 << 30, -(1 << 29)}, big)},
        {"i16" + order, bytes_of<int16_t>({16384, -8192}, big)},
        {"u32" + order, bytes_of<uint32_t>({3U << 30, 3U << 29}, big)},
        {"u16" + order, bytes_of<uint16_t>({49152, 24576}, big)},
        {"i8", bytes_of<int8_t>({64, -32})},
        {"u8", bytes_of<uint8_t>({192, 96})}};
    for (const auto& [type, data] : types) {
      SCOPED_TRACE(type);
      const std::vector<Iq> complex = read(sigmf("c" + type, data));
      const std::vector<Iq> real = read(sigmf("r" + type, data));
      ASSERT_EQ(complex.size(), 1);
      ASSERT_EQ(real.size(), 2);
      EXPECT_LT(std::abs(complex[0] - Iq(0.5F, -0.25F)), 0.006);
      EXPECT_LT(std::abs(real[1] - Iq(-0.25F, 0)), 0.006);
    }
  }
}

TEST_F(Captures, SigmfHeadersTrailersChannelsAndOffsets) {
  const std::string path = sigmf(
      "rf32_le",
      "HEAD" + bytes_of<float>({1, 10, 2, 20}) + "MID" + bytes_of<float>({3, 30}) + "TAIL!",
      R"(, "core:num_channels": 2, "core:trailing_bytes": 5, "core:offset": 50)",
      R"(, "captures": [{"core:sample_start": 50, "core:header_bytes": 4}, {"core:sample_start": 52, "core:header_bytes": 3}],
           "annotations": [{"core:sample_start": 51, "core:sample_count": 2, "core:label": "loop"}])");
  EXPECT_THAT(read(path, {.channel = 1}), ElementsAre(Iq(10), Iq(20), Iq(30)));
  EXPECT_EQ(info.cut_short, "");
  ASSERT_EQ(info.annotations.size(), 1);
  EXPECT_DOUBLE_EQ(info.annotations[0].begin_s, 0.01);
  EXPECT_DOUBLE_EQ(info.annotations[0].end_s, 0.03);
  EXPECT_THAT(refusal(path, {.channel = 2}), HasSubstr("no channel 3"));
}

TEST_F(Captures, SigmfArchive) {
  sigmf("rf32_le", bytes_of<float>({1, 2}));
  const std::string pack = fmt::format(
      "cd '{}' && tar cf a.sigmf a.sigmf-data a.sigmf-meta && rm a.sigmf-*", scratch.path(""));
  ASSERT_EQ(std::system(pack.c_str()), 0);
  EXPECT_THAT(read(scratch.path("a.sigmf")), ElementsAre(Iq(1), Iq(2)));
}

TEST_F(Captures, DamageIsNamed) {
  read(sigmf("cf32_le", bytes_of<float>({1, 2, 3})));
  EXPECT_THAT(info.cut_short, HasSubstr("cut short after 1 samples"));
  read(
      sigmf("rf32_le", bytes_of<float>({1}), "", R"(, "annotations": [{"core:sample_start": 9}])"));
  EXPECT_NE(info.cut_short, "");
  EXPECT_THAT(refusal(sigmf("cf32_le", "")), HasSubstr("no samples"));
  EXPECT_THAT(refusal(sigmf("cf16_le", "1234")), HasSubstr("core:datatype"));
  EXPECT_THAT(refusal(sigmf("ru8", "1", "", R"(, "annotations": [{"core:sample_start": -1}])")),
              HasSubstr("annotations[0]: core:sample_start is not a count"));
  EXPECT_THAT(refusal(scratch.write("b.sigmf-meta", "{\n\"global\": ")), HasSubstr("line 2"));
  EXPECT_THAT(refusal(scratch.write("a.cu8", "abcd")), HasSubstr("--sample-rate"));
  EXPECT_THAT(refusal(scratch.write("a.wav", "RIFF")), HasSubstr("not a WAV file"));
  EXPECT_THAT(refusal(scratch.write("a.txt", "1\n2\noops\n"), {.sample_rate_hz = 1}),
              HasSubstr("a.txt:3"));
}

TEST_F(Captures, WavInSeveralChunks) {
  const std::string head = "RIFF....WAVEfmt " + bytes_of<uint32_t>({16}) +
                           bytes_of<uint16_t>({1, 2}) + bytes_of<uint32_t>({8000, 32000}) +
                           bytes_of<uint16_t>({4, 16});
  const std::string data = "data" + bytes_of<uint32_t>({4}) + bytes_of<int16_t>({16384, -16384});
  const std::string odd = "note" + bytes_of<uint32_t>({1}) + "x.";
  EXPECT_THAT(read(scratch.write("a.wav", head + data + odd + data)),
              ElementsAre(Iq(0.5, -0.5), Iq(0.5, -0.5)));
  EXPECT_EQ(info.sample_rate_hz, 8000);
  EXPECT_EQ(info.cut_short, "");
  read(scratch.write("a.wav", head + data + data.substr(0, 8)));
  EXPECT_NE(info.cut_short, "");
}

TEST_F(Captures, TextWithATitleAndAnyDecimalMark) {
  EXPECT_THAT(read(scratch.write("a.txt", "Current, A\r\n0.5\r\n\r\n\"-1,25\"\r\n2e1"),
                   {.sample_rate_hz = 1}),
              ElementsAre(Iq(0.5), Iq(-1.25), Iq(20)));
}

TEST_F(Captures, AManifestDescribesItsCaptures) {
  scratch.write("a.bin", "abcd");
  const auto runs = list_captures(
      scratch.write("list.csv",
                    "path,label,program,format,sample_rate,cores\na.bin,benign,sort,cs8,2e6,2\n"),
      {}, {}, false);
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(runs[0].program, "sort");
  EXPECT_FALSE(runs[0].is_alone);
  EXPECT_EQ(runs[0].open()->info().sample_rate_hz, 2e6);
  EXPECT_TRUE(list_captures(scratch.write("table.csv", "a,b\n1,2\n"), {}, {}, true).empty());
}

TEST_F(Captures, RealFilesGiveTheirKnownValues) {
  SKIP_WITHOUT_SHARED();
  const std::tuple<const char*, size_t, double> described[] = {
      {"dmr_call_48k.sigmf-meta", 81600, 48000},
      {"dmr_call_48k.sigmf-data", 81600, 48000},
      {"sigmf_logo.sigmf-meta", 288000, 48000},
      {"sigmf_logo.sigmf-data", 288000, 48000}};
  for (const auto& [name, samples, rate_hz] : described) {
    EXPECT_EQ(read(shared_path("formats/iq") / name).size(), samples) << name;
    EXPECT_EQ(info.sample_rate_hz, rate_hz);
  }
  const std::pair<const char*, size_t> bare[] = {{"modes1.cu8", 356868},
                                                 {"esaver.complex16s", 299046},
                                                 {"homematic.complex32s", 117396},
                                                 {"processor-em-3des.cf32", 491465}};
  for (const auto& [name, samples] : bare)
    EXPECT_EQ(read(shared_path("formats/iq") / name, {.sample_rate_hz = 1e6}).size(), samples)
        << name;
  EXPECT_GT(read(shared_path("formats/iq/kiwisdr.wav")).size(), 350000);
  EXPECT_EQ(info.sample_rate_hz, 12001);
}

}  // namespace
}  // namespace telltale::testing
