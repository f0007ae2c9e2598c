// The program that the build runs to generate the interpreter, the stubs and the subroutines.
//
//   tickvm_generate OUTPUT.cc

#include <cstdio>
#include <fstream>
#include <vector>

#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/static_code_source.h"
#include "vm/interpreter/stub_emitter.h"
#include "vm/interpreter/subroutines.h"

namespace tickvm::js {
namespace {

void EmitStaticCode(StaticCodeBuilder& code) {
  std::vector<Opcode> with_subroutines;
  EmitInterpreterEntries(code);
  for (size_t i = 0; i < kOpcodes.size(); ++i) {
    const auto opcode = static_cast<Opcode>(i);
    if (EmitHandler(code, opcode)) with_subroutines.push_back(opcode);
  }
  code.EndInterpreter();
  EmitStubs(code);
  for (const Opcode opcode : with_subroutines) EmitSubroutine(code, opcode);
}

}  // namespace
}  // namespace tickvm::js

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: tickvm_generate OUTPUT.cc\n", stderr);
    return 2;
  }
  tickvm::js::StaticCodeBuilder code;
  tickvm::js::EmitStaticCode(code);
  std::ofstream out(argv[1]);
  tickvm::js::WriteStaticCodeSource(code, out);
  if (out.flush()) return 0;
  std::perror(argv[1]);
  return 1;
}
