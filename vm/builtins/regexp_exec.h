// Running a regular expression on a string, and presenting what it found.
#pragma once

#include <cstdint>
#include <span>

#include "vm/builtins/regexp_object.h"
#include "vm/objects/array.h"

namespace tickvm::js {

// Where each group of a match lies. Empty if there was no match.
class Captures {
 public:
  Captures() = default;
  // The start and end of each group, or -1 twice.
  explicit Captures(std::span<const int32_t> ends) : ends_(ends) {}

  explicit operator bool() const { return !ends_.empty(); }
  uint32_t group_count() const { return ends_.size() / 2; }
  bool IsSet(uint32_t group) const { return ends_[2 * group] >= 0; }
  uint32_t start(uint32_t group = 0) const { return ends_[2 * group]; }
  uint32_t end(uint32_t group = 0) const { return ends_[2 * group + 1]; }
  // Undefined for a group that took no part.
  Value Text(String* subject, uint32_t group = 0) const {
    return IsSet(group) ? subject->Substring(start(group), end(group)) : Value::Undefined();
  }
  std::span<const int32_t> ends() const { return ends_; }

 private:
  std::span<const int32_t> ends_;
};

// The VM's matcher, and its memory of the last match.
class RegExpRunner : public Extension {
 public:
  explicit RegExpRunner(Isolate& vm);
  void Trace(Tracer& tracer) override;

  // The first match at or after `start`, or with the y flag exactly there. It is valid until the
  // next call. Collects only when it fails.
  Result<Captures> Match(CompiledRegExp* compiled, String* subject, uint64_t start);
  // Keeps no captures, since few programs ask for them: it runs the last match again.
  Result<Captures> RepeatLastMatch();
  String* last_subject() const { return last_subject_.As<String>(); }

  // What `exec` returns.
  JSArray* NewMatchArray(CompiledRegExp* compiled, String* subject, Captures captures);

  // RegExp.input.
  Value input;

 private:
  Thrown ThrowFailure(regexp::Outcome outcome);

  Isolate& vm_;
  regexp::Matcher matcher_;
  Shape* const match_array_shape_;
  CompiledRegExp* last_compiled_ = nullptr;
  Value last_subject_;
  uint32_t last_start_ = 0;
};

// The `groups` of a match: undefined, or an object with `values[n]` under the name of group n.
Value NewGroupsObject(Isolate& vm, CompiledRegExp* compiled, std::span<const Value> values);

// Where the next search starts after an empty match at `index`.
uint64_t AdvanceStringIndex(String* subject, uint64_t index, bool unicode);
// Where a global search goes on after `match`.
inline uint64_t IndexAfter(Captures match, CompiledRegExp* compiled, String* subject) {
  if (match.end() != match.start()) return match.end();
  return AdvanceStringIndex(subject, match.end(), compiled->EitherUnicode());
}
// The same for any object, whose `lastIndex` it advances if `matched` is empty.
Result<void> StepOverEmptyMatch(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                                String* matched, bool unicode);

// Matches as `exec` does, reading and updating `lastIndex`.
Result<Captures> MatchAtLastIndex(Isolate& vm, Handle<JSRegExp> regexp, Handle<String> subject);
// The specification's operations of these names. The result is an object or null.
Result<Value> RegExpBuiltinExec(Isolate& vm, Handle<JSRegExp> regexp, Handle<String> subject);
Result<Value> RegExpExec(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject);
// The first element of what RegExpExec gave.
Result<String*> MatchedText(Isolate& vm, Handle<> result);

// Adds to a list of matches or pieces that no script has yet seen.
Result<void> AppendWithinLimit(Isolate& vm, JSArray* list, Value piece);
// The same, and a safepoint.
inline Result<void> AppendPiece(Isolate& vm, Handle<JSArray> list, Value piece) {
  TRY(AppendWithinLimit(vm, *list, piece));
  return CheckInterrupts(vm);
}

}  // namespace tickvm::js
