// The regular expression engine as the VM sees it. It knows nothing of the JavaScript heap.
//
// A Pattern is compiled for each encoding of subject that it meets: first to a Program, which is
// interpreted, then to machine code once interpreting has cost about as much as generating that.
// One that is plain text is not even parsed until searching for that text has cost about as much.
// Patterns and Matchers belong to one thread at a time.

#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/regexp/machine_code.h"
#include "vm/regexp/program.h"
#include "vm/regexp/regexp_ast.h"

namespace tickvm::regexp {

inline constexpr size_t kMaxBacktrackBytes = size_t{256} << 20;

// Shorter than kUnbounded.
struct Subject {
  const void* units;
  uint32_t length;
  Encoding encoding;
};

class Pattern {
 public:
  // Fails as CheckSyntax does.
  static absl::StatusOr<Pattern> New(std::u16string_view source, Flags flags);

  const std::u16string& source() const { return source_; }
  Flags flags() const { return flags_; }
  // Counts group 0, the whole match.
  int32_t group_count() const { return group_count_; }
  std::span<const GroupName> names() const { return names_; }
  bool HasMachineCode(Encoding encoding) const {
    return forms_[static_cast<size_t>(encoding)].entry != nullptr;
  }

  // Is told of each piece of machine code before it first runs. The code lasts as long as this.
  std::function<void(std::span<const std::byte>)> on_machine_code;

 private:
  friend class Matcher;

  struct Form {
    MachineCode::Entry entry = nullptr;
    int64_t fuel = 0;
    // Its `code` is empty until first used.
    Program program{};
    std::unique_ptr<MachineCode> machine_code;
  };

  Pattern(std::u16string_view source, Flags flags, Tree tree);
  Pattern(std::u16string_view plain_text, Flags flags);

  std::u16string source_;
  Flags flags_;
  int32_t group_count_;
  std::vector<GroupName> names_;
  // Kept for the first compilation; a second one parses again.
  std::unique_ptr<Tree> tree_;
  std::array<Form, 2> forms_;
  // Of plain text: how many more units may be searched before it is compiled.
  int64_t plain_search_budget_ = 0;
};

enum class UseMachineCode : uint8_t { kWhenHot, kNever, kAlways };

// Owns the memory that matches work in, so that a match allocates nothing.
class Matcher {
 public:
  Matcher(InterruptSource interrupt, UseMachineCode policy);

  // Finds the first match at or after `start`, or with the y flag exactly there.
  // `start` is at most the subject's length.
  Outcome Match(Pattern& pattern, Subject subject, uint32_t start);

  // After a match and until the next call: the start and end of each group, or -1 twice.
  const int32_t* captures() const { return registers_.data(); }

 private:
  std::optional<Outcome> TrySearchPlainText(Pattern& pattern, Subject subject, uint32_t start);
  void Prepare(Pattern& pattern, Encoding encoding) const;
  Outcome Run(const Pattern& pattern, Pattern::Form& form, Subject subject, uint32_t start);
  Outcome RunWithLargerStacks(const Pattern& pattern, Pattern::Form& form, Subject subject,
                              uint32_t start);
  Outcome RunCold(const Pattern& pattern, Pattern::Form& form, Subject subject, uint32_t start);
  void ResizeStack(size_t bytes);

  UseMachineCode policy_;
  std::vector<int32_t> registers_;
  std::unique_ptr<BacktrackEntry[]> stack_;
  Workspace workspace_;
};

}  // namespace tickvm::regexp
