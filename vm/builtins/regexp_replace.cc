// Symbol.replace.

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "vm/builtins/regexp_exec.h"
#include "vm/builtins/regexp_protocol.h"
#include "vm/builtins/substitution.h"
#include "vm/heap/heap.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

using regexp::Flag;

// No pattern has this many groups, but a script's own `exec` may claim any number.
constexpr uint64_t kMaxClaimedGroups = 1 << 20;

Result<String*> CallReplacer(Isolate& vm, Handle<> replacer, std::span<const Value> arguments) {
  const Root text(vm, TRY(Call(vm, replacer, Value::Undefined(), arguments)));
  return ToString(vm, text);
}

// Replaces the matches of an unmodified regular expression, and makes no match objects.
class DirectReplacer {
 public:
  DirectReplacer(Isolate& vm, CompiledRegExp* compiled, Handle<String> subject)
      : vm_(vm),
        runner_(vm.extension<RegExpRunner>()),
        compiled_(vm, compiled),
        subject_(subject) {}

  Result<String*> WithText(Captures match, Handle<String> text) {
    const Substitution substitution(text, match.group_count(), !compiled_->named_groups().empty());
    if (!compiled_->Has(Flag::kGlobal)) {
      String* replacement = *text;
      if (!IsLiteralReplacement(replacement)) {
        StringBuilder expanded;
        TRY(Expand(substitution, match, expanded));
        replacement = TRY(expanded.Finish(vm_));
      }
      return SpliceString(vm_, *subject_, match.start(), match.end(), replacement);
    }
    ReplacedString replaced(subject_);
    for (; match; match = TRY(MatchAfter(match))) {
      TRY(Expand(substitution, match, replaced.Replace(match.start(), match.end())));
    }
    return replaced.Finish(vm_);
  }

  Result<String*> WithFunction(Captures match, Handle<> replacer) {
    if (!compiled_->Has(Flag::kGlobal)) {
      const uint32_t start = match.start();
      const uint32_t end = match.end();
      String* const replacement = TRY(CallFor(match, replacer));
      return SpliceString(vm_, *subject_, start, end, replacement);
    }
    // A replacer sees the state after the last search, so all matches are found first.
    const size_t stride = match.ends().size();
    absl::InlinedVector<int32_t, 64> all_ends;
    for (; match; match = TRY(MatchAfter(match))) {
      if (!vm_.heap().CanAllocate(all_ends.size() * sizeof(int32_t))) {
        return ThrowRangeError(vm_, "Too many matches to replace");
      }
      all_ends.insert(all_ends.end(), match.ends().begin(), match.ends().end());
    }
    ReplacedString replaced(subject_);
    for (size_t i = 0; i < all_ends.size(); i += stride) {
      match = Captures({&all_ends[i], stride});
      String* const replacement = TRY(CallFor(match, replacer));
      TRY(replaced.Replace(vm_, match.start(), match.end(), replacement));
    }
    return replaced.Finish(vm_);
  }

 private:
  Result<Captures> MatchAfter(Captures match) {
    const uint64_t next = IndexAfter(match, *compiled_, *subject_);
    TRY(CheckInterrupts(vm_));
    return runner_.Match(*compiled_, *subject_, next);
  }

  Result<void> Expand(const Substitution& substitution, Captures match, StringBuilder& out) {
    const auto append_group = [&](uint32_t group) {
      if (!match.IsSet(group)) return;
      out.Append(subject_->View().Sub(match.start(group), match.end(group) - match.start(group)));
    };
    const auto append_named = [&](StringView name) -> Result<void> {
      const PropertyKey key = KeyFromString(vm_, name);
      for (const CompiledRegExp::NamedGroup& named : compiled_->named_groups()) {
        if (named.name == key) append_group(named.group);
      }
      return {};
    };
    return substitution.Expand(out, subject_, match.start(), match.end(), append_group,
                               append_named);
  }

  Result<String*> CallFor(Captures match, Handle<> replacer) {
    absl::InlinedVector<Value, 16> arguments(match.group_count() + 2);
    for (uint32_t group = 0; group < match.group_count(); ++group) {
      arguments[group] = match.Text(*subject_, group);
    }
    arguments[match.group_count()] = Value::Int32(match.start());
    arguments.back() = *subject_;
    const Value groups = NewGroupsObject(vm_, *compiled_, arguments);
    if (!groups.IsUndefined()) arguments.push_back(groups);
    return CallReplacer(vm_, replacer, arguments);
  }

  Isolate& vm_;
  RegExpRunner& runner_;
  const Root<CompiledRegExp> compiled_;
  const Handle<String> subject_;
};

// `replacement` is a string or a function.
Result<Value> ReplaceUnmodified(Isolate& vm, Handle<JSRegExp> regexp, Handle<String> subject,
                                Handle<> replacement) {
  CompiledRegExp* const compiled = regexp->compiled;
  const bool global = compiled->Has(Flag::kGlobal);
  if (global) regexp->last_index() = Value::Int32(0);
  const Captures match = TRY(global ? vm.extension<RegExpRunner>().Match(compiled, *subject, 0)
                                    : MatchAtLastIndex(vm, regexp, subject));
  if (!match) return *subject;
  DirectReplacer replacer(vm, compiled, subject);
  return replacement->IsString() ? replacer.WithText(match, replacement.Cast<String>())
                                 : replacer.WithFunction(match, replacement);
}

Result<void> CollectExecResults(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                                Handle<JSArray> results) {
  String* const flags = TRY(GetRegExpFlags(vm, regexp));
  const bool global = ContainsFlag(flags, Flag::kGlobal);
  const bool unicode = ContainsUnicodeFlag(flags);
  if (global) TRY(SetLastIndex(vm, regexp, Value::Int32(0)));
  for (;;) {
    const Root result(vm, TRY(RegExpExec(vm, regexp, subject)));
    if (result->IsNull()) return {};
    TRY(AppendPiece(vm, results, *result));
    if (!global) return {};
    TRY(StepOverEmptyMatch(vm, regexp, subject, TRY(MatchedText(vm, result)), unicode));
  }
}

// What the specification reads from one result of `exec`.
struct ObservedMatch {
  explicit ObservedMatch(Isolate& vm) : texts(vm), groups(vm) {}

  Result<void> Read(Isolate& vm, Handle<JSObject> result, uint32_t subject_length) {
    const uint64_t group_count = TRY(LengthOfArrayLike(vm, result));
    if (group_count > kMaxClaimedGroups) return ThrowRangeError(vm, "Too many capture groups");
    texts.push_back(TRY(MatchedText(vm, result)));
    const Root index(vm, TRY(Get(vm, result, Name<"index">(vm))));
    start = std::clamp<double>(TRY(ToIntegerOrInfinity(vm, index)), 0, subject_length);
    end = std::min(start + texts[0].As<String>()->length, subject_length);
    for (uint32_t group = 1; group < group_count; ++group) {
      const Root text(vm, TRY(Get(vm, result, PropertyKey::Index(group))));
      texts.push_back(text->IsUndefined() ? *text : TRY(ToString(vm, text)));
    }
    groups = TRY(Get(vm, result, Name<"groups">(vm)));
    return {};
  }

  Result<String*> CallFunction(Isolate& vm, Handle<String> subject, Handle<> replacer) {
    texts.push_back(Value::Integer(start));
    texts.push_back(*subject);
    if (!groups->IsUndefined()) texts.push_back(*groups);
    return CallReplacer(vm, replacer, texts);
  }

  Result<String*> ExpandText(Isolate& vm, Handle<String> subject, Handle<String> text) {
    if (!groups->IsUndefined()) groups = TRY(ToObject(vm, *groups));
    StringBuilder out;
    const auto append_group = [&](uint32_t group) {
      if (texts[group].IsString()) out.Append(texts[group].As<String>());
    };
    const auto append_named = [&](StringView name) -> Result<void> {
      const Root key(vm, KeyFromString(vm, name));
      const Root value(vm, TRY(Get(vm, groups, key)));
      if (!value->IsUndefined()) out.Append(TRY(ToString(vm, value)));
      return {};
    };
    TRY(Substitution(text, texts.size(), !groups->IsUndefined())
            .Expand(out, subject, start, end, append_group, append_named));
    return out.Finish(vm);
  }

  // A string or undefined for each group.
  RootedVector texts;
  Root<> groups;
  uint32_t start = 0;
  uint32_t end = 0;
};

Result<Value> ReplaceByProtocol(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                                Handle<> replacement) {
  const Root results(vm, JSArray::New(vm));
  TRY(CollectExecResults(vm, regexp, subject, results));
  ReplacedString replaced(subject);
  // An empty match at the very end is still refused after one that claimed to reach beyond it.
  uint64_t claimed_end = 0;
  for (uint64_t i = 0; i < results->length; ++i) {
    TRY(CheckInterrupts(vm));
    const Root result(vm, results->elements->get(i).As<JSObject>());
    ObservedMatch match(vm);
    TRY(match.Read(vm, result, subject->length));
    String* const text =
        TRY(replacement->IsString() ? match.ExpandText(vm, subject, replacement.Cast<String>())
                                    : match.CallFunction(vm, subject, replacement));
    if (match.start < claimed_end) continue;
    TRY(replaced.Replace(vm, match.start, match.end, text));
    claimed_end = match.start + match.texts[0].As<String>()->length;
  }
  return replaced.Finish(vm);
}

}  // namespace

Result<Value> RegExpReplace(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                            Handle<> replacement) {
  const Root with(vm, IsCallable(*replacement) ? *replacement : TRY(ToString(vm, replacement)));
  return IsUnmodifiedRegExp(vm, *regexp)
             ? ReplaceUnmodified(vm, regexp.Cast<JSRegExp>(), subject, with)
             : ReplaceByProtocol(vm, regexp, subject, with);
}

}  // namespace tickvm::js
