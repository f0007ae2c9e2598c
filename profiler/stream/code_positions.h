// Says which source positions an offset in a piece of code stands for: one, or with inlining
// several. This is the only place that follows inlinings, whoever compiled the code.
//
// If `outer` calls `middle` on line 10, `middle` calls `leaf` on line 7, and both are inlined:
//
//   inlining 1: middle, called on line 10, parent none
//   inlining 2: leaf,   called on line 7,  parent 1
//   entry:      offset 40, line 4, inlining 2
//
// then offset 40 stands for the frames outer:10, middle:7 and leaf:4.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "tickvm/profiler_types.h"

namespace tickvm {

struct SourcePosition {
  const FunctionInfo* function;
  int line;
  int column;
  bool is_inlined_builtin = false;
};

class CodePositions {
 public:
  // Decodes the code's table. A parent that does not come before its child counts as none.
  explicit CodePositions(const CodeInfo& code);

  std::span<const LineEntry> entries() const { return entries_; }
  std::span<const Inlining> inlinings() const { return inlinings_; }

  // The code's own function, if it has no such inlining.
  const FunctionInfo& FunctionOf(InliningId id) const;

  // Outermost first. Before the first entry, that is where the code's function starts.
  absl::InlinedVector<SourcePosition, 4> At(Address offset) const;

 private:
  const Inlining* Find(InliningId id) const;

  std::shared_ptr<const FunctionInfo> function_;
  std::vector<LineEntry> entries_;
  std::vector<Inlining> inlinings_;
};

}  // namespace tickvm
