// Intl.Segmenter, the segments of one string, and their iterator.
#include <unicode/ubrk.h>
#include <unicode/utf16.h>

#include <memory>
#include <string>

#include "vm/intl/classes.h"
#include "vm/intl/icu_calls.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/options.h"
#include "vm/intl/service.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/iteration.h"

namespace tickvm::js::intl {
namespace {

using IcuBreaks = IcuHandle<UBreakIterator, ubrk_close>;

// ICU reads the text in place, so it gets a copy that the collector does not move.
struct SegmentedText {
  // The segment that begins at this boundary.
  JSObject* SegmentFrom(Isolate& vm, String* input, int32_t& boundary) const {
    const int32_t begin = boundary;
    boundary = ubrk_current(breaks.get()) == begin ? ubrk_next(breaks.get())
                                                   : ubrk_following(breaks.get(), begin);
    JSObject* const segment = JSObject::NewPlain(vm);
    segment->Put(Name<"segment">(vm), input->Substring(begin, boundary));
    segment->Put(Name<"index">(vm), Value::Int32(begin));
    segment->Put(Name<"input">(vm), input);
    if (has_words) {
      segment->Put(Name<"isWordLike">(vm),
                   Value::Boolean(ubrk_getRuleStatus(breaks.get()) >= UBRK_WORD_NONE_LIMIT));
    }
    return segment;
  }

  std::u16string units;
  IcuBreaks breaks;
  bool has_words = false;
};

// Objects with these two states have the string as their attachment.
struct Segments {
  std::shared_ptr<SegmentedText> text;
};

struct SegmentCursor {
  std::shared_ptr<SegmentedText> text;
  int32_t boundary = 0;
};

String* SegmentedInput(Value object) { return object.As<JSIntlObject>()->attachment->As<String>(); }

Result<Value> StepSegmentIterator(Isolate& vm, Handle<> iterator) {
  SegmentCursor* const cursor = StateOf<SegmentCursor>(*iterator);
  if (cursor == nullptr)
    return ThrowTypeError(vm, Describe(vm, *iterator), " is not a Segmenter String Iterator");
  if (cursor->boundary == std::ssize(cursor->text->units)) return Value::Hole();
  return cursor->text->SegmentFrom(vm, SegmentedInput(*iterator), cursor->boundary);
}

JSObject* NewSegmentIteratorPrototype(Isolate& vm) {
  Installer prototype(vm, NewObject<PlainObject>(vm, *vm.intrinsic(Intrinsic::kIteratorPrototype)),
                      "SegmentIterator.prototype");
  prototype.Method("next", 0, IteratorNext<StepSegmentIterator>)->info->iterator_step =
      StepSegmentIterator;
  prototype.ToStringTag("Segmenter String Iterator");
  return prototype.target();
}

Result<Value> IterateSegments(Isolate& vm, Arguments args) {
  JSIntlObject* const iterator =
      NewIntlObject(vm, *MadeOnce<NewSegmentIteratorPrototype>(vm),
                    SegmentCursor{TRY(ReceiverState<Segments>(vm, args))->text}, /*owned_bytes=*/0);
  iterator->attachment = SegmentedInput(*args.receiver());
  return iterator;
}

Result<Value> SegmentContaining(Isolate& vm, Arguments args) {
  const SegmentedText& text = *TRY(ReceiverState<Segments>(vm, args))->text;
  const double index = TRY(ToIntegerOrInfinity(vm, args[0]));
  if (index < 0 || index >= static_cast<double>(text.units.size())) return Value::Undefined();
  auto boundary = static_cast<int32_t>(index);
  U16_SET_CP_START(text.units.data(), 0, boundary);
  if (!ubrk_isBoundary(text.breaks.get(), boundary))
    boundary = ubrk_preceding(text.breaks.get(), boundary);
  return text.SegmentFrom(vm, SegmentedInput(*args.receiver()), boundary);
}

JSObject* NewSegmentsPrototype(Isolate& vm) {
  Installer prototype(vm, JSObject::NewPlain(vm), "Segments.prototype");
  prototype.Method("containing", 1, SegmentContaining);
  prototype.Method("@@iterator", 0, IterateSegments);
  return prototype.target();
}

class Segmenter {
 public:
  static Result<Segmenter> Create(Isolate& vm, Handle<> locales, Handle<> bag) {
    const ResolvedLocale locale(TRY(ToLocaleList(vm, locales)));
    const Options options = TRY(Options::From(vm, bag, Options::Primitives::kRefuse));
    TRY(options.CheckLocaleMatcher());
    const Choice granularity =
        TRY(options.Choose("granularity", {"grapheme", "word", "sentence"}, "grapheme"));

    Segmenter segmenter;
    segmenter.locale_ = locale.name();
    segmenter.granularity_ = granularity;
    segmenter.model_ =
        TRY(Cached<IcuBreaks>(vm, KeyOf({segmenter.locale_, granularity}), [&](IcuBreaks& made) {
          IcuStatus status;
          made.reset(ubrk_open(granularity == "grapheme" ? UBRK_CHARACTER
                               : granularity == "word"   ? UBRK_WORD
                                                         : UBRK_SENTENCE,
                               locale.effective().IcuId().c_str(), nullptr, 0, status));
          return status.Check(vm);
        }));
    return segmenter;
  }

  void Describe(Record& record) const {
    record.Add("locale", locale_);
    record.Add("granularity", granularity_);
  }

  static Result<Value> Segment(Isolate& vm, Arguments args) {
    const Segmenter* const self = TRY(ReceiverState<Segmenter>(vm, args));
    String* const input = TRY(ToString(vm, args[0]));
    IcuStatus status;
    const auto text = std::make_shared<SegmentedText>();
    text->units = input->ToUtf16();
    text->has_words = self->granularity_ == "word";
    text->breaks.reset(ubrk_clone(self->model_->get(), status));
    TRY(status.Check(vm));
    ubrk_setText(text->breaks.get(), text->units.data(), static_cast<int32_t>(input->length),
                 status);
    TRY(status.Check(vm));
    JSIntlObject* const segments =
        NewIntlObject(vm, *MadeOnce<NewSegmentsPrototype>(vm), Segments{text},
                      kUsualOwnedBytes + input->length * sizeof(char16_t));
    segments->attachment = input;
    return segments;
  }

 private:
  std::string locale_;
  Choice granularity_;
  // Each string gets a clone.
  std::shared_ptr<IcuBreaks> model_;
};

}  // namespace

void InstallSegmenter(Isolate& vm, Installer& intl) {
  InstallService(vm, intl, "Segmenter", 0, ConstructService<Segmenter>, ResolvedOptions<Segmenter>)
      .Method("segment", 1, Segmenter::Segment);
}

}  // namespace tickvm::js::intl
