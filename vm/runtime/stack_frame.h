// One frame of the stack that an error has recorded, and its line in the error's `stack`.
// Nothing here collects.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include "vm/code/function.h"
#include "vm/code/script.h"

namespace tickvm::js {

struct StackFrame {
  enum class Kind : uint8_t { kCall, kConstruct, kAwait };
  static constexpr size_t kWords = 4;

  // `frames` is what CaptureStack() gave.
  static size_t CountIn(const FixedArray* frames) { return frames->length / kWords; }
  static StackFrame At(const FixedArray* frames, size_t index);
  std::array<Value, kWords> Words() const;

  // Null for a built-in or a host's function.
  std::shared_ptr<const Script> script() const;
  uint32_t SourceOffset() const;
  // Such as "Parser.parse (a.js:3:7)".
  void AppendText(std::string& text) const;

  JSFunction* function;
  Value receiver;
  // A source offset; or for kAwait the resume point, whose offset takes a search to find.
  uint32_t position;
  Kind kind;
};

}  // namespace tickvm::js
