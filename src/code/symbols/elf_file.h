#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "recording/samples.h"

namespace telltale {

/// The symbols and lines of a program that the user names, for any processor.
class ElfFile {
 public:
  /// `load_address` is what the loader added to the file's addresses. Throws unless it is ELF.
  ElfFile(const std::string& path, uint64_t load_address);
  ~ElfFile();

  /// Names the site, if it has no symbol and its address lies in one of the file's functions.
  void name(Site& site) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace telltale
