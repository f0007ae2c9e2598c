// Registers, constants and runtime calls: what every other part of the compiler emits with.
#include <algorithm>

#include "vm/compiler/function_compiler.h"
#include "vm/runtime/language.h"

namespace tickvm::js {

Label FunctionCompiler::Here() {
  const Label label = NewLabel();
  Bind(label);
  return label;
}

Register FunctionCompiler::NewTemporary() {
  register_count_ = std::max(register_count_, next_register_ + 1);
  return static_cast<Register>(next_register_++);
}

void FunctionCompiler::Move(Register to, Register from) {
  if (to != from) Emit(kMove, to, from);
}

void FunctionCompiler::Load(Register to, Value constant) {
  if (constant.IsInt32()) return Emit(kLoadInt, to, constant.AsInt32());
  if (constant.IsCell() || constant.IsNumber()) return Emit(kLoadConstant, to, constant);
  Emit(kLoadSpecial, to, static_cast<Special>(constant.bits()));
}

Register FunctionCompiler::Constant(Value constant) {
  const Register reg = NewTemporary();
  Load(reg, constant);
  return reg;
}

void FunctionCompiler::GetNamed(Register to, Register object, PropertyKey key) {
  Emit(kGetNamed, to, object, CachedAccess{key, AccessMode::kLoad});
}

void FunctionCompiler::CallRuntime(Register to, NativeFunction function,
                                   std::initializer_list<Input> inputs, const Registers& more) {
  const Temporaries temporaries(*this);
  Registers arguments;
  for (const Input& input : inputs) {
    const auto* const reg = std::get_if<Register>(&input);
    arguments.push_back(reg != nullptr ? *reg : Constant(std::get<Value>(input)));
  }
  arguments.insert(arguments.end(), more.begin(), more.end());
  Emit(kCallRuntime, to, function, List(arguments));
}

void FunctionCompiler::CallRuntime(NativeFunction function, std::initializer_list<Input> inputs) {
  const Temporaries temporaries(*this);
  CallRuntime(NewTemporary(), function, inputs);
}

void FunctionCompiler::EmitThrow(ErrorType type, std::string_view message) {
  const Temporaries temporaries(*this);
  const Register error = Constant(String::FromUtf8(vm_, message));
  CallRuntime(error, runtime::CreateError, {Value::Int32(static_cast<int32_t>(type)), error});
  Emit(kThrow, error);
}

void FunctionCompiler::BeginHandler(Label start, Label end, Register exception) {
  const Label handler = NewLabel();
  builder_.AddHandler(start, end, handler);
  Bind(handler);
  Emit(kCatch, exception);
}

}  // namespace tickvm::js
