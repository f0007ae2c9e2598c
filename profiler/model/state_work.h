// Which special function a VM state's samples are charged to.
#pragma once

#include <optional>

#include "tickvm/profile.h"

namespace tickvm {

// The leaf that stands for the work of a state, if that work has no frames of its own.
inline std::optional<FunctionKind> WorkOfState(VmState state) {
  switch (state) {
    case VmState::kGc:
      return FunctionKind::kGc;
    case VmState::kParser:
    case VmState::kBytecodeCompiler:
    case VmState::kCompiler:
      return FunctionKind::kCompiler;
    case VmState::kIdle:
    case VmState::kIdleExternal:
      return FunctionKind::kIdle;
    default:
      return std::nullopt;
  }
}

}  // namespace tickvm
