#include "vm/runtime/error_stack.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/str_cat.h>

#include <memory>
#include <string>
#include <string_view>

#include "vm/code/execution.h"
#include "vm/code/function_source.h"
#include "vm/objects/names.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

// A frame is its SharedFunction, then its source offset, complemented if called by `new`.
constexpr size_t kWordsPerRecordedFrame = 2;
constexpr std::string_view kAnonymousFrame = "<anonymous>";

bool OnlyForwardsCall(const JSFunction* function) {
  const InlineBuiltin builtin = function->info->inline_builtin;
  return builtin == InlineBuiltin::kFunctionCall || builtin == InlineBuiltin::kFunctionApply ||
         BoundTarget(function) != nullptr;
}

// "Array.map" for "Array.prototype.map".
void AppendFrameName(const SharedFunction& info, std::string& text) {
  constexpr std::string_view kPrototype = ".prototype";
  const std::string_view name = info.profile_name();
  const size_t at = info.IsNative() ? name.find(kPrototype) : std::string_view::npos;
  text += name.substr(0, at);
  if (at != std::string_view::npos) text += name.substr(at + kPrototype.size());
}

void AppendFramePlace(const SharedFunction& info, uint32_t offset, std::string& text) {
  const std::shared_ptr<const Script> script = info.IsNative() ? nullptr : info.source->script();
  text += script == nullptr || script->url().empty() ? kAnonymousFrame : script->url();
  if (script == nullptr) return;
  const SourceLocation location = script->Locate(offset);
  absl::StrAppend(&text, ":", location.line, ":", location.column);
}

void AppendStackLine(const SharedFunction& info, int32_t position, std::string& text) {
  const bool is_construct = position < 0;
  text += is_construct ? "\n    at new " : "\n    at ";
  const size_t name_start = text.size();
  AppendFrameName(info, text);
  if (is_construct && text.size() == name_start) text += kAnonymousFrame;
  const bool is_named = text.size() != name_start;
  if (is_named) text += " (";
  AppendFramePlace(info, is_construct ? ~position : position, text);
  if (is_named) text += ')';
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
  absl::InlinedVector<Value, 32> words;
  vm.execution().ForEachFrame([&](const FrameSummary& frame) {
    if (skipping) {
      skipping = Value(frame.function) != boundary;
      return true;
    }
    if (OnlyForwardsCall(frame.function)) return true;
    const auto offset = static_cast<int32_t>(frame.source_offset);
    words.push_back(frame.function->info.get());
    words.push_back(Value::Int32(frame.is_construct ? ~offset : offset));
    return --room >= 1;
  });
  return FixedArray::New(vm, {words.data(), words.size()});
}

Value FormatStack(Isolate& vm, JSObject* error, const FixedArray* frames) {
  if (frames == nullptr) return Value::Undefined();
  std::string lines;
  for (size_t i = 0; i < frames->length && lines.size() < String::kMaxLength / 2;
       i += kWordsPerRecordedFrame) {
    AppendStackLine(*frames->get(i).As<SharedFunction>(), frames->get(i + 1).AsInt32(), lines);
  }
  StringBuilder text;
  AppendStackHeader(vm, error, text);
  text.Append(String::FromUtf8(vm, lines));
  return text.overflowed() ? Value::Undefined() : String::New(vm, text.View());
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
