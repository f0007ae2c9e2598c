// Symbol.match, Symbol.search, and Symbol.matchAll with its iterator.

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/regexp_exec.h"
#include "vm/builtins/regexp_protocol.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/iteration.h"
#include "vm/runtime/operators.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

using regexp::Flag;

struct JSRegExpStringIterator : ObjectOfType<CellType::kRegExpStringIterator> {
  // Null once exhausted.
  Field<JSObject> regexp;
  Field<String> subject;
  Field<Value> global;
  Field<Value> unicode;
};

Result<Value> MatchUnmodifiedGlobally(Isolate& vm, Handle<JSRegExp> regexp,
                                      Handle<String> subject) {
  regexp->last_index() = Value::Int32(0);
  auto& runner = vm.extension<RegExpRunner>();
  const Root compiled(vm, *regexp->compiled);
  Captures match = TRY(runner.Match(*compiled, *subject, 0));
  if (!match) return Value::Null();
  const Root list(vm, JSArray::New(vm));
  while (match) {
    const uint64_t next = IndexAfter(match, *compiled, *subject);
    TRY(AppendPiece(vm, list, match.Text(*subject)));
    match = TRY(runner.Match(*compiled, *subject, next));
  }
  return *list;
}

Result<Value> RegExpStringIteratorStep(Isolate& vm, Handle<> receiver) {
  if (!receiver->Is<JSRegExpStringIterator>()) {
    return ThrowTypeError(vm, Describe(vm, *receiver), " is not a RegExp String Iterator");
  }
  const auto iterator = receiver.Cast<JSRegExpStringIterator>();
  const Root regexp(vm, *iterator->regexp);
  if (*regexp == nullptr) return Value::Hole();
  const Root subject(vm, *iterator->subject);
  const Root result(vm, TRY(RegExpExec(vm, regexp, subject)));
  if (result->IsNull() || !iterator->global->IsTrue()) {
    iterator->regexp = nullptr;
    return result->IsNull() ? Value::Hole() : *result;
  }
  String* const matched = TRY(MatchedText(vm, result));
  TRY(StepOverEmptyMatch(vm, regexp, subject, matched, iterator->unicode->IsTrue()));
  return *result;
}

JSObject* NewRegExpStringIterator(Isolate& vm, JSObject* regexp, String* subject, bool global,
                                  bool unicode) {
  auto* const iterator = NewObject<JSRegExpStringIterator>(
      vm, *vm.intrinsic(Intrinsic::kRegExpStringIteratorPrototype));
  iterator->regexp = regexp;
  iterator->subject = subject;
  iterator->global = Value::Boolean(global);
  iterator->unicode = Value::Boolean(unicode);
  return iterator;
}

}  // namespace

Result<Value> RegExpMatch(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject, Handle<>) {
  if (IsUnmodifiedRegExp(vm, *regexp)) {
    const auto unmodified = regexp.Cast<JSRegExp>();
    return unmodified->compiled->Has(Flag::kGlobal)
               ? MatchUnmodifiedGlobally(vm, unmodified, subject)
               : RegExpBuiltinExec(vm, unmodified, subject);
  }
  String* const flags = TRY(GetRegExpFlags(vm, regexp));
  if (!ContainsFlag(flags, Flag::kGlobal)) return RegExpExec(vm, regexp, subject);
  const bool unicode = ContainsUnicodeFlag(flags);
  TRY(SetLastIndex(vm, regexp, Value::Int32(0)));
  const Root list(vm, JSArray::New(vm));
  for (;;) {
    const Root result(vm, TRY(RegExpExec(vm, regexp, subject)));
    if (result->IsNull()) return list->length == 0 ? Value::Null() : *list;
    const Root matched(vm, TRY(MatchedText(vm, result)));
    TRY(AppendPiece(vm, list, *matched));
    TRY(StepOverEmptyMatch(vm, regexp, subject, *matched, unicode));
  }
}

Result<Value> RegExpMatchAll(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                             Handle<>) {
  if (IsUnmodifiedRegExp(vm, *regexp) &&
      HasDefaultSpecies(vm, *regexp, Intrinsic::kRegExpConstructor)) {
    JSRegExp* const original = *regexp.Cast<JSRegExp>();
    CompiledRegExp* const compiled = original->compiled;
    JSRegExp* const copy = JSRegExp::New(vm, compiled);
    copy->last_index() = Value::Int32(std::max(original->last_index()->AsInt32(), 0));
    return NewRegExpStringIterator(vm, copy, *subject, compiled->Has(Flag::kGlobal),
                                   compiled->EitherUnicode());
  }
  const Root constructor(vm, TRY(SpeciesConstructor(vm, regexp, Intrinsic::kRegExpConstructor)));
  const Root flags(vm, TRY(GetRegExpFlags(vm, regexp)));
  const Root copy(vm, TRY(Construct(vm, constructor, {*regexp, *flags})).As<JSObject>());
  const Root last_index(vm, TRY(Get(vm, regexp, Name<"lastIndex">(vm))));
  TRY(SetLastIndex(vm, copy, Value::Integer(TRY(ToLength(vm, last_index)))));
  return NewRegExpStringIterator(vm, *copy, *subject, ContainsFlag(*flags, Flag::kGlobal),
                                 ContainsUnicodeFlag(*flags));
}

Result<Value> RegExpSearch(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject, Handle<>) {
  if (IsUnmodifiedRegExp(vm, *regexp)) {
    const Captures match =
        TRY(vm.extension<RegExpRunner>().Match(regexp.Cast<JSRegExp>()->compiled, *subject, 0));
    return Value::Int32(match ? static_cast<int32_t>(match.start()) : -1);
  }
  const PropertyKey last_index = Name<"lastIndex">(vm);
  const Root before(vm, TRY(Get(vm, regexp, last_index)));
  if (!SameValue(*before, Value::Int32(0))) TRY(SetLastIndex(vm, regexp, Value::Int32(0)));
  const Root result(vm, TRY(RegExpExec(vm, regexp, subject)));
  const Value after = TRY(Get(vm, regexp, last_index));
  if (!SameValue(after, *before)) TRY(SetLastIndex(vm, regexp, *before));
  if (result->IsNull()) return Value::Int32(-1);
  return Get(vm, result, Name<"index">(vm));
}

void InstallRegExpStringIterator(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kRegExpStringIteratorPrototype,
                      "RegExpStringIterator.prototype");
  prototype.Method("next", 0, IteratorNext<RegExpStringIteratorStep>)->info->iterator_step =
      RegExpStringIteratorStep;
  prototype.ToStringTag("RegExp String Iterator");
}

}  // namespace tickvm::js
