// The asmjit objects behind an Assembler. Only this folder's sources include it, so nothing else
// can emit an instruction of one CPU.
#pragma once

#include <asmjit/core.h>

#include <string>

#include "vm/assembler/assembler.h"

#if TICKVM_TARGET_ARM64
#include "vm/assembler/machine_arm64.h"
#else
#include "vm/assembler/machine_x64.h"
#endif

namespace tickvm::js {

struct Assembler::Output final : asmjit::ErrorHandler {
  void handleError(asmjit::Error, const char* message, asmjit::BaseEmitter*) override {
    if (error.empty()) error = message;
  }

  std::string error;
  asmjit::StringLogger logger;
  asmjit::CodeHolder holder;
  Machine machine;
};

}  // namespace tickvm::js
