// Opening a receiver, and the shared methods that copy it or turn it into text.

#include "vm/builtins/array_like.h"

#include <algorithm>
#include <vector>

#include "vm/builtins/typed_array.h"
#include "vm/builtins/typed_array_elements.h"
#include "vm/objects/names.h"
#include "vm/objects/string_limit.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

// The index that `at` and `with` mean, which may be out of bounds.
Result<double> ToIndexFromEitherEnd(Isolate& vm, Handle<> value, uint64_t length) {
  const double index = TRY(ToIntegerOrInfinity(vm, value));
  return index < 0 ? index + static_cast<double>(length) : index;
}

Result<Value> ArrayLikeAt(Isolate& vm, const ArrayLike& self, Arguments args) {
  const double index = TRY(ToIndexFromEitherEnd(vm, args[0], self.length()));
  if (index < 0 || index >= static_cast<double>(self.length())) return Value::Undefined();
  return GetElement(vm, self.object(), static_cast<uint64_t>(index));
}

Result<Value> ArrayLikeWith(Isolate& vm, const ArrayLike& self, Arguments args) {
  const double index = TRY(ToIndexFromEitherEnd(vm, args[0], self.length()));
  const Root replacement(
      vm, self.typed() ? TRY(ToElementValue(vm, self.object()->type, args[1])) : *args[1]);
  const uint64_t bound = self.typed() ? self.typed_array()->length : self.length();
  if (index < 0 || index >= static_cast<double>(bound)) {
    return ThrowRangeError(vm, "Invalid index ", Describe(vm, *args[0]));
  }
  const Root result(vm, TRY(self.NewOfSameType(self.length())));
  for (uint64_t i = 0; i < self.length(); ++i) {
    const bool replaced = i == static_cast<uint64_t>(index);
    TRY(self.Initialize(result, i,
                        replaced ? *replacement : TRY(GetElement(vm, self.object(), i))));
  }
  return *result;
}

Result<Value> ArrayLikeToReversed(Isolate& vm, const ArrayLike& self, Arguments) {
  const Root result(vm, TRY(self.NewOfSameType(self.length())));
  ElementCursor cursor = self.Elements(Holes::kVisitAsUndefined, Direction::kBackward);
  for (uint64_t i = 0; TRY(cursor.Next()); ++i) TRY(self.Initialize(result, i, *cursor.value()));
  return *result;
}

// The arrays being joined. One that contains itself reads as empty there, as in other engines.
struct JoinsInProgress : Extension {
  explicit JoinsInProgress(Isolate&) {}
  void Trace(Tracer& tracer) override {
    for (Value& array : arrays) tracer.Visit(array);
  }

  std::vector<Value> arrays;
};

enum class JoinStyle : bool { kPlain, kLocale };

Result<void> AppendJoinedElement(Isolate& vm, Handle<> element, JoinStyle style, Arguments args,
                                 StringBuilder& text) {
  if (style == JoinStyle::kLocale) {
    const Root method(vm, TRY(Get(vm, element, Name<"toLocaleString">(vm))));
    const Root localized(vm, TRY(Call(vm, method, *element, {*args[0], *args[1]})));
    text.Append(TRY(ToString(vm, localized)));
  } else if (element->IsNumber()) {
    NumberBuffer digits;
    text.Append(FormatNumber(*element, digits));
  } else {
    text.Append(TRY(ToString(vm, element)));
    TRY(CheckInterrupts(vm));
  }
  return {};
}

Result<String*> JoinElements(Isolate& vm, const ArrayLike& self, Handle<String> separator,
                             JoinStyle style, Arguments args) {
  const uint64_t gaps = std::min<uint64_t>(self.length() - 1, UINT32_MAX);
  TRY(CheckStringLength(vm, gaps * separator->length, separator->two_byte()));
  StringBuilder text;
  uint64_t separators = 0;
  const auto separate_up_to = [&](uint64_t index) {
    if (separator->length == 0) return;
    for (const StringView view = separator->View(); separators < index; ++separators) {
      text.Append(view);
    }
  };
  ElementCursor cursor = self.Elements(
      HasOnlyOwnElements(vm, *self.object()) ? Holes::kSkip : Holes::kVisitAsUndefined);
  while (TRY(cursor.Next())) {
    if (cursor.value()->IsNullish()) continue;
    separate_up_to(cursor.index());
    TRY(AppendJoinedElement(vm, cursor.value(), style, args, text));
    TRY(CheckStringLength(vm, text));
  }
  separate_up_to(self.length() - 1);
  return text.Finish(vm);
}

template <JoinStyle style>
Result<Value> ArrayLikeJoin(Isolate& vm, const ArrayLike& self, Arguments args) {
  const bool by_commas = style == JoinStyle::kLocale || args[0]->IsUndefined();
  const Root separator(vm, by_commas ? vm.latin1_strings[','] : TRY(ToString(vm, args[0])));
  std::vector<Value>& in_progress = vm.extension<JoinsInProgress>().arrays;
  if (self.length() == 0 ||
      std::find(in_progress.begin(), in_progress.end(), *self.object()) != in_progress.end()) {
    return vm.empty_string;
  }
  in_progress.push_back(*self.object());
  const Result<Value> text = JoinElements(vm, self, separator, style, args);
  in_progress.pop_back();
  return text;
}

}  // namespace

Result<IndexRange> ToIndexRange(Isolate& vm, HandleSpan args, uint64_t length) {
  const uint64_t begin = TRY(ToRelativeIndex(vm, args[0], length, 0));
  return IndexRange{begin, std::max(begin, TRY(ToRelativeIndex(vm, args[1], length, length)))};
}

Result<CopyWithinRanges> ToCopyWithinRanges(Isolate& vm, HandleSpan args, uint64_t length) {
  const uint64_t to = TRY(ToRelativeIndex(vm, args[0], length, 0));
  const IndexRange from = TRY(ToIndexRange(vm, args.From(1), length));
  return CopyWithinRanges{to, {from.begin, from.begin + std::min(from.size(), length - to)}};
}

Result<Value> SliceOfSpecies(Isolate& vm, const ArrayLike& self, IndexRange range) {
  const JSArray* const array = self.readable();
  if (array != nullptr && HasDefaultSpecies(vm, *self.object(), Intrinsic::kArrayConstructor)) {
    return JSArray::New(vm, DenseValues(array).subspan(range.begin, range.size()));
  }
  // Such as `arguments`, which has no species.
  if (const JSObject* const object = *self.object();
      object->type != CellType::kArray && HasOnlyOwnElements(vm, object) &&
      !object->shape()->has_sparse_elements && range.end <= object->elements->length) {
    return JSArray::New(vm, object->elements->values().subspan(range.begin, range.size()));
  }
  const Root result(vm, TRY(self.NewOfSpecies(range.size())));
  TRY(CopyElements(vm, self.object(), range.begin, range.end, result, 0));
  TRY(SetLengthProperty(vm, result, range.size()));
  return *result;
}

Result<void> ArrayLike::OpenSlow(Arguments args) {
  if (typed()) {
    object_ = *TRY(TypedArrayReceiver(vm_, args));
    length_ = typed_array()->length;
  } else {
    object_ = TRY(ToObject(vm_, *args.receiver()));
    length_ = TRY(LengthOfArrayLike(vm_, object_));
  }
  return {};
}

Result<JSObject*> ArrayLike::NewOfSpecies(uint64_t length) const {
  if (!typed()) return ArraySpeciesCreate(vm_, object_, length);
  return TRY(TypedArraySpeciesCreate(vm_, typed_array(), length));
}

Result<JSObject*> ArrayLike::NewOfSameType(uint64_t length) const {
  if (!typed()) return TRY(NewArrayOfLength(vm_, length));
  return TRY(NewTypedArray(vm_, object_->type, length));
}

ArrayLikeInstaller::ArrayLikeInstaller(Isolate& vm, ArrayFlavor flavor)
    : Installer(flavor == ArrayFlavor::kArray
                    ? Installer(vm, Intrinsic::kArrayPrototype, "Array.prototype")
                    : Installer(vm, Intrinsic::kTypedArrayPrototype, "TypedArray.prototype")),
      flavor_(flavor) {}

void ArrayLikeInstaller::SharedMethods() {
  JSFunction* const at = Either("at", 1, OnArray<ArrayLikeAt>, OnTypedArray<ArrayLikeAt>);
  if (flavor_ == ArrayFlavor::kArray) at->info->SetInlineBuiltin(InlineBuiltin::kArrayAt);
  Shared<ArrayLikeJoin<JoinStyle::kPlain>>("join", 1);
  Shared<ArrayLikeJoin<JoinStyle::kLocale>>("toLocaleString", 0);
  Shared<ArrayLikeToReversed>("toReversed", 0);
  Shared<ArrayLikeWith>("with", 2);
  CallbackMethods();
  SearchMethods();
  SortMethods();
  IteratorMethods();
}

}  // namespace tickvm::js
