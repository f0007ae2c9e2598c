// Function objects, and what the closures of one function share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/objects/object.h"
#include "vm/objects/string.h"

namespace tickvm::js {

class Bytecode;
class FunctionSource;
struct JitCode;
struct JSFunction;
struct ProfiledFunction;

// What C++ gets from generated code: the arguments, rooted, in the caller's frame.
class Arguments : public HandleSpan {
 public:
  using HandleSpan::HandleSpan;

  // These three exist for a built-in only.
  Handle<Value> receiver() const { return Handle<Value>(values().data() + kReceiverIndex); }
  Handle<JSFunction> callee() const { return Handle<JSFunction>(values().data() + kCalleeIndex); }
  // Undefined unless called by `new`.
  Handle<Value> new_target() const { return Handle<Value>(values().data() + kNewTargetIndex); }

  // In words from the first argument; see vm/code/frames.h.
  static constexpr ptrdiff_t kReceiverIndex = -1;
  static constexpr ptrdiff_t kCalleeIndex = -4;
  static constexpr ptrdiff_t kNewTargetIndex = -6;
};

// A built-in, or a runtime function that bytecode calls. A built-in constructor makes and
// returns its own object.
using NativeFunction = Result<Value> (*)(Isolate& vm, Arguments args);

// Does the work of a built-in `next` without the result object; gives the hole when done.
using IteratorStepFunction = Result<Value> (*)(Isolate& vm, Handle<Value> iterator);

// How a function's closures are called and constructed, and which properties they begin with.
enum class ClosureKind : uint8_t {
  kNormal,  // Declarations and expressions: callable, constructible, with a `prototype`.
  kArrow,
  kMethod,  // Accessors, field initializers, scripts and eval code too.
  kBaseConstructor,
  kDerivedConstructor,
  kGenerator,
  kAsync,
  kAsyncGenerator,
  kBuiltin,
  kHost,  // An embedder's function, which may block and whose C++ frames show in profiles.
};

// Built-ins whose common cases generated code does itself.
enum class InlineBuiltin : uint8_t {
  kNone,
  kMathAbs,
  kMathCeil,
  kMathClz32,
  kMathFloor,
  kMathFround,
  kMathImul,
  kMathMax,
  kMathMin,
  kMathPow,
  kMathRound,
  kMathSign,
  kMathSqrt,
  kMathTrunc,
  kNumberIsFinite,
  kNumberIsInteger,
  kNumberIsNan,
  kStringCharAt,
  kStringCharCodeAt,
  kStringFromCharCode,
  kArrayAt,
  kArrayIsArray,
  kArrayPop,
  kArrayPush,
  // These are loops, which are inlined from a bytecode of their own.
  kArrayEvery,
  kArrayFilter,
  kArrayFind,
  kArrayFindIndex,
  kArrayForEach,
  kArrayMap,
  kArrayReduce,
  kArraySome,
  // Each begins a run with one member for each CellType from kInt8Array to kFloat64Array.
  kDataViewGet,
  kDataViewSet = kDataViewGet + 9,
  kFunctionApply = kDataViewSet + 9,
  kFunctionCall,
  // A script function that is bound to a receiver and to no arguments.
  kBoundMethod,
  kCount
};

constexpr bool IsArrayLoop(InlineBuiltin builtin) {
  return builtin >= InlineBuiltin::kArrayEvery && builtin <= InlineBuiltin::kArraySome;
}

// A bound function's context is a FixedArray of these two, then the bound arguments.
enum BoundEntry : size_t { kBoundTarget, kBoundReceiver, kFirstBoundArgument };

// What all the closures of one function share: above all, its code.
struct SharedFunction : Native<SharedFunction> {
  // A function that will be compiled from `source` when first called.
  static SharedFunction* New(Isolate& vm, ClosureKind kind, bool strict, String* name,
                             uint32_t length, std::unique_ptr<FunctionSource> source);
  // `profile_name` is such as "Array.prototype.sort".
  static SharedFunction* NewNative(Isolate& vm, ClosureKind kind, NativeFunction native,
                                   String* name, uint32_t length, std::string_view profile_name);
  SharedFunction();
  ~SharedFunction();
  void Trace(Tracer& tracer);

  bool IsNative() const { return native != nullptr; }
  // What stack traces and profiles call it.
  std::string_view profile_name() const;
  // For a name known only at run time, such as a computed key.
  void SetProfileName(std::string_view name);
  void SetInlineBuiltin(InlineBuiltin which);
  // Its frames run on, and new calls are interpreted.
  void DropJitCode();

  // Where a call goes: the lazy compiler, the interpreter, JIT code or a native stub.
  const std::byte* entry = nullptr;
  // The shape of new closures, and their header.
  Shape* closure_shape = nullptr;
  Cell closure_header{};
  // Mirrors of `bytecode`, for the entry trampoline.
  const std::byte* bytecode_start = nullptr;
  uint32_t parameter_count = 0;
  uint32_t register_count = 0;
  // Calls and loop turns use it up; at zero the function is hot.
  int32_t budget = 0;
  // How often its JIT code has been dropped for losing bets.
  uint16_t drop_count = 0;
  InlineBuiltin inline_builtin = InlineBuiltin::kNone;
  ClosureKind kind = ClosureKind::kNormal;
  bool strict = true;
  // How many of the drops were for a cache entry that had gone out of date.
  uint8_t outdated_count = 0;
  // What stands for a native function's frames in a sample.
  Address identity = 0;
  // The values of the `length` and `name` properties.
  uint32_t length = 0;
  Field<String> name;

  NativeFunction native = nullptr;
  IteratorStepFunction iterator_step = nullptr;
  std::unique_ptr<FunctionSource> source;
  // An array loop gets one when it is first inlined, though calls still go to `native`.
  std::unique_ptr<Bytecode> bytecode;
  JitCode* jit_code = nullptr;
  std::unique_ptr<ProfiledFunction> profiled;
};

// Its `length`, `name` and (where its kind has one, class constructors and built-ins aside)
// `prototype` begin as virtual properties.
struct JSFunction : ObjectOfType<CellType::kFunction> {
  static JSFunction* New(Isolate& vm, SharedFunction* info, Value context);

  Field<SharedFunction> info;
  // A closure's context. A native function may keep any value here.
  Field<Value> context;
  // The virtual `prototype` property: the hole until it is first read.
  Field<Value> prototype_property;
  // The shape of the objects that `new` makes; null until then, and after `prototype` is assigned.
  Field<Shape> instance_shape;
};

// The `prototype` property, made now if need be. The function has it as a virtual property.
Value VirtualPrototypeOf(JSFunction* function);

// An anonymous built-in that carries `data` as its context, such as a promise's resolve function.
// All that share `native` share one SharedFunction.
JSFunction* NewNativeClosure(Isolate& vm, NativeFunction native, uint32_t length, Value data,
                             std::string_view profile_name);

}  // namespace tickvm::js
