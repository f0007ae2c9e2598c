#include "profiler/unwind/sample_decoder.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "profiler/stream/stream.h"

namespace tickvm {
namespace {

using signal_safe::OperandOf;
using signal_safe::Tag;
using signal_safe::TagOf;

// Returns the word after the label. An inner label has come first, and wins.
const Address* ReadLabel(Address sizes, const Address* text, std::vector<Label>& labels) {
  const auto take = [&text](size_t size) {
    const std::string_view taken(reinterpret_cast<const char*>(text), size);
    text += signal_safe::WordsFor(size);
    return taken;
  };
  const std::string_view key = take(sizes >> 8);
  const std::string_view value = take(sizes & 0xff);
  if (std::none_of(labels.begin(), labels.end(), [&](const Label& l) { return l.key == key; })) {
    labels.push_back({std::string(key), std::string(value)});
  }
  return text;
}

WalkEnd WalkEndOfStop(NativeUnwinder::Stop stop) {
  switch (stop) {
    case NativeUnwinder::Stop::kOutermost:
      return WalkEnd::kComplete;
    case NativeUnwinder::Stop::kBeyondCopy:
      return WalkEnd::kCopyExhausted;
    case NativeUnwinder::Stop::kCorrupt:
      return WalkEnd::kLeftStack;
    default:
      return WalkEnd::kNoUnwindRule;
  }
}

}  // namespace

void SampleDecoder::Decode(signal_safe::SampleWords words, DecodedSample& sample) {
  sample.stack.clear();
  sample.labels.clear();
  sample.walk_end = WalkEnd::kComplete;
  const Address* next = words.data();
  const Address* const end = next + words.size();
  while (next != end) {
    const Address* item =
        std::find_if(next, end, [](Address word) { return TagOf(word) != Tag::kFrame; });
    sample.stack.insert(sample.stack.end(), next, item);
    if (item == end) break;
    next = item + 1;
    const Address operand = OperandOf(*item);
    switch (TagOf(*item)) {
      case Tag::kPlacedFrame:
        placed_.push_back({operand, *next++});
        break;
      case Tag::kLabel:
        next = ReadLabel(operand, next, sample.labels);
        break;
      case Tag::kStretch:
        if (operand & signal_safe::kCopied) {
          signal_safe::StretchCopy copy;
          std::memcpy(static_cast<void*>(&copy), next, sizeof copy);
          next += signal_safe::kStretchCopyWords;
          UnwindStretch(operand, copy, {next, copy.word_count}, sample);
          next += copy.word_count;
        }
        FlushPlacedFrames(sample);
        break;
      default:
        sample.walk_end = static_cast<WalkEnd>(operand);
    }
  }
  FlushPlacedFrames(sample);
}

void SampleDecoder::UnwindStretch(Address flags, const signal_safe::StretchCopy& copy,
                                  signal_safe::SampleWords words, DecodedSample& sample) {
  using Stop = NativeUnwinder::Stop;
  const StackCopy stack{copy.sp, words};
  UnwindFrame frame{copy.pc, copy.sp, copy.fp};
  const bool is_vm_only = !(flags & (signal_safe::kHasHostCall | signal_safe::kOutermost));
  // Code in no library that runs under a named frame is a leaf that the frame stands for.
  if (!placed_.empty() && !words.empty() && frame.pc != 0 &&
      !unwinder_.libraries().Find(frame.pc)) {
    frame = {words[0] - 1, frame.sp + sizeof(Address), frame.fp};
    if (is_vm_only) {
      // The function that entered the leaf would otherwise be shown as the one at work.
      const size_t depth = sample.stack.size();
      unwinder_.Unwind(stack, placed_.front().place, frame, sample.stack);
      sample.stack.resize(depth);
    }
  }
  Stop stop = Stop::kAtLimit;
  auto placed = placed_.begin();
  for (; placed != placed_.end(); ++placed) {
    stop = unwinder_.Unwind(stack, placed->place, frame, sample.stack);
    if (stop != Stop::kAtLimit) break;
    sample.stack.push_back(placed->identity);
  }
  placed_.erase(placed_.begin(), placed);
  if (stop == Stop::kAtLimit) {
    stop = unwinder_.Unwind(stack, NativeUnwinder::kNoLimit, frame, sample.stack);
  }

  if (stop == Stop::kOutsideLibraries) {
    if (frame.sp == copy.sp && frame.pc != 0) {
      sample.stack.push_back(frame.pc);  // Foreign generated code; a code event may yet name it.
    } else if (copy.vm_code.Contains(frame.pc)) {
      return;
    }
  }
  // A gap in the VM's own frames is no gap in what a profile shows.
  if (stop == Stop::kOutermost) return;
  if (is_vm_only) return;
  sample.walk_end = WalkEndOfStop(stop);
  if (!(flags & signal_safe::kOutermost)) sample.stack.push_back(kOmittedFrames);
}

void SampleDecoder::FlushPlacedFrames(DecodedSample& sample) {
  for (const PlacedFrame& frame : placed_) sample.stack.push_back(frame.identity);
  placed_.clear();
}

}  // namespace tickvm
