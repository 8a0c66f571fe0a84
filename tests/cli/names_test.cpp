#include <fmt/core.h>

#include "base/random.h"
#include "cli/shell.h"

namespace telltale::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// A formula, markup, an escape sequence, a direction override, the end of a comment, a macro, and
/// the placeholders of printf, fmt and the exports' templates. Every output keeps the letters "zq".
std::string odd_name(const std::string& what) {
  return "=zq" + what +
         "*/<zq>'&\x1b[2J\u202e`d;%n{}@{name}\\";  // NOLINT(misc-misleading-bidirectional)
}

/// Users' names go through every command, and come out as text.
class Names : public Shell {
 protected:
  static auto steers_nothing() {
    return AllOf(Not(HasSubstr("\x1b")),
                 Not(HasSubstr("\xe2\x80\xae")));  // NOLINT(misc-misleading-bidirectional)
  }

  /// For people, and as JSON.
  void expect_safe_text(const std::string& command) {
    for (const char* flag : {" --json", ""}) {
      const Outcome outcome = sh("telltale " + command + flag);
      ASSERT_NE(outcome.code, 2) << command << outcome.err;
      EXPECT_THAT(outcome.out + outcome.err, steers_nothing()) << command << flag;
      if (*flag != '\0') {
        EXPECT_FALSE(outcome.lines().empty()) << command;
      }
      shown += outcome.out + outcome.err;
    }
  }

  void expect_safe_page(const std::string& command) {
    expect_safe_text(command + " --report r.html");
    EXPECT_THAT(read("r.html"), AllOf(HasSubstr("&#60;zq&#62;"), Not(HasSubstr("<zq")))) << command;
    EXPECT_THAT(read("r.html"), AllOf(Not(HasSubstr("'&\x1b")), steers_nothing())) << command;
  }

  /// So that no check passes for want of a name.
  void expect_shown(std::initializer_list<const char*> kinds) const {
    for (const std::string kind : kinds)
      EXPECT_NE(shown.find("=zq" + kind), std::string::npos) << kind;
  }

  void write_counts() {
    Random random(1);
    std::string text =
        fmt::format("run,program,label,time,cycles,{},{}\n", odd_name("group"), odd_name("event"));
    for (int run = 0; run < 16; ++run) {
      for (int row = 1; row <= 12; ++row) {
        text +=
            fmt::format("{}{},{}{},{},{},500,{}{},{}\n", odd_name("run"), run, odd_name("program"),
                        run, run % 2 == 0 ? "benign" : odd_name("label"), row, odd_name("batch"),
                        run / 4, 100 + run % 2 * 900 + random.below(50));
      }
    }
    scratch.write("=zqfile<zq>\x1b[2J", text);
    scratch.write("t.csv", text);
  }

  std::string shown;
};

TEST_F(Names, OfRunsLabelsAndColumnsStayText) {
  write_counts();
  for (const char* command :
       {"inspect =*", "train t.csv -o m --kind jrip --for export", "inspect m", "scan -m m t.csv",
        "scan -m m t.csv --windows", "export -m m --to onnx -o onnx"}) {
    expect_safe_text(command);
  }
  for (const char* command :
       {"eval =* --kind oner --split \"$(head -1 t.csv | cut -d, -f5)\"", "explain -m m t.csv",
        "compare =* --kind oner --counters 1", "robustness -m m =*"}) {
    expect_safe_page(command);
  }
  expect_shown({"file", "run", "program", "label", "group", "event"});

  const std::string csv = sh("telltale compare t.csv --kind oner --counters 1 --csv").out;
  EXPECT_THAT(csv, AllOf(HasSubstr("\"'=zqevent"), Not(HasSubstr("\"=")), steers_nothing()));
  const Outcome refusal = sh("telltale inspect =* --label none");
  EXPECT_THAT(refusal.err, AllOf(HasSubstr("zqevent"), steers_nothing()));

  for (const std::string target : {"c", "verilog", "bpf"}) {
    ASSERT_EQ(sh(fmt::format("telltale export -m m --to {0} -o {0}", target)).code, 0) << target;
    const std::string code = sh("grep -rhI zq " + target).out;
    EXPECT_THAT(code, AllOf(HasSubstr("zqevent"), Not(HasSubstr("<zq")), Not(HasSubstr("`d")),
                            Not(HasSubstr("%n")), Not(HasSubstr("\\\n")), steers_nothing()));
  }
}

TEST_F(Names, OfSignalsSymbolsAndSourceFilesStayText) {
  Random random(1);
  std::string text =
      fmt::format("run,label,cycle,pc,{},function,module,file,line\n", odd_name("signal"));
  for (int run = 0; run < 12; ++run) {
    for (int cycle = 0; cycle < 64; ++cycle) {
      const bool strides = run % 2 == 1 && cycle / 16 == 2;
      text += fmt::format("r{},{},{},{:#x},{:#x},{},{},{},7\n", run, run % 2, cycle,
                          0x400000 + 4 * (cycle % 4),
                          0x700000 + (strides ? 4096 * cycle : random.below(8)), odd_name("symbol"),
                          odd_name("module"), odd_name("source"));
    }
  }
  scratch.write("t.csv", text);
  for (const char* command :
       {"inspect t.csv", "train t.csv -o m --kind tree --window 8", "scan -m m t.csv"})
    expect_safe_text(command);
  expect_safe_page("explain -m m t.csv --folded f --perfetto p");
  expect_shown({"signal", "symbol", "source"});
  EXPECT_THAT(read("f"), AllOf(HasSubstr("zqsymbol"), Not(HasSubstr(";%n")), steers_nothing()));
  EXPECT_EQ(nlohmann::json::parse(read("p"))["traceEvents"][2]["name"], odd_name("symbol"));
}

TEST_F(Names, OfProcessesStayText) {
  if (sh("telltale record -o trial -- true").code != 0) GTEST_SKIP() << "no perf events here";
  // The kernel keeps 15 bytes, and a file's name cannot hold a slash.
  scratch.write("name", "=zqp<zq>\x1b[2J\n;");
  const Outcome outcome = sh(R"sh(cp "$(which flush-reload-asm-O2)" "$(cat name)"
                                telltale record -o "r$(cat name).tt" -- ./=zq* 0.5)sh");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  for (const char* command : {"inspect r*.tt", "scan r*.tt"}) expect_safe_text(command);
  expect_safe_page("explain r*.tt --folded f --perfetto p");
  expect_shown({"p<zq>"});
  EXPECT_EQ(sh("telltale scan --json r*.tt").json()["where"][0]["program"], read("name"));
  EXPECT_THAT(read("f"), AllOf(Not(HasSubstr("\n;")), steers_nothing()));
}

TEST_F(Names, OfStatesAndCapturesStayText) {
  const std::string monitor = "'" + source_path("tests/data/format-3-monitor.model").string() + "'";
  sh("telltale simulate -o s --programs savat --runs 1 --tests 1 --sample-rate 150k\n"
     "telltale inspect --save-graph g " +
     monitor);
  auto graph = nlohmann::json::parse(read("g"));
  for (auto& state : graph[0]["states"]) {
    state["name"] = odd_name("state") + state["name"].get<std::string>();
    for (auto& next : state["next"]) next = odd_name("state") + next.get<std::string>();
  }
  scratch.write("g", graph.dump());
  auto meta = nlohmann::json::parse(read("s/test/0002.sigmf-meta"));
  meta["annotations"][0]["core:label"] = odd_name("annotation");
  scratch.write("s/test/0002.sigmf-meta", meta.dump());
  scratch.write("c.csv", fmt::format("path,run,label,program\ns/test/0002.sigmf-meta,{},{},{}\n",
                                     odd_name("run"), odd_name("label"), odd_name("program")));
  expect_safe_text("inspect --graph g " + monitor);
  expect_safe_page("inspect c.csv");
  expect_safe_page("explain c.csv --graph g -m " + monitor);
  expect_safe_text("scan c.csv --windows --graph g -m " + monitor);
  expect_shown({"state", "annotation", "run"});
}

}  // namespace
}  // namespace telltale::testing
