// The replacement text of `replace`, with its $ patterns worked out once for all matches.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>

#include "vm/heap/handles.h"
#include "vm/objects/string.h"
#include "vm/objects/string_limit.h"

namespace tickvm::js {

// Whether `text` replaces every match as it stands.
bool IsLiteralReplacement(String* text);

// `subject` with the units from `start` to `end` replaced. It shares long text and does not
// collect.
Result<String*> SpliceString(Isolate& vm, String* subject, uint32_t start, uint32_t end,
                             String* replacement);

// Builds `subject` with a series of ranges replaced, from left to right.
class ReplacedString {
 public:
  explicit ReplacedString(Handle<String> subject) : subject_(subject) {}

  // Returns where to append the range's replacement.
  StringBuilder& Replace(uint32_t start, uint32_t end) {
    if (start > copied_) text_.Append(subject_->View().Sub(copied_, start - copied_));
    copied_ = end;
    return text_;
  }
  Result<void> Replace(Isolate& vm, uint32_t start, uint32_t end, String* replacement) {
    Replace(start, end).Append(replacement);
    return CheckStringLength(vm, text_);
  }
  Result<String*> Finish(Isolate& vm) {
    return Replace(subject_->length, subject_->length).Finish(vm);
  }

 private:
  Handle<String> subject_;
  StringBuilder text_;
  uint32_t copied_ = 0;
};

class Substitution {
 public:
  // `group_count` includes group 0, the whole match.
  Substitution(Handle<String> text, uint64_t group_count, bool has_names);

  // For the match from `start` to `end`. `append_group` takes a group's number. `append_named`
  // takes its name and returns a Result<void>; this collects only if it does.
  template <typename AppendGroup, typename AppendNamed>
  Result<void> Expand(StringBuilder& out, Handle<String> subject, uint32_t start, uint32_t end,
                      AppendGroup append_group, AppendNamed append_named) const {
    for (const Part& part : parts_) {
      switch (part.kind) {
        case Kind::kLiteral:
          out.Append(text_->View().Sub(part.value, part.length));
          break;
        case Kind::kPrefix:
          out.Append(subject->View().Sub(0, start));
          break;
        case Kind::kSuffix:
          out.Append(subject->View().Sub(end, subject->length - end));
          break;
        case Kind::kGroup:
          append_group(part.value);
          break;
        case Kind::kNamedGroup:
          TRY(append_named(text_->View().Sub(part.value, part.length)));
          break;
      }
      TRY(CheckStringLength(subject->isolate(), out));
    }
    return {};
  }

 private:
  enum class Kind : uint8_t { kLiteral, kPrefix, kSuffix, kGroup, kNamedGroup };
  struct Part {
    Kind kind;
    // A group's number, or where a literal or a name starts in the text.
    uint32_t value = 0;
    uint32_t length = 0;
  };

  Handle<String> text_;
  absl::InlinedVector<Part, 8> parts_;
};

}  // namespace tickvm::js
