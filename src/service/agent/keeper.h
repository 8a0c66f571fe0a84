#pragma once

#include <list>
#include <memory>
#include <string>

#include "formats/live/writer.h"
#include "service/agent/history.h"
#include "service/service.h"

namespace telltale {

/// Keeps the recording round each finding, in a folder whose size is bounded.
class Keeper {
 public:
  /// The header must outlive it.
  Keeper(Service& service, const live::Header& header, std::string run)
      : service_(service), header_(header), run_(std::move(run)) {}

  /// Writes what led up to the finding, of one process or with -1 of all, and goes on for a while.
  /// Returns the file, or nothing if none is wanted or it could not be written.
  std::string keep(const std::string& id, int32_t pid, const History& history, int64_t now_ns);
  void add(const live::Event& event);
  /// Ends the recordings whose time is up.
  void tend(int64_t now_ns);

 private:
  struct Clip {
    std::unique_ptr<LiveWriter> writer;
    int32_t pid;
    int64_t end_ns;

    void add(const live::Event& event) const;
  };

  void end(const Clip& clip, int64_t now_ns);
  void fail(const Error& error);

  Service& service_;
  const live::Header& header_;
  std::string run_;
  std::list<Clip> clips_;
};

}  // namespace telltale
