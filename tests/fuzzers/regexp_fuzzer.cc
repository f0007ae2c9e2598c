// The input is a line of flags, a line with a pattern, and a subject. The interpreter and the
// machine code must find the same match, in each encoding that the subject fits.

#include <sys/time.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <optional>
#include <vector>

#include "tests/fuzzers/fuzzer.h"
#include "vm/regexp/pattern.h"
#include "vm/regexp/regexp_parser.h"

namespace tickvm::regexp {
namespace {

std::atomic<uint32_t> out_of_time = 0;

std::u16string TakeLine(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return WidenWithOddUnits(line);
}

// The ends of the groups, or nothing if the match was given up: backtracking may take for ever.
std::optional<std::vector<int32_t>> FindMatch(Pattern& pattern, UseMachineCode policy,
                                              Subject subject) {
  constexpr itimerval kCpuTime = {.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = 10'000}};
  std::signal(SIGVTALRM, [](int) { out_of_time = 1; });
  setitimer(ITIMER_VIRTUAL, &kCpuTime, nullptr);
  out_of_time = 0;
  Matcher matcher({&out_of_time, 1}, policy);
  const Outcome outcome = matcher.Match(pattern, subject, 0);
  if (outcome == Outcome::kNoMatch) return std::vector<int32_t>();
  if (outcome != Outcome::kMatch) return std::nullopt;
  const int32_t* const ends = matcher.captures();
  for (int32_t i = 0; i < 2 * pattern.group_count(); i += 2) {
    Require(ends[i] == -1
                ? ends[i + 1] == -1
                : 0 <= ends[i] && ends[i] <= ends[i + 1] && ends[i + 1] <= int64_t{subject.length},
            "a group is unset or lies in the subject");
  }
  return std::vector(ends, ends + 2 * ptrdiff_t{pattern.group_count()});
}

void CompareTiers(std::string_view input) {
  const std::u16string letters = TakeLine(input);
  const std::u16string source = TakeLine(input);
  const bool is_valid = CheckSyntax(source, letters).ok();
  const std::optional<Flags> flags = Flags::Parse(letters);
  Require(is_valid == (flags && Pattern::New(source, *flags).ok()),
          "a pattern compiles just if its syntax is good");
  if (!is_valid) return;

  // Vectors, because a string's terminator would hide a read past the end.
  const std::u16string text = WidenWithOddUnits(input);
  const std::vector<char16_t> wide(text.begin(), text.end());
  const std::vector<uint8_t> narrow(text.begin(), text.end());
  const auto length = static_cast<uint32_t>(text.size());
  std::vector<Subject> subjects = {{length ? wide.data() : u"", length, Encoding::kUtf16}};
  if (length > 0 && std::equal(wide.begin(), wide.end(), narrow.begin())) {
    subjects.push_back({narrow.data(), length, Encoding::kLatin1});
  }

  std::optional<std::vector<int32_t>> first;
  for (const UseMachineCode policy : {UseMachineCode::kNever, UseMachineCode::kAlways}) {
    Pattern pattern = *Pattern::New(source, *flags);
    for (const Subject subject : subjects) {
      const std::optional<std::vector<int32_t>> match = FindMatch(pattern, policy, subject);
      if (!match) return;
      if (!first) first = match;
      Require(match == first, "tiers and encodings agree");
    }
  }
}

}  // namespace
}  // namespace tickvm::regexp

void tickvm::Fuzz(std::string_view input) { regexp::CompareTiers(input); }
