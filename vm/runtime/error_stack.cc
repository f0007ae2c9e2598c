#include "vm/runtime/error_stack.h"

#include <absl/container/inlined_vector.h>

#include <string>

#include "vm/code/execution.h"
#include "vm/objects/names.h"
#include "vm/runtime/async.h"
#include "vm/runtime/call.h"
#include "vm/runtime/coroutine_frame.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/stack_frame.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

// A stack that is read while Error.prepareStackTrace runs gets the usual text.
struct StackHookState : Extension {
  explicit StackHookState(Isolate&) {}
  bool is_running = false;
};

bool OnlyForwardsCall(const JSFunction* function) {
  const InlineBuiltin builtin = function->info->inline_builtin;
  return builtin == InlineBuiltin::kFunctionCall || builtin == InlineBuiltin::kFunctionApply ||
         BoundTarget(function) != nullptr;
}

// Error.prototype.toString, as far as it can go without running a getter or a conversion.
void AppendStackHeader(Isolate& vm, JSObject* error, StringBuilder& text) {
  String* name = PeekProperty(vm, error, Name<"name">(vm)).TryAs<String>();
  if (name == nullptr) name = Atom<"Error">(vm);
  text.Append(name);
  String* const message = PeekProperty(vm, error, Name<"message">(vm)).TryAs<String>();
  if (message == nullptr || message->length == 0) return;
  if (name->length != 0) text.Append(": ");
  text.Append(message);
}

}  // namespace

JSError* JSError::New(Isolate& vm, JSObject* prototype) {
  constexpr uint32_t kInlineSlots = 3;
  Shape* const shape =
      Shape::Initial(vm, kType, sizeof(JSError), prototype, kInlineSlots)
          ->WithVirtualProperty(Name<"stack">(vm), kMethodAttributes, VirtualProperty::kErrorStack);
  return static_cast<JSError*>(JSObject::New(vm, shape));
}

FixedArray* CaptureStack(Isolate& vm, Value boundary) {
  const Value limit =
      PeekProperty(vm, *vm.intrinsic(Intrinsic::kErrorConstructor), Name<"stackTraceLimit">(vm));
  if (!limit.IsNumber()) return nullptr;
  double room = limit.AsNumber();
  if (!(room >= 1)) return vm.empty_fixed_array;

  bool skipping = boundary.Is<JSFunction>();
  absl::InlinedVector<Value, 10 * StackFrame::kWords> words;
  const auto record = [&](const StackFrame& frame) {
    for (const Value word : frame.Words()) words.push_back(word);
    return --room >= 1;
  };
  vm.execution().ForEachFrame([&](const FrameSummary& frame) {
    if (skipping) {
      skipping = Value(frame.function) != boundary;
      return true;
    }
    if (OnlyForwardsCall(frame.function)) return true;
    return record({frame.function, frame.receiver.IsHole() ? Value::Undefined() : frame.receiver,
                   frame.source_offset,
                   frame.is_construct ? StackFrame::Kind::kConstruct : StackFrame::Kind::kCall});
  });
  if (room >= 1 && !skipping) {
    ForEachAwaitingCaller(vm, [&](CoroutineFrame& frame) {
      return record(
          {frame.function(), Value::Undefined(), frame.resume_point(), StackFrame::Kind::kAwait});
    });
  }
  return FixedArray::New(vm, {words.data(), words.size()});
}

Value FormatStack(Isolate& vm, JSObject* error, const FixedArray* frames) {
  if (frames == nullptr) return Value::Undefined();
  std::string lines;
  for (size_t i = 0; i < StackFrame::CountIn(frames) && lines.size() < String::kMaxLength / 2;
       ++i) {
    lines += "\n    at ";
    StackFrame::At(frames, i).AppendText(lines);
  }
  StringBuilder text;
  AppendStackHeader(vm, error, text);
  text.Append(String::FromUtf8(vm, lines));
  return text.overflowed() ? Value::Undefined() : String::New(vm, text.View());
}

Result<Value> PrepareStack(Isolate& vm, Handle<JSObject> error, Handle<FixedArray> frames) {
  const Handle<JSObject> constructor = vm.intrinsic(Intrinsic::kErrorConstructor);
  bool& is_running = vm.extension<StackHookState>().is_running;
  if (*frames == nullptr || is_running) return FormatStack(vm, *error, *frames);
  const Root hook(vm, TRY(Get(vm, constructor, Name<"prepareStackTrace">(vm))));
  if (!IsCallable(*hook)) return FormatStack(vm, *error, *frames);
  is_running = true;
  const Result<Value> stack = Call(vm, hook, *constructor, {*error, NewCallSites(vm, *frames)});
  is_running = false;
  return stack;
}

Result<Value> PreparedErrorStack(Isolate& vm, Handle<JSError> error) {
  if (!error->stack->IsHole()) return *error->stack;
  const Value stack = TRY(PrepareStack(vm, error, Root(vm, *error->frames)));
  SetErrorStack(*error, stack);
  return stack;
}

Value ErrorStack(Isolate& vm, JSObject* object) {
  auto* const error = static_cast<JSError*>(object);
  if (error->stack->IsHole()) SetErrorStack(error, FormatStack(vm, error, error->frames));
  return error->stack;
}

void SetErrorStack(JSObject* object, Value stack) {
  auto* const error = static_cast<JSError*>(object);
  error->stack = stack;
  error->frames = nullptr;
}

}  // namespace tickvm::js
