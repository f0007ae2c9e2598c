// Symbol.split.

#include <algorithm>

#include "vm/builtins/installer.h"
#include "vm/builtins/regexp_exec.h"
#include "vm/builtins/regexp_protocol.h"
#include "vm/objects/names.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

using regexp::Flag;

// Searches for each separator, where the specification tries every position in turn.
Result<Value> SplitUnmodified(Isolate& vm, Handle<JSRegExp> regexp, Handle<String> subject,
                              uint32_t limit) {
  auto& runner = vm.extension<RegExpRunner>();
  const Root compiled(vm, regexp->compiled->WithoutFlag(Flag::kSticky));
  const Root pieces(vm, JSArray::New(vm));
  const uint32_t length = subject->length;
  if (limit == 0 || (length == 0 && TRY(runner.Match(*compiled, *subject, 0)))) return *pieces;
  uint32_t piece_start = 0;
  for (uint64_t position = 0; position < length;) {
    const Captures separator = TRY(runner.Match(*compiled, *subject, position));
    if (!separator || separator.start() == length) break;
    if (separator.end() == piece_start) {
      position = IndexAfter(separator, *compiled, *subject);
      continue;
    }
    const Value piece = subject->Substring(piece_start, separator.start());
    position = piece_start = separator.end();
    for (uint32_t group = 0; group < separator.group_count(); ++group) {
      TRY(AppendWithinLimit(vm, *pieces, group == 0 ? piece : separator.Text(*subject, group)));
      if (pieces->length == limit) return *pieces;
    }
    TRY(CheckInterrupts(vm));
  }
  TRY(AppendPiece(vm, pieces, subject->Substring(piece_start, length)));
  return *pieces;
}

Result<Value> SplitByProtocol(Isolate& vm, Handle<JSObject> splitter, Handle<String> subject,
                              uint32_t limit, bool unicode) {
  const Root pieces(vm, JSArray::New(vm));
  const uint32_t length = subject->length;
  if (limit == 0 || (length == 0 && !TRY(RegExpExec(vm, splitter, subject)).IsNull())) {
    return *pieces;
  }
  uint32_t piece_start = 0;
  for (uint32_t position = 0; position < length;) {
    TRY(CheckInterrupts(vm));
    TRY(SetLastIndex(vm, splitter, Value::Integer(position)));
    const Root result(vm, TRY(RegExpExec(vm, splitter, subject)));
    uint32_t end = piece_start;
    if (!result->IsNull()) {
      const Root last_index(vm, TRY(Get(vm, splitter, Name<"lastIndex">(vm))));
      end = std::min<uint64_t>(TRY(ToLength(vm, last_index)), length);
    }
    if (end == piece_start) {
      position = AdvanceStringIndex(*subject, position, unicode);
      continue;
    }
    TRY(AppendPiece(vm, pieces, subject->Substring(piece_start, position)));
    if (pieces->length == limit) return *pieces;
    position = piece_start = end;
    const uint64_t group_count = TRY(LengthOfArrayLike(vm, result.Cast<JSObject>()));
    for (uint64_t group = 1; group < group_count; ++group) {
      TRY(AppendPiece(vm, pieces, TRY(Get(vm, result, PropertyKey::Index(group)))));
      if (pieces->length == limit) return *pieces;
    }
  }
  TRY(AppendPiece(vm, pieces, subject->Substring(piece_start, length)));
  return *pieces;
}

}  // namespace

Result<uint32_t> ToSplitLimit(Isolate& vm, Handle<> limit) {
  if (limit->IsUndefined()) return UINT32_MAX;
  return ToUint32(vm, limit);
}

Result<Value> RegExpSplit(Isolate& vm, Handle<JSObject> regexp, Handle<String> subject,
                          Handle<> limit) {
  if (!limit->IsObject() && IsUnmodifiedRegExp(vm, *regexp) &&
      HasDefaultSpecies(vm, *regexp, Intrinsic::kRegExpConstructor)) {
    return SplitUnmodified(vm, regexp.Cast<JSRegExp>(), subject, TRY(ToSplitLimit(vm, limit)));
  }
  const Root constructor(vm, TRY(SpeciesConstructor(vm, regexp, Intrinsic::kRegExpConstructor)));
  String* flags = TRY(GetRegExpFlags(vm, regexp));
  const bool unicode = ContainsUnicodeFlag(flags);
  if (!ContainsFlag(flags, Flag::kSticky)) {
    flags = TRY(String::Concat(vm, flags, String::FromCodeUnit(vm, 'y')));
  }
  const Root splitter(vm, TRY(Construct(vm, constructor, {*regexp, flags})).As<JSObject>());
  return SplitByProtocol(vm, splitter, subject, TRY(ToSplitLimit(vm, limit)), unicode);
}

}  // namespace tickvm::js
