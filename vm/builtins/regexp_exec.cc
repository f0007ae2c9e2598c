#include "vm/builtins/regexp_exec.h"

#include <unicode/utf16.h>

#include <string>

#include "vm/objects/names.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

using regexp::Flag;

enum MatchArraySlot : uint8_t {
  kMatchIndexSlot,
  kMatchInputSlot,
  kMatchGroupsSlot,
  kMatchSlotCount
};

Shape* NewMatchArrayShape(Isolate& vm) {
  return Shape::Initial(vm, JSArray::kType, sizeof(JSArray),
                        *vm.intrinsic(Intrinsic::kArrayPrototype), kMatchSlotCount)
      ->WithVirtualProperty(Name<"length">(vm), kWritable, VirtualProperty::kArrayLength)
      ->WithProperty(Name<"index">(vm), kDefaultAttributes)
      ->WithProperty(Name<"input">(vm), kDefaultAttributes)
      ->WithProperty(Name<"groups">(vm), kDefaultAttributes);
}

regexp::UseMachineCode MachineCodePolicyOf(JitMode mode) {
  if (mode == JitMode::kWhenHot) return regexp::UseMachineCode::kWhenHot;
  return mode == JitMode::kNever ? regexp::UseMachineCode::kNever : regexp::UseMachineCode::kAlways;
}

JSArray* NewMatchIndices(Isolate& vm, CompiledRegExp* compiled, Captures captures) {
  JSArray* const indices = JSArray::New(vm, captures.group_count());
  for (uint32_t group = 0; group < captures.group_count(); ++group) {
    const Value ends[] = {Value::Int32(captures.start(group)), Value::Int32(captures.end(group))};
    indices->Append(captures.IsSet(group) ? JSArray::New(vm, ends) : Value::Undefined());
  }
  indices->Put(Name<"groups">(vm), NewGroupsObject(vm, compiled, indices->elements->values()));
  return indices;
}

}  // namespace

RegExpRunner::RegExpRunner(Isolate& vm)
    : input(vm.empty_string),
      vm_(vm),
      matcher_({&vm.interrupts, kTerminate}, MachineCodePolicyOf(vm.options().jit)),
      match_array_shape_(NewMatchArrayShape(vm)),
      last_subject_(vm.empty_string) {}

void RegExpRunner::Trace(Tracer& tracer) {
  tracer.Visit(input);
  tracer.Visit(last_subject_);
  tracer.VisitPinned(match_array_shape_);
  tracer.VisitPinned(last_compiled_);
}

Result<Captures> RegExpRunner::Match(CompiledRegExp* compiled, String* subject, uint64_t start) {
  if (start > subject->length) return Captures();
  const StringView text = subject->View();
  regexp::Pattern& pattern = compiled->pattern();
  const ScopedFrame frame(compiled->frame_name());
  const regexp::Outcome outcome =
      matcher_.Match(pattern,
                     {text.data, text.length,
                      text.two_byte ? regexp::Encoding::kUtf16 : regexp::Encoding::kLatin1},
                     start);
  if (outcome == regexp::Outcome::kNoMatch) return Captures();
  if (outcome != regexp::Outcome::kMatch) return ThrowFailure(outcome);
  const Captures captures({matcher_.captures(), 2 * static_cast<size_t>(pattern.group_count())});
  input = last_subject_ = subject;
  last_compiled_ = compiled;
  last_start_ = captures.start();
  return captures;
}

Result<Captures> RegExpRunner::RepeatLastMatch() {
  if (last_compiled_ == nullptr) return Captures();
  const Value assigned_input = input;
  const Captures captures = TRY(Match(last_compiled_, last_subject(), last_start_));
  input = assigned_input;
  return captures;
}

Thrown RegExpRunner::ThrowFailure(regexp::Outcome outcome) {
  if (outcome == regexp::Outcome::kInterrupted) {
    // The match is abandoned, so it is too late for another thread to withdraw its request.
    while (HandleInterrupts(vm_).ok()) vm_.RequestInterrupt(kTerminate);
    return {};
  }
  return ThrowRangeError(vm_, "Regular expression needs more than ",
                         std::to_string(regexp::kMaxBacktrackBytes >> 20), " MB to backtrack");
}

JSArray* RegExpRunner::NewMatchArray(CompiledRegExp* compiled, String* subject, Captures captures) {
  auto* const array = static_cast<JSArray*>(JSObject::New(vm_, match_array_shape_));
  FixedArray* const texts = FixedArray::New(vm_, captures.group_count());
  for (uint32_t group = 0; group < captures.group_count(); ++group) {
    texts->at(group) = captures.Text(subject, group);
  }
  array->elements = texts;
  array->length = captures.group_count();
  auto* const slots = reinterpret_cast<Field<Value>*>(array + 1);
  slots[kMatchIndexSlot] = Value::Int32(captures.start());
  slots[kMatchInputSlot] = subject;
  slots[kMatchGroupsSlot] = NewGroupsObject(vm_, compiled, texts->values());
  if (compiled->Has(Flag::kHasIndices)) {
    array->Put(Name<"indices">(vm_), NewMatchIndices(vm_, compiled, captures));
  }
  return array;
}

Value NewGroupsObject(Isolate& vm, CompiledRegExp* compiled, std::span<const Value> values) {
  if (compiled->named_groups().empty()) return Value::Undefined();
  JSObject* const groups = NewObject<PlainObject>(vm, nullptr);
  for (const auto& [name, group] : compiled->named_groups()) {
    // Of the groups that share a name, at most one has matched.
    if (!values[group].IsUndefined() || !OwnProperty(groups, name).exists())
      groups->Put(name, values[group]);
  }
  return groups;
}

uint64_t AdvanceStringIndex(String* subject, uint64_t index, bool unicode) {
  if (!unicode || index + 1 >= subject->length) return index + 1;
  const StringView text = subject->View();
  return U16_IS_LEAD(text[index]) && U16_IS_TRAIL(text[index + 1]) ? index + 2 : index + 1;
}

Result<void> StepOverEmptyMatch(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                                String* matched, bool unicode) {
  if (matched->length != 0) return {};
  const Root last_index(vm, TRY(Get(vm, regexp, Name<"lastIndex">(vm))));
  const uint64_t index = TRY(ToLength(vm, last_index));
  return SetLastIndex(vm, regexp, Value::Integer(AdvanceStringIndex(*subject, index, unicode)));
}

Result<Captures> MatchAtLastIndex(Isolate& vm, Handle<JSRegExp> regexp, Handle<String> subject) {
  const Value last_index = regexp->last_index();
  uint64_t start;
  if (last_index.IsInt32()) {
    start = std::max(last_index.AsInt32(), 0);
  } else {
    const Root rooted(vm, last_index);
    start = TRY(ToLength(vm, rooted));
  }
  CompiledRegExp* const compiled = regexp->compiled;
  auto& runner = vm.extension<RegExpRunner>();
  if (!compiled->Has(Flag::kGlobal) && !compiled->Has(Flag::kSticky)) {
    return runner.Match(compiled, *subject, 0);
  }
  const Captures captures = TRY(runner.Match(compiled, *subject, start));
  // It is an own data property, so no script runs that could start another match.
  TRY(SetLastIndex(vm, regexp, Value::Int32(captures ? captures.end() : 0)));
  return captures;
}

Result<Value> RegExpBuiltinExec(Isolate& vm, Handle<JSRegExp> regexp, Handle<String> subject) {
  const Captures captures = TRY(MatchAtLastIndex(vm, regexp, subject));
  if (!captures) return Value::Null();
  return vm.extension<RegExpRunner>().NewMatchArray(regexp->compiled, *subject, captures);
}

Result<Value> RegExpExec(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject) {
  const Root exec(vm, TRY(Get(vm, regexp, Name<"exec">(vm))));
  const bool is_regexp = Value(*regexp).Is<JSRegExp>();
  if (is_regexp && (*exec == *vm.intrinsic(Intrinsic::kRegExpExec) || !IsCallable(*exec))) {
    return RegExpBuiltinExec(vm, regexp.Cast<JSRegExp>(), subject);
  }
  const Value result = TRY(Call(vm, exec, *regexp, {*subject}));
  if (result.IsObject() || result.IsNull()) return result;
  return ThrowTypeError(vm, "The result of exec must be an object or null, not ",
                        Describe(vm, result));
}

Result<String*> MatchedText(Isolate& vm, Handle<> result) {
  const Root text(vm, TRY(Get(vm, result, PropertyKey::Index(0))));
  return ToString(vm, text);
}

Result<void> AppendWithinLimit(Isolate& vm, JSArray* list, Value piece) {
  if (list->length >= FixedArray::kMaxLength) return ThrowRangeError(vm, "Invalid array length");
  list->Append(piece);
  return {};
}

}  // namespace tickvm::js
