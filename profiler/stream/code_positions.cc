#include "profiler/stream/code_positions.h"

#include <algorithm>

namespace tickvm {

CodePositions::CodePositions(const CodeInfo& code) : function_(code.function) {
  if (!code.positions) return;
  entries_ = code.positions->Decode();
  inlinings_ = code.positions->DecodeInlinings();
  for (size_t i = 0; i < inlinings_.size(); ++i) {
    if (static_cast<size_t>(inlinings_[i].parent) > i) inlinings_[i].parent = InliningId::kNone;
  }
}

const Inlining* CodePositions::Find(InliningId id) const {
  const auto number = static_cast<size_t>(id);
  return number == 0 || number > inlinings_.size() ? nullptr : &inlinings_[number - 1];
}

const FunctionInfo& CodePositions::FunctionOf(InliningId id) const {
  const Inlining* inlining = Find(id);
  return inlining ? *inlining->function : *function_;
}

absl::InlinedVector<SourcePosition, 4> CodePositions::At(Address offset) const {
  const auto after =
      std::partition_point(entries_.begin(), entries_.end(),
                           [&](const LineEntry& e) { return e.code_offset <= offset; });
  if (after == entries_.begin()) return {{function_.get(), function_->line, function_->column}};
  const LineEntry& entry = after[-1];
  absl::InlinedVector<SourcePosition, 4> frames = {{nullptr, entry.line, entry.column}};
  for (const Inlining* call = Find(entry.inlining); call; call = Find(call->parent)) {
    frames.back().function = call->function.get();
    frames.back().is_inlined_builtin = call->is_builtin;
    frames.push_back({nullptr, call->line, call->column});
  }
  frames.back().function = function_.get();
  std::reverse(frames.begin(), frames.end());
  return frames;
}

}  // namespace tickvm
