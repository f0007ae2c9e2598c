// The RegExp constructor, literals, and the methods and getters of RegExp.prototype.

#include <array>
#include <string>
#include <utility>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/builtins/regexp_exec.h"
#include "vm/builtins/regexp_protocol.h"
#include "vm/compiler/upcalls.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// In the order of regexp::Flag.
constexpr std::array<const char*, regexp::Flags::kLetters.size()> kFlagPropertyNames = {
    "hasIndices", "global",  "ignoreCase",  "multiline",
    "dotAll",     "unicode", "unicodeSets", "sticky"};

Result<Value> RegExpConstructor(Isolate& vm, Arguments args) {
  const bool is_regexp = TRY(IsRegExp(vm, args[0]));
  const bool is_call = args.new_target()->IsUndefined();
  const bool keeps_flags = args[1]->IsUndefined();
  if (is_call && is_regexp && keeps_flags) {
    const Value constructor = TRY(Get(vm, args[0], Name<"constructor">(vm)));
    if (constructor == *args.callee()) return *args[0];
  }
  Root source(vm, *args[0]);
  Root flags(vm, *args[1]);
  if (const auto* const original = args[0]->TryAs<JSRegExp>()) {
    source = original->compiled->source();
    if (keeps_flags) flags = original->compiled->FlagsText();
  } else if (is_regexp) {
    source = TRY(Get(vm, args[0], Name<"source">(vm)));
    if (keeps_flags) flags = TRY(Get(vm, args[0], Name<"flags">(vm)));
  }
  const Root prototype(
      vm, TRY(GetPrototypeFromConstructor(vm, is_call ? args.callee() : args.new_target(),
                                          Intrinsic::kRegExpPrototype)));
  CompiledRegExp* const compiled = TRY(CompileRegExp(vm, source, flags));
  return JSRegExp::NewWithPrototype(vm, compiled, *prototype);
}

Result<Value> RegExpPrototypeCompile(Isolate& vm, Arguments args) {
  const Handle<JSRegExp> regexp = TRY(ReceiverAs<JSRegExp>(vm, args));
  const auto* const original = args[0]->TryAs<JSRegExp>();
  if (original != nullptr && !args[1]->IsUndefined()) {
    return ThrowTypeError(vm, "Cannot supply flags when compiling one RegExp from another");
  }
  CompiledRegExp* const compiled =
      original != nullptr ? *original->compiled : TRY(CompileRegExp(vm, args[0], args[1]));
  regexp->compiled = compiled;
  TRY(SetLastIndex(vm, regexp, Value::Int32(0)));
  return *regexp;
}

Result<Value> RegExpPrototypeExec(Isolate& vm, Arguments args) {
  const Handle<JSRegExp> regexp = TRY(ReceiverAs<JSRegExp>(vm, args));
  const Root subject(vm, TRY(ToString(vm, args[0])));
  return RegExpBuiltinExec(vm, regexp, subject);
}

Result<Value> RegExpTest(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject, Handle<>) {
  if (IsUnmodifiedRegExp(vm, *regexp)) {
    return Value::Boolean(
        static_cast<bool>(TRY(MatchAtLastIndex(vm, regexp.Cast<JSRegExp>(), subject))));
  }
  return Value::Boolean(!TRY(RegExpExec(vm, regexp, subject)).IsNull());
}

template <RegExpProtocolMethod method>
Result<Value> RegExpMethodOnString(Isolate& vm, Arguments args) {
  const Handle<JSObject> regexp = TRY(ReceiverAs<JSObject>(vm, args));
  const Root subject(vm, TRY(ToString(vm, args[0])));
  return method(vm, regexp, subject, args[1]);
}

// Null for RegExp.prototype, on which the getters work although it is no RegExp.
Result<CompiledRegExp*> CompiledOfReceiver(Isolate& vm, Arguments args) {
  if (*args.receiver() == *vm.intrinsic(Intrinsic::kRegExpPrototype)) return {nullptr};
  return *TRY(ReceiverAs<JSRegExp>(vm, args))->compiled;
}

template <size_t flag>
Result<Value> GetRegExpFlag(Isolate& vm, Arguments args) {
  const CompiledRegExp* const compiled = TRY(CompiledOfReceiver(vm, args));
  if (compiled == nullptr) return Value::Undefined();
  return Value::Boolean(compiled->Has(static_cast<regexp::Flag>(flag)));
}

Result<Value> GetRegExpFlagsText(Isolate& vm, Arguments args) {
  const Handle<JSObject> regexp = TRY(ReceiverAs<JSObject>(vm, args));
  if (IsUnmodifiedRegExp(vm, *regexp)) return regexp.Cast<JSRegExp>()->compiled->FlagsText();
  std::u16string letters;
  for (size_t i = 0; i < kFlagPropertyNames.size(); ++i) {
    const Root key(vm, KeyFromUtf8(vm, kFlagPropertyNames[i]));
    if (ToBoolean(TRY(Get(vm, regexp, key)))) letters += regexp::Flags::kLetters[i];
  }
  return String::FromUtf16(vm, letters);
}

// What follows the backslash that stands for `unit`; empty unless it ends a line.
std::string_view LineTerminatorEscape(char16_t unit) {
  if (unit == '\n' || unit == '\r') return unit == '\n' ? "n" : "r";
  if (unit == 0x2028 || unit == 0x2029) return unit == 0x2028 ? "u2028" : "u2029";
  return "";
}

// The source as it would be written between slashes.
Result<Value> GetRegExpSource(Isolate& vm, Arguments args) {
  const CompiledRegExp* const compiled = TRY(CompiledOfReceiver(vm, args));
  if (compiled == nullptr || compiled->source()->length == 0) return Atom<"(?:)">(vm);
  const StringView source = compiled->source()->View();
  StringBuilder text;
  bool in_class = false;
  bool escaped = false;
  for (uint32_t i = 0; i < source.length; ++i) {
    const char16_t unit = source[i];
    const std::string_view escape = LineTerminatorEscape(unit);
    if (!escaped && (!escape.empty() || (unit == '/' && !in_class))) text.AppendCodeUnit('\\');
    if (escape.empty()) {
      text.AppendCodeUnit(unit);
    } else {
      text.Append(escape);
    }
    if (!escaped && (unit == '[' || unit == ']')) in_class = unit == '[';
    escaped = !escaped && unit == '\\';
  }
  return text.Finish(vm);
}

Result<Value> RegExpPrototypeToString(Isolate& vm, Arguments args) {
  const Handle<JSObject> regexp = TRY(ReceiverAs<JSObject>(vm, args));
  StringBuilder text;
  for (const PropertyKey key : {Name<"source">(vm), Name<"flags">(vm)}) {
    const Root part(vm, TRY(Get(vm, regexp, key)));
    text.AppendCodeUnit('/');
    text.Append(TRY(ToString(vm, part)));
  }
  return text.Finish(vm);
}

template <size_t... flags>
void InstallFlagGetters(Installer& prototype, std::index_sequence<flags...>) {
  (prototype.Accessor(kFlagPropertyNames[flags], GetRegExpFlag<flags>), ...);
}

}  // namespace

Cell* NewRegExpTemplate(Isolate& vm, String* source, String* flags) {
  return CompiledRegExp::FromCheckedSource(vm, source, *regexp::Flags::Parse(flags->ToUtf16()));
}

Result<Value> CreateRegExpLiteral(Isolate& vm, Arguments args) {
  return JSRegExp::New(vm, args[0]->As<CompiledRegExp>());
}

void InstallRegExp(Isolate& vm) {
  Installer constructor =
      InstallConstructor(vm, "RegExp", 2, RegExpConstructor, Intrinsic::kRegExpPrototype);
  constructor.Species();
  vm.SetIntrinsic(Intrinsic::kRegExpConstructor, constructor.target());

  Installer prototype(vm, Intrinsic::kRegExpPrototype, "RegExp.prototype");
  vm.SetIntrinsic(Intrinsic::kRegExpExec, prototype.Method("exec", 1, RegExpPrototypeExec));
  prototype.Accessor("flags", GetRegExpFlagsText);
  InstallFlagGetters(prototype, std::make_index_sequence<kFlagPropertyNames.size()>());
  prototype.Method("@@match", 1, RegExpMethodOnString<RegExpMatch>);
  prototype.Method("@@matchAll", 1, RegExpMethodOnString<RegExpMatchAll>);
  prototype.Method("@@replace", 2, RegExpMethodOnString<RegExpReplace>);
  prototype.Method("@@search", 1, RegExpMethodOnString<RegExpSearch>);
  prototype.Method("@@split", 2, RegExpMethodOnString<RegExpSplit>);
  // Making the guard tells it that the properties so far are the protocol.
  vm.extension<RegExpProtocolGuard>();

  prototype.Accessor("source", GetRegExpSource);
  prototype.Method("compile", 2, RegExpPrototypeCompile);
  prototype.Method("test", 1, RegExpMethodOnString<RegExpTest>);
  prototype.Method("toString", 0, RegExpPrototypeToString);
}

}  // namespace tickvm::js
