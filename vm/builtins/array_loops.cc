#include "vm/builtins/array_loops.h"

#include <array>

#include "vm/builtins/array_like.h"
#include "vm/caches/property_caches.h"
#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/compiler/bytecode_builder.h"
#include "vm/objects/names.h"

namespace tickvm::js {
namespace {

Result<Value> NewArrayOfSpecies(Isolate& vm, Arguments args) {
  const auto length = static_cast<uint64_t>(args[1]->AsNumber());
  return TRY(ArraySpeciesCreate(vm, args[0].Cast<JSObject>(), length));
}

class ArrayLoopWriter {
 public:
  explicit ArrayLoopWriter(SharedFunction& builtin)
      : builtin_(builtin), vm_(builtin.isolate()), method_(builtin.inline_builtin) {}

  Result<void> Write() {
    const Label turn = code_.NewLabel(), done = code_.NewLabel();
    Begin();
    code_.Emit(kJumpIfNotLess, {kAt, kLength, done});
    code_.Bind(turn);
    code_.Emit(kLoopHeader);
    CallOnElement();
    UseAnswer();
    code_.Bind(next_);
    code_.Emit(kIncrement, {kAt, kAt});
    code_.Emit(kJumpIfLess, {kAt, kLength, turn});
    code_.Bind(done);
    End();
    TRY(code_.Finish(&builtin_, kParameterCount, kRegisterCount));
    vm_.caches().Update(builtin_.bytecode->caches.front(), JSArray::New(vm_));
    return {};
  }

 private:
  using enum InlineBuiltin;
  using enum Opcode;

  // The second parameter is the callback's receiver, or for `reduce` the total.
  static constexpr Register kCallback{0}, kSecond{1}, kArray{2}, kLength{3}, kAt{4}, kElement{5},
      kAnswer{6}, kMade{7}, kKeptCount{8};
  static constexpr uint32_t kParameterCount = 2, kRegisterCount = 9;

  template <size_t size>
  static std::span<const Register> List(const std::array<Register, size>& registers) {
    return registers;
  }

  void Begin() {
    code_.Emit(kLoadThis, {kArray});
    code_.Emit(kGetNamed, {kLength, kArray, CachedAccess{Name<"length">(vm_), AccessMode::kLoad}});
    code_.Emit(kLoadInt, {kAt, 0});
    if (method_ == kArrayFilter) code_.Emit(kLoadInt, {kKeptCount, 0});
    if (method_ != kArrayMap && method_ != kArrayFilter) return;
    const std::array arguments{kArray, method_ == kArrayMap ? kLength : kKeptCount};
    code_.EmitAsIfRun(kFastCase, kCallRuntime, {kMade, NewArrayOfSpecies, List(arguments)});
  }

  void CallOnElement() {
    if (method_ == kArrayFind || method_ == kArrayFindIndex) {
      code_.Emit(kGetKeyed, {kElement, kArray, kAt});
    } else {
      code_.Emit(kGetIfPresent, {kElement, kArray, kAt});
      code_.Emit(kJumpIfSpecial, {kElement, Special::kHole, next_});
    }
    const std::array arguments{kSecond, kElement, kAt, kArray};
    if (method_ == kArrayReduce) {
      code_.EmitAsIfRun(kFastCase, kCallPlain, {kSecond, kCallback, List(arguments)});
    } else {
      code_.EmitAsIfRun(kFastCase, kCall,
                        {kAnswer, kCallback, kSecond, List(arguments).subspan(1)});
    }
  }

  void UseAnswer() {
    if (method_ == kArrayForEach || method_ == kArrayReduce) return;
    if (method_ == kArrayMap) return Define(kAt, kAnswer);
    code_.Emit(method_ == kArrayEvery ? kJumpIfTrue : kJumpIfFalse, {kAnswer, next_});
    if (method_ == kArrayFilter) {
      Define(kKeptCount, kElement);
      code_.Emit(kIncrement, {kKeptCount, kKeptCount});
    } else if (method_ == kArrayFind || method_ == kArrayFindIndex) {
      code_.Emit(kReturn, {method_ == kArrayFind ? kElement : kAt});
    } else {
      Return(method_ == kArraySome ? Special::kTrue : Special::kFalse);
    }
  }

  void End() {
    if (method_ == kArrayMap || method_ == kArrayFilter) return code_.Emit(kReturn, {kMade});
    if (method_ == kArrayReduce) return code_.Emit(kReturn, {kSecond});
    if (method_ == kArrayEvery) return Return(Special::kTrue);
    if (method_ == kArraySome) return Return(Special::kFalse);
    if (method_ != kArrayFindIndex) return Return(Special::kUndefined);
    code_.Emit(kLoadInt, {kAnswer, -1});
    code_.Emit(kReturn, {kAnswer});
  }

  void Define(Register index, Register value) {
    code_.EmitAsIfRun(kHoleCase, kSetKeyed, {kMade, index, value, AccessMode::kDefine});
  }
  void Return(Special value) {
    code_.Emit(kLoadSpecial, {kAnswer, value});
    code_.Emit(kReturn, {kAnswer});
  }

  SharedFunction& builtin_;
  Isolate& vm_;
  const InlineBuiltin method_;
  BytecodeBuilder code_{vm_};
  const Label next_ = code_.NewLabel();
};

}  // namespace

bool TryGiveBytecode(SharedFunction& builtin) {
  constexpr size_t kAmpleBytes = 1024;
  if (builtin.bytecode) return true;
  return builtin.isolate().execution().code().bytecode().HasRoomFor(kAmpleBytes) &&
         ArrayLoopWriter(builtin).Write().ok();
}

}  // namespace tickvm::js
