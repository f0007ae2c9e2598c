// Makes one stack of a tick's C++ frames and the frames that an interpreter reported for it.
//
// The two meet at the native functions that scripts call, which are in both. From the root:
//
//   C++       main  lua_pcallk*  luaV_execute  sort  auxsort  lua_callk*  luaV_execute
//   reported        chunk  rank                sort                       compare
//   woven     main  chunk  rank          sort  sort  auxsort              compare
//
// A star marks an entry point. It and what follows are the interpreter's own, and are left out. A
// native function whose C++ frame has gone, by a tail call or a yield, keeps its reported frame.

#pragma once

#include <span>
#include <vector>

#include "profiler/events/event_queue.h"
#include "profiler/recorder/code_index.h"
#include "profiler/unwind/sample_decoder.h"

namespace tickvm {

class StackWeaver {
 public:
  StackWeaver(CodeIndex& index, std::span<const Address> entry_points)
      : index_(index), entry_points_(entry_points) {}

  // True also if the walk ended too early to tell.
  bool IsInInterpreter(const DecodedSample& sample) const;

  // `reported` has its innermost frame first.
  void Weave(std::span<const ReportedFrame> reported, DecodedSample& sample) const;

 private:
  // Zero if no symbol covers `pc`.
  Address FunctionAround(Address pc) const;
  bool IsEntryPoint(Address function) const;

  CodeIndex& index_;
  std::span<const Address> entry_points_;
};

}  // namespace tickvm
