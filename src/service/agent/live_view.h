#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "service/outputs/outlet.h"
#include "watch/standing.h"

namespace telltale {

/// The live table of processes and scores, in the last lines of a terminal. Those are kept out of
/// its scrolling, so findings and a command's own output go on above them as they would without.
class LiveView {
 public:
  struct Scene {
    std::string run;
    std::string model;
    int64_t time_ns = 0;
    bool sees = true;
    std::vector<Standing> standings;
  };

  /// Whether standard output is a terminal that can show it.
  static bool is_possible();
  /// Whether the terminal was resized, or the process suspended, since the last `show`.
  static bool is_displaced();

  /// There can be one at a time.
  LiveView();
  /// Gives the lines back.
  ~LiveView();

  void show(Scene scene);

 private:
  std::vector<std::string> lines_of(Scene scene, size_t count);

  Outlet terminal_;
  std::map<int32_t, int64_t> busy_ns_;
  int64_t time_ns_ = 0;
};

}  // namespace telltale
