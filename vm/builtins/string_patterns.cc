// The methods of String.prototype that take a pattern: plain text, or an object that does the work.

#include <optional>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/regexp_exec.h"
#include "vm/builtins/regexp_protocol.h"
#include "vm/builtins/string_receiver.h"
#include "vm/builtins/string_search.h"
#include "vm/builtins/substitution.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

enum class Occurrences : bool { kFirst, kAll };

Result<void> RequireGlobalIfRegExp(Isolate& vm, Arguments args) {
  bool global = true;
  if (IsUnmodifiedRegExp(vm, *args[0])) {
    global = args[0]->As<JSRegExp>()->compiled->Has(regexp::Flag::kGlobal);
  } else if (TRY(IsRegExp(vm, args[0]))) {
    global = ContainsFlag(TRY(GetRegExpFlags(vm, args[0])), regexp::Flag::kGlobal);
  }
  if (global) return {};
  return ThrowTypeError(vm, args.callee()->info->profile_name(),
                        " must be called with a global RegExp");
}

// Hands the call to the pattern's method `symbol`, which for a RegExp is `method` and takes
// `arity` arguments. Gives the hole if the pattern has no such method.
template <NameLiteral symbol, RegExpProtocolMethod method, size_t arity, Occurrences occurrences>
Result<Value> DelegateToPattern(Isolate& vm, Arguments args) {
  TRY(RequireCoercibleReceiver(vm, args));
  if (!args[0]->IsObject()) return Value::Hole();
  if (occurrences == Occurrences::kAll) TRY(RequireGlobalIfRegExp(vm, args));
  if (args.receiver()->IsString() && IsUnmodifiedRegExp(vm, *args[0])) {
    return method(vm, args[0].Cast<JSObject>(), args.receiver().Cast<String>(), args[1]);
  }
  const Root function(vm, TRY(GetMethod(vm, args[0], Name<symbol>(vm))));
  if (function->IsUndefined()) return Value::Hole();
  const Value arguments[] = {*args.receiver(), *args[1]};
  return Call(vm, function, *args[0], std::span(arguments, arity));
}

// `match`, `matchAll` and `search`, which make a RegExp of anything else.
template <NameLiteral symbol, RegExpProtocolMethod method, Occurrences occurrences>
Result<Value> StringMatchLike(Isolate& vm, Arguments args) {
  const Value delegated = TRY(DelegateToPattern<symbol, method, 1, occurrences>(vm, args));
  if (!delegated.IsHole()) return delegated;
  const Root subject(vm, TRY(ToString(vm, args.receiver())));
  const Root flags(
      vm, occurrences == Occurrences::kAll ? String::FromCodeUnit(vm, 'g') : vm.empty_string);
  const Root regexp(vm, TRY(RegExpCreate(vm, args[0], flags)));
  const Root function(vm, TRY(Get(vm, regexp, Name<symbol>(vm))));
  return Call(vm, function, *regexp, {*subject});
}

// Replaces the occurrences of plain text.
class TextReplacer {
 public:
  // `with` is a string or a function.
  TextReplacer(Isolate& vm, Handle<String> subject, Handle<String> wanted, Handle<> with)
      : vm_(vm), subject_(subject), wanted_(wanted), with_(with) {
    if (with->IsString() && !IsLiteralReplacement(with->As<String>())) {
      substitution_.emplace(with.Cast<String>(), 1, false);
    }
  }

  Result<String*> Replace(Occurrences occurrences) {
    std::optional<uint32_t> start = Find(0);
    if (!start) return *subject_;
    const uint32_t length = wanted_->length;
    if (occurrences == Occurrences::kFirst) {
      String* const replacement = TRY(ReplacementAt(*start));
      return SpliceString(vm_, *subject_, *start, *start + length, replacement);
    }
    ReplacedString replaced(subject_);
    for (; start; start = Find(*start + std::max(length, 1U))) {
      TRY(replaced.Replace(vm_, *start, *start + length, TRY(ReplacementAt(*start))));
      TRY(CheckInterrupts(vm_));
    }
    return replaced.Finish(vm_);
  }

 private:
  std::optional<uint32_t> Find(uint32_t from) const {
    return FindText(subject_->View(), wanted_->View(), from);
  }

  Result<String*> ReplacementAt(uint32_t start) {
    if (!with_->IsString()) {
      const Root text(vm_, TRY(Call(vm_, with_, Value::Undefined(),
                                    {*wanted_, Value::Integer(start), *subject_})));
      return ToString(vm_, text);
    }
    if (!substitution_) return with_->As<String>();
    StringBuilder text;
    TRY(substitution_->Expand(
        text, subject_, start, start + wanted_->length, [&](uint32_t) { text.Append(*wanted_); },
        [](StringView) { return Result<void>(); }));
    return text.Finish(vm_);
  }

  Isolate& vm_;
  const Handle<String> subject_;
  const Handle<String> wanted_;
  const Handle<> with_;
  std::optional<Substitution> substitution_;
};

template <Occurrences occurrences>
Result<Value> StringReplace(Isolate& vm, Arguments args) {
  const Value delegated =
      TRY(DelegateToPattern<"@@replace", RegExpReplace, 2, occurrences>(vm, args));
  if (!delegated.IsHole()) return delegated;
  const Root subject(vm, TRY(ToString(vm, args.receiver())));
  const Root wanted(vm, TRY(ToString(vm, args[0])));
  const Root with(vm, IsCallable(*args[1]) ? *args[1] : TRY(ToString(vm, args[1])));
  return TextReplacer(vm, subject, wanted, with).Replace(occurrences);
}

Result<Value> SplitIntoUnits(Isolate& vm, Handle<String> subject, uint32_t limit) {
  constexpr uint32_t kMaxReserved = 1 << 16;
  const uint32_t count = std::min(subject->length, limit);
  const Root pieces(vm, JSArray::New(vm, std::min(count, kMaxReserved)));
  for (uint32_t i = 0; i < count; ++i) {
    TRY(AppendPiece(vm, pieces, String::FromCodeUnit(vm, subject->View()[i])));
  }
  return *pieces;
}

Result<Value> StringSplit(Isolate& vm, Arguments args) {
  const Value delegated =
      TRY(DelegateToPattern<"@@split", RegExpSplit, 2, Occurrences::kFirst>(vm, args));
  if (!delegated.IsHole()) return delegated;
  const Root subject(vm, TRY(ToString(vm, args.receiver())));
  const uint32_t limit = TRY(ToSplitLimit(vm, args[1]));
  const Root separator(vm, TRY(ToString(vm, args[0])));
  if (separator->length == 0) return SplitIntoUnits(vm, subject, limit);
  const Root pieces(vm, JSArray::New(vm));
  for (uint32_t start = 0; pieces->length < limit;) {
    const std::optional<uint32_t> end =
        args[0]->IsUndefined() ? std::nullopt : FindText(subject->View(), separator->View(), start);
    TRY(AppendPiece(vm, pieces, subject->Substring(start, end.value_or(subject->length))));
    if (!end) break;
    start = *end + separator->length;
  }
  return *pieces;
}

}  // namespace

void InstallStringPatterns(Isolate& vm) {
  using enum Occurrences;
  Installer prototype(vm, Intrinsic::kStringPrototype, "String.prototype");
  prototype.Method("match", 1, StringMatchLike<"@@match", RegExpMatch, kFirst>);
  prototype.Method("matchAll", 1, StringMatchLike<"@@matchAll", RegExpMatchAll, kAll>);
  prototype.Method("replace", 2, StringReplace<kFirst>);
  prototype.Method("replaceAll", 2, StringReplace<kAll>);
  prototype.Method("search", 1, StringMatchLike<"@@search", RegExpSearch, kFirst>);
  prototype.Method("split", 2, StringSplit);
}

}  // namespace tickvm::js
