// Reads unwind rules from a binary's .eh_frame, one address at a time. The file is mapped, and
// nothing is built in advance.

#pragma once

#include <memory>

#include "profiler/unwind/loaded_libraries.h"
#include "profiler/unwind/unwind_rule.h"

struct Elf;
struct Dwarf_CFI_s;

namespace tickvm {

class CallFrameInfo {
 public:
  // A file that is missing, or is no longer the one that was loaded, has no rules.
  explicit CallFrameInfo(const LoadedLibrary& library);
  CallFrameInfo(const CallFrameInfo&) = delete;
  CallFrameInfo& operator=(const CallFrameInfo&) = delete;
  ~CallFrameInfo();

  UnwindRule RuleAt(Address pc) const;

  // For a function with a frame pointer: the bytes that its prologue reserves, or else zero.
  size_t LocalsSize(Address pc) const;

 private:
  Address bias_;
  Address file_start_;
  Elf* elf_ = nullptr;
  Dwarf_CFI_s* cfi_ = nullptr;
};

}  // namespace tickvm
