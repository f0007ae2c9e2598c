#include "profiler/unwind/sample_decoder.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>

#include "profiler/signal/safe_stack_iterator.h"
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

UnwindFrame InnermostFrameOf(const signal_safe::StretchCopy& copy) {
  UnwindFrame frame{.pc = static_cast<Word>(copy.pc),
                    .sp = static_cast<Word>(copy.sp),
                    .link = copy.interruption.link,
                    .pause = copy.interruption.pause};
  if (kFramePointerCount > 1) frame.fp.back() = copy.interruption.thumb_fp;
  frame.fp.front() = copy.fp;
  return frame;
}

// The code that starts a fiber has no caller, and seldom a rule that says so. It is known by its
// place: above it there is room only for a record of the fiber's registers.
bool IsAtBaseOfFiber(const UnwindFrame& frame, const StackCopy& stack) {
  constexpr Word kLargestFiberRecord = 1024;
  return stack.bytes.size() < signal_safe::kMaxCopiedBytes &&
         frame.sp + kLargestFiberRecord >= stack.start + stack.bytes.size();
}

WalkEnd WalkEndOfStop(NativeUnwinder::Stop stop) {
  switch (stop) {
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
          UnwindStretch(operand, copy, {next, static_cast<size_t>(copy.word_count)}, sample);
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
  UnwindFrame frame = InnermostFrameOf(copy);
  const StackCopy stack{frame.sp, std::as_bytes(words)};
  const bool is_vm_only = !(flags & (signal_safe::kHasHostCall | signal_safe::kOutermost));
  // Code in no library that runs under a named frame is taken for a leaf that the frame stands
  // for. The VM's regular expressions are; a host's own generated code may not be.
  if (!placed_.empty() && !words.empty() && frame.pc != 0 &&
      !unwinder_.libraries().Find(frame.pc)) {
    NativeUnwinder::LeaveLeaf(stack, frame);
    frame.is_guessed = true;
    if (is_vm_only) {
      // The function that entered the leaf would otherwise be shown as the one at work.
      const size_t depth = sample.stack.size();
      unwinder_.Unwind(stack, placed_.front().place, frame, sample.stack);
      sample.stack.resize(depth);
    }
  }
  // Returns nothing on reaching the VM's code, where the stretch ends.
  const auto unwind = [&](Word limit) -> std::optional<Stop> {
    const size_t depth = sample.stack.size();
    const Stop stop = unwinder_.Unwind(stack, limit, frame, sample.stack);
    if (flags & signal_safe::kOutermost) return stop;
    // If the VM's code is part of a library, the unwinder has gone on into it.
    const auto is_vm_code = [&](Address pc) {
      return std::ranges::any_of(copy.vm_code,
                                 [&](AddressRange code) { return code.Contains(pc); });
    };
    const auto end = std::find_if(sample.stack.begin() + depth, sample.stack.end(), is_vm_code);
    if (end == sample.stack.end() && !is_vm_code(frame.pc)) return stop;
    sample.stack.erase(end, sample.stack.end());
    return std::nullopt;
  };
  std::optional<Stop> stop = Stop::kAtLimit;
  auto placed = placed_.begin();
  for (; placed != placed_.end() && (stop = unwind(placed->place)) == Stop::kAtLimit; ++placed) {
    sample.stack.push_back(placed->identity);
  }
  placed_.erase(placed_.begin(), placed);
  if (stop == Stop::kAtLimit) stop = unwind(NativeUnwinder::kNoLimit);

  if (stop == Stop::kOutsideLibraries && frame.pc == copy.pc && frame.pc != 0) {
    sample.stack.push_back(frame.pc);  // Foreign generated code; a code event may yet name it.
  }
  if ((flags & signal_safe::kOnFiber) && IsAtBaseOfFiber(frame, stack)) stop = Stop::kOutermost;
  // A gap or a guess in the VM's own frames is none in what a profile shows.
  if (is_vm_only) return;
  if (stop && stop != Stop::kOutermost) {
    sample.walk_end = WalkEndOfStop(*stop);
    if (!(flags & signal_safe::kOutermost)) sample.stack.push_back(kOmittedFrames);
  } else if (frame.is_guessed && sample.walk_end == WalkEnd::kComplete) {
    sample.walk_end = WalkEnd::kGuessed;
  }
}

void SampleDecoder::FlushPlacedFrames(DecodedSample& sample) {
  for (const PlacedFrame& frame : placed_) sample.stack.push_back(frame.identity);
  placed_.clear();
}

}  // namespace tickvm
