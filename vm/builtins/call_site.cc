// CallSite: one frame of a stack, as Error.prepareStackTrace is given it. The methods are V8's.
#include <memory>
#include <string>

#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/code/function_source.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/stack_frame.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

struct JSCallSite : ObjectOfType<CellType::kCallSite> {
  Field<FixedArray> frames;
  uint64_t index;
};

template <Value (*read)(Isolate&, const StackFrame&)>
Result<Value> CallSiteMethod(Isolate& vm, Arguments args) {
  const JSCallSite* const site = *TRY(ReceiverAs<JSCallSite>(vm, args));
  return read(vm, StackFrame::At(site->frames, site->index));
}

bool HasNoReceiver(Isolate& vm, const StackFrame& frame) {
  return frame.receiver.IsNullish() || frame.receiver == Value(*vm.global());
}

Value NameOrNull(Value name) {
  return name.IsString() && name.As<String>()->length != 0 ? name : Value::Null();
}

// Strict code shows no one its receiver or itself.
Value SiteThis(Isolate& vm, const StackFrame& frame) {
  if (frame.function->info->strict) return Value::Undefined();
  return frame.receiver.IsNullish() ? *vm.global() : frame.receiver;
}

Value SiteFunction(Isolate&, const StackFrame& frame) {
  return frame.function->info->strict ? Value::Undefined() : frame.function;
}

Value SiteFunctionName(Isolate& vm, const StackFrame& frame) {
  const Value own = NameOrNull(PeekProperty(vm, frame.function, Name<"name">(vm)));
  if (!own.IsNull()) return own;
  return NameOrNull(String::FromUtf8(vm, frame.function->info->profile_name()));
}

JSObject* MethodReceiver(Isolate& vm, const StackFrame& frame) {
  if (HasNoReceiver(vm, frame) || frame.kind == StackFrame::Kind::kConstruct) return nullptr;
  return frame.receiver.IsObject() ? frame.receiver.As<JSObject>()
                                   : WrapPrimitive(vm, frame.receiver);
}

Value SiteTypeName(Isolate& vm, const StackFrame& frame) {
  JSObject* const receiver = MethodReceiver(vm, frame);
  if (receiver == nullptr) return Value::Null();
  const Value constructor =
      IsConstructor(receiver) ? receiver : PeekProperty(vm, receiver, Name<"constructor">(vm));
  const Value name = constructor.IsObject()
                         ? NameOrNull(PeekProperty(vm, constructor.AsCell(), Name<"name">(vm)))
                         : Value::Null();
  return name.IsNull() ? Atom<"Object">(vm) : name;
}

// The name under which the receiver has the function.
Value SiteMethodName(Isolate& vm, const StackFrame& frame) {
  for (JSObject* holder = MethodReceiver(vm, frame); holder != nullptr;
       holder = holder->prototype()) {
    for (const auto& [key, info] : holder->shape()->properties()) {
      if (!key.IsAtom() || (info.attributes & kVirtual) != 0) continue;
      const Value value = holder->SlotAt(info.slot);
      const auto* const pair = value.TryAs<AccessorPair>();
      const Value function = frame.function;
      if (pair != nullptr ? *pair->getter == function || *pair->setter == function
                          : value == function) {
        return key.word();
      }
    }
  }
  return Value::Null();
}

Value SiteFileName(Isolate& vm, const StackFrame& frame) {
  const std::shared_ptr<const Script> script = frame.script();
  if (script == nullptr) return Value::Null();
  return script->url().empty() ? Value::Undefined() : String::FromUtf8(vm, script->url());
}

template <int SourceLocation::*part>
Value SiteLocation(Isolate&, const StackFrame& frame) {
  const std::shared_ptr<const Script> script = frame.script();
  return script ? Value::Int32(script->Locate(frame.SourceOffset()).*part) : Value::Null();
}

template <int SourceLocation::*part>
Value SiteEnclosingLocation(Isolate&, const StackFrame& frame) {
  const std::shared_ptr<const Script> script = frame.script();
  if (script == nullptr) return Value::Null();
  return Value::Int32(script->Locate(frame.function->info->source->range().start).*part);
}

Value SitePosition(Isolate&, const StackFrame& frame) {
  return Value::Integer(frame.SourceOffset());
}

Value SiteIsToplevel(Isolate& vm, const StackFrame& frame) {
  return Value::Boolean(frame.kind != StackFrame::Kind::kConstruct && HasNoReceiver(vm, frame));
}

// Code that `eval` or `Function` compiled is the code that has no file.
Value SiteIsEval(Isolate& vm, const StackFrame& frame) {
  return Value::Boolean(SiteFileName(vm, frame).IsUndefined());
}

Value SiteEvalOrigin(Isolate& vm, const StackFrame& frame) {
  return SiteIsEval(vm, frame).IsTrue() ? Atom<"eval at <anonymous>">(vm) : Value::Undefined();
}

template <StackFrame::Kind kind>
Value SiteIsOfKind(Isolate&, const StackFrame& frame) {
  return Value::Boolean(frame.kind == kind);
}

template <Special answer>
Value SiteAlways(Isolate&, const StackFrame&) {
  return Value(answer);
}

Value SiteText(Isolate& vm, const StackFrame& frame) {
  std::string text;
  frame.AppendText(text);
  return String::FromUtf8(vm, text);
}

Result<Value> CallSiteConstructor(Isolate& vm, Arguments) {
  return ThrowTypeError(vm, "Unsupported");
}

JSObject* NewCallSitePrototype(Isolate& vm) {
  Installer site(vm, JSObject::NewPlain(vm), "CallSite.prototype");
  site.Property("constructor",
                NewUnlinkedConstructor(vm, "CallSite", 0, CallSiteConstructor, site.target()));
  site.Method("getColumnNumber", 0, CallSiteMethod<SiteLocation<&SourceLocation::column>>);
  site.Method("getEnclosingColumnNumber", 0,
              CallSiteMethod<SiteEnclosingLocation<&SourceLocation::column>>);
  site.Method("getEnclosingLineNumber", 0,
              CallSiteMethod<SiteEnclosingLocation<&SourceLocation::line>>);
  site.Method("getEvalOrigin", 0, CallSiteMethod<SiteEvalOrigin>);
  site.Method("getFileName", 0, CallSiteMethod<SiteFileName>);
  site.Method("getFunction", 0, CallSiteMethod<SiteFunction>);
  site.Method("getFunctionName", 0, CallSiteMethod<SiteFunctionName>);
  site.Method("getLineNumber", 0, CallSiteMethod<SiteLocation<&SourceLocation::line>>);
  site.Method("getMethodName", 0, CallSiteMethod<SiteMethodName>);
  site.Method("getPosition", 0, CallSiteMethod<SitePosition>);
  site.Method("getScriptNameOrSourceURL", 0, CallSiteMethod<SiteFileName>);
  site.Method("getThis", 0, CallSiteMethod<SiteThis>);
  site.Method("getTypeName", 0, CallSiteMethod<SiteTypeName>);
  site.Method("isAsync", 0, CallSiteMethod<SiteIsOfKind<StackFrame::Kind::kAwait>>);
  site.Method("isConstructor", 0, CallSiteMethod<SiteIsOfKind<StackFrame::Kind::kConstruct>>);
  site.Method("isEval", 0, CallSiteMethod<SiteIsEval>);
  site.Method("isToplevel", 0, CallSiteMethod<SiteIsToplevel>);
  site.Method("toString", 0, CallSiteMethod<SiteText>);
  // A stack passes through Promise.all with no frame for it. V8 calls no frame native, not even
  // a built-in's.
  site.Method("getPromiseIndex", 0, CallSiteMethod<SiteAlways<Special::kNull>>);
  site.Method("isPromiseAll", 0, CallSiteMethod<SiteAlways<Special::kFalse>>);
  site.Method("isNative", 0, CallSiteMethod<SiteAlways<Special::kFalse>>);
  return site.target();
}

}  // namespace

Value NewCallSites(Isolate& vm, FixedArray* frames) {
  JSArray* const sites = JSArray::New(vm);
  for (size_t i = 0; i < StackFrame::CountIn(frames); ++i) {
    auto* const site = NewObject<JSCallSite>(vm, *MadeOnce<NewCallSitePrototype>(vm));
    site->frames = frames;
    site->index = i;
    sites->Append(site);
  }
  return sites;
}

}  // namespace tickvm::js
