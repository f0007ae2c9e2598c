// A VM's Tracing options, and the way out for what they ask to be printed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tickvm/tracing.h"
#include "vm/code/function.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

class TraceOutput : public Extension {
 public:
  explicit TraceOutput(Isolate&) {}

  bool WantsBytecodeOf(const SharedFunction& info) const { return Picks(options.bytecode, info); }
  bool WantsCodeOf(const SharedFunction& info) const { return Picks(options.machine_code, info); }
  void Print(std::string_view lines) const;

  Tracing options;

 private:
  static bool Picks(const std::optional<std::string>& name, const SharedFunction& info);
};

// Such as "area app.js:3:7", for a script function and an offset in its script.
std::string NameAndPlace(const SharedFunction& info, uint32_t source_offset);

}  // namespace tickvm::js
