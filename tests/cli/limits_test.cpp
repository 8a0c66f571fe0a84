#include <fmt/core.h>

#include "cli/shell.h"

namespace telltale::testing {
namespace {

using ::testing::HasSubstr;

/// Small files that stand for vast ones. Under a cap on memory and CPU time, a slow or greedy
/// reader gives no message, or "out of memory".
class Limits : public Shell {
 protected:
  void expect_refusal(const std::string& arguments, const std::string& cause) {
#ifdef __SANITIZE_ADDRESS__
    const std::string caps;  // The sanitizer reserves terabytes of addresses.
#else
    const std::string caps = "ulimit -v 1000000; ulimit -t 10; ";
#endif
    const Outcome outcome = sh(caps + "telltale " + arguments);
    EXPECT_EQ(outcome.code, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << arguments;
  }

  void expect_file_refused(const std::string& content, const std::string& cause,
                           const std::string& name = "f") {
    scratch.write(name, content);
    expect_refusal("inspect " + name, cause);
  }

  static std::string times(size_t count, const std::string& part) {
    std::string text;
    while (count-- > 0) text += part;
    return text;
  }

  /// A model file round this CBOR. gzip's trailer has the same checksum.
  void write_model(const std::string& body) {
    scratch.write("body", body);
    sh("{ echo telltale-model 2 $(gzip -1 <body | tail -c 8 | od -An -N4 -tx4); cat body; } >m");
  }

  const std::string stored = "'" + source_path("tests/data").string() + "'/";
};

TEST_F(Limits, BombsAreRefusedEarly) {
  // Members may be joined, so these unpack to 4 GB.
  for (const std::string pack : {"gzip", "zstd"}) {
    sh(fmt::format("echo time,cycles | {0} >f; yes 1,1 | head -c 4000000 | {0} >part", pack));
    scratch.write("f", read("f") + times(1000, read("part")));
    expect_refusal("inspect f", "times its size");
  }
  sh("echo '{}' >a.sigmf-meta; truncate -s 1T a.sigmf-data; tar -Scf a.sigmf a.sigmf-*");
  expect_refusal("inspect a.sigmf", "times its size");
}

TEST_F(Limits, CallChainsMayPackFarBetterThanAnythingElse) {
  const std::string chain = times(400, "\t401000 " + std::string(100, 'f') + " (/bin/a)\n");
  std::string text;
  for (int i = 0; i < 1000; ++i) text += fmt::format("a 1 1.{:06}: 1 cycles:\n{}\n", i, chain);
  scratch.write("f", text);
  EXPECT_EQ(
      sh("zstd <f | telltale inspect --json -").json()["runs"][0]["channels"]["cycles"]["total"],
      1000);
}

TEST_F(Limits, DeepNestingIsRefused) {
  const std::string deep = std::string(500'000, '[') + std::string(500'000, ']');
  expect_file_refused("{\"global\":" + deep + "}", "nested too deeply", "a.sigmf-meta");
  expect_file_refused("[" + times(2'000'000, "[],") + "0]", "lists and objects", "a.sigmf-meta");
  sh("head -1 " + stored + "format-1.tt >f");
  expect_file_refused(read("f") + R"(["trouble",0,"",0,"","",)" + deep + "]\n",
                      "f:2: it is nested");
  scratch.write("g", "[{\"a\":" + deep + ",\"b\":1,\"c\":2}]");
  expect_refusal("inspect --graph g " + stored + "format-3-monitor.model", "nested too deeply");

  write_model(std::string(1'000'000, '\x81'));
  expect_refusal("inspect m", "nested too deeply");
  for (const char piece : {'\x5f', '\x7f'}) {
    write_model(std::string(1'000'000, piece));
    expect_refusal("inspect m", "in pieces");
  }
}

TEST_F(Limits, DeclaredSizesAreNotBelieved) {
  for (const char* head : {"\x9b", "\x5b", "\x7b", "\xbb"}) {  // A list, bytes, text and a map.
    write_model(head + std::string("\0\0\1\0\0\0\0\0", 8));
    expect_refusal("inspect m", "unexpected end");
  }
  expect_file_refused("$var wire 4000000000 ! a $end $enddefinitions $end\n#0\n", "no signals");
  expect_file_refused("cycle,pc[4000000000:0]\n0,0x1\n", "wider than 65536 bits");
  expect_file_refused(R"({"global":{"core:datatype":"cf32","core:num_channels":1e15}})",
                      "between 1 and 65536", "a.sigmf-meta");
  sh("head -1 " + stored + "format-1.tt >f");
  expect_file_refused(read("f") + R"(["process",0,1e30,"a","",""])" + "\n", "out of range");
  expect_file_refused(R"({"telltale-recording":1,"sample_hz":1,"sees_kernel":true,"events":[],)"
                      R"("sample_events":[],"code_channels":[)" +
                          times(4000, R"("",)") + "\"\"]}\n",
                      "256 code channels");
}

TEST_F(Limits, AGraphsWrongValueIsNamed) {
  scratch.write("g", R"([{"program":"savat","patience_s":"0,5"}])");
  expect_refusal("inspect --graph g " + stored + "format-3-monitor.model",
                 "'patience_s' has the wrong type");
}

TEST_F(Limits, OneStrayTimeDoesNotFillTheMemory) {
  sh("telltale train " + stored + "simulated.csv --kind oner --window 2 -o m");
  scratch.write("f", "a 1 1.0: 1 instructions:\na 1 4000000.0: 1 cache-misses:\n");
  expect_refusal("scan -m m f", "more than the limit");
}

TEST_F(Limits, EndlessInputIsRefused) {
  sh("mkfifo pipe");
  const auto from = [](const std::string& source) {
    return " - <pipe & " + source + " >pipe; wait $!";
  };
  expect_refusal("inspect" + from("tr '\\0' 1 </dev/zero"), "longer than 4 MiB");
  expect_refusal("inspect" + from("(printf 'time,cycles\\n1,2\\n\"'; yes)"), "never closed");
  expect_refusal("inspect --sample-rate 1k /dev/zero", "longer than 4 MiB");
  expect_refusal("inspect /dev/zero", "binary");
  expect_refusal("scan -m /dev/zero " + stored + "simulated.csv", "not a Telltale model");
}

TEST_F(Limits, ManifestsAndFoldersCannotLoop) {
  expect_file_refused("path,label\nf,benign\n", "cannot be part of another manifest");
  expect_file_refused("path,label\n.,benign\n", "Is a directory");
  sh("mkdir d; ln -s . d/again");
  expect_refusal("inspect d", "holds no LABEL/PROGRAM/FILE");
}

}  // namespace
}  // namespace telltale::testing
