#include "vm/regexp/pattern.h"

#include <absl/strings/ascii.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>
#include <utility>

#include "vm/regexp/regexp_compiler.h"
#include "vm/regexp/regexp_interpreter.h"
#include "vm/regexp/regexp_parser.h"

namespace tickvm::regexp {
namespace {

// What generating and mapping machine code costs, in interpreted steps.
constexpr int64_t kFuelPerProgram = 4000;
constexpr int64_t kFuelPerInstruction = 60;
constexpr int64_t kEndlessFuel = std::numeric_limits<int64_t>::max();

// Pages of these are touched only as the stack grows into them.
constexpr size_t kUsualStackBytes = 1 << 20;
constexpr size_t kStackGrowth = 16;

// What parsing and compiling plain text costs, in units searched, and what one search costs at
// least.
constexpr int64_t kPlainSearchBudget = 2000;
constexpr int64_t kCostOfPlainSearch = 20;

// Whether the pattern matches its own text and nothing else, wherever that occurs.
bool IsPlainText(std::u16string_view source, Flags flags) {
  constexpr size_t kMaxLength = 64;
  const auto is_plain = [](char16_t unit) {
    if (unit >= 0x80) return !U16_IS_SURROGATE(unit);
    return absl::ascii_isalnum(unit) || std::strchr("^$\\.*+?()[]{}|", unit) == nullptr;
  };
  return !flags.Has(Flag::kIgnoreCase) && !flags.Has(Flag::kSticky) && !source.empty() &&
         source.size() <= kMaxLength && std::ranges::all_of(source, is_plain);
}

}  // namespace

absl::StatusOr<Pattern> Pattern::New(std::u16string_view source, Flags flags) {
  if (IsPlainText(source, flags)) return Pattern(source, flags);
  absl::StatusOr<Tree> tree = Parse(source, flags);
  if (!tree.ok()) return tree.status();
  return Pattern(source, flags, *std::move(tree));
}

Pattern::Pattern(std::u16string_view source, Flags flags, Tree tree)
    : source_(source),
      flags_(flags),
      group_count_(tree.group_count),
      names_(std::move(tree.names)),
      tree_(std::make_unique<Tree>(std::move(tree))) {}

Pattern::Pattern(std::u16string_view plain_text, Flags flags)
    : source_(plain_text),
      flags_(flags),
      group_count_(1),
      plain_search_budget_(kPlainSearchBudget) {}

Matcher::Matcher(InterruptSource interrupt, UseMachineCode policy)
    : policy_(policy), workspace_{nullptr, nullptr, interrupt} {
  ResizeStack(kUsualStackBytes);
}

// Without the memory the stack is empty, and the next match overflows it.
void Matcher::ResizeStack(size_t bytes) {
  const size_t count = bytes / sizeof(BacktrackEntry);
  stack_.reset(new (std::nothrow) BacktrackEntry[count]);
  workspace_.stack = stack_.get();
  workspace_.stack_end = stack_ ? stack_.get() + count : nullptr;
}

[[gnu::noinline]] std::optional<Outcome> Matcher::TrySearchPlainText(Pattern& pattern,
                                                                     Subject subject,
                                                                     uint32_t start) {
  pattern.plain_search_budget_ -= kCostOfPlainSearch + subject.length - start;
  if (pattern.plain_search_budget_ < 0 || policy_ == UseMachineCode::kAlways) return std::nullopt;
  const std::u16string& text = pattern.source_;
  const auto search = [&](const auto* units) {
    return std::search(units + start, units + subject.length, text.begin(), text.end()) - units;
  };
  const ptrdiff_t found = subject.encoding == Encoding::kLatin1
                              ? search(static_cast<const uint8_t*>(subject.units))
                              : search(static_cast<const char16_t*>(subject.units));
  if (found == subject.length) return Outcome::kNoMatch;
  registers_.assign({static_cast<int32_t>(found), static_cast<int32_t>(found + std::ssize(text))});
  return Outcome::kMatch;
}

[[gnu::noinline]] void Matcher::Prepare(Pattern& pattern, Encoding encoding) const {
  Pattern::Form& form = pattern.forms_[static_cast<size_t>(encoding)];
  const std::unique_ptr<Tree> kept = std::move(pattern.tree_);
  Tree tree = kept ? std::move(*kept) : *Parse(pattern.source_, pattern.flags_);
  form.program = Compile(std::move(tree), pattern.flags_, encoding);
  if (policy_ == UseMachineCode::kNever) form.fuel = kEndlessFuel;
  if (policy_ == UseMachineCode::kWhenHot) {
    form.fuel = kFuelPerProgram + kFuelPerInstruction * std::ssize(form.program.code);
  }
}

inline Outcome Matcher::Run(const Pattern& pattern, Pattern::Form& form, Subject subject,
                            uint32_t start) {
  for (int32_t group = 1, count = pattern.group_count_; group < count; ++group) {
    registers_[2 * group] = registers_[2 * group + 1] = -1;
  }
  if (form.entry == nullptr) return RunCold(pattern, form, subject, start);
  return form.entry(registers_.data(), subject.units, subject.length, start, &workspace_);
}

[[gnu::noinline]] Outcome Matcher::RunCold(const Pattern& pattern, Pattern::Form& form,
                                           Subject subject, uint32_t start) {
  const std::optional<Outcome> outcome = Interpret(form.program, registers_.data(), subject.units,
                                                   subject.length, start, workspace_, form.fuel);
  if (outcome) return *outcome;
  form.machine_code = MachineCode::New(form.program);
  if (form.machine_code) {
    form.entry = form.machine_code->entry();
    if (pattern.on_machine_code) pattern.on_machine_code(form.machine_code->bytes());
  }
  form.fuel = kEndlessFuel;
  return Run(pattern, form, subject, start);
}

// Starting again wastes a small fraction of the work, and lets machine code be a leaf.
[[gnu::noinline]] Outcome Matcher::RunWithLargerStacks(const Pattern& pattern, Pattern::Form& form,
                                                       Subject subject, uint32_t start) {
  Outcome outcome = Outcome::kStackOverflow;
  for (size_t bytes = kUsualStackBytes * kStackGrowth;
       outcome == Outcome::kStackOverflow && bytes <= kMaxBacktrackBytes; bytes *= kStackGrowth) {
    ResizeStack(bytes);
    outcome = Run(pattern, form, subject, start);
  }
  ResizeStack(kUsualStackBytes);
  return outcome;
}

Outcome Matcher::Match(Pattern& pattern, Subject subject, uint32_t start) {
  Pattern::Form& form = pattern.forms_[static_cast<size_t>(subject.encoding)];
  const Program& program = form.program;
  if (program.code.empty()) {
    if (const auto outcome = TrySearchPlainText(pattern, subject, start)) return *outcome;
    Prepare(pattern, subject.encoding);
  }
  const size_t register_count = program.register_count + MachineCode::kExtraRegisters;
  if (registers_.size() < register_count) registers_.resize(register_count);

  start = std::max<int64_t>(start, int64_t{subject.length} - program.max_distance_from_end);
  if (subject.encoding == Encoding::kUtf16 && program.flags.Has(Flag::kUnicode) &&
      start < subject.length) {
    U16_SET_CP_START(static_cast<const char16_t*>(subject.units), 0, start);
  }

  const int32_t group_count = pattern.group_count_;
  Outcome outcome = Run(pattern, form, subject, start);
  if (outcome == Outcome::kStackOverflow) {
    outcome = RunWithLargerStacks(pattern, form, subject, start);
  }
  if (outcome != Outcome::kMatch) return outcome;
  for (int32_t group = 1; group < group_count; ++group) {
    int32_t* const ends = &registers_[2 * group];
    if ((ends[0] | ends[1]) < 0) ends[0] = ends[1] = -1;
  }
  return outcome;
}

}  // namespace tickvm::regexp
