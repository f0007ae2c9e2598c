#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <fstream>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "vm/regexp/pattern.h"
#include "vm/regexp/regexp_parser.h"

namespace tickvm::regexp {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Text = std::u16string;

constexpr char kUnset[] = "(unset)";
const std::atomic<uint32_t> kNeverInterrupted = 0;

Pattern Compiled(const Text& source, const Text& flags = u"") {
  return Pattern::New(source, *Flags::Parse(flags)).value();
}

Subject Wide(const Text& text) {
  return {text.data(), static_cast<uint32_t>(text.size()), Encoding::kUtf16};
}

Subject Narrow(const std::string& text) {
  return {text.data(), static_cast<uint32_t>(text.size()), Encoding::kLatin1};
}

// The ends of each group, which must be the same in both tiers and in every encoding that fits.
std::vector<int32_t> Captures(const Text& source, const Text& flags, const Text& text,
                              uint32_t start = 0) {
  const std::string latin1(text.begin(), text.end());
  std::vector<Subject> subjects = {Wide(text)};
  if (std::all_of(text.begin(), text.end(), [](char16_t unit) { return unit <= kMaxLatin1; })) {
    subjects.push_back(Narrow(latin1));
  }
  std::vector<std::vector<int32_t>> results;
  for (const UseMachineCode policy : {UseMachineCode::kNever, UseMachineCode::kAlways}) {
    Pattern pattern = Compiled(source, flags);
    Matcher matcher({&kNeverInterrupted, 1}, policy);
    for (const Subject subject : subjects) {
      const bool matched = matcher.Match(pattern, subject, start) == Outcome::kMatch;
      results.emplace_back(matcher.captures(),
                           matcher.captures() + (matched ? 2 * pattern.group_count() : 0));
      EXPECT_EQ(results.back(), results.front())
          << "/" << Abbreviate(source) << "/" << Abbreviate(flags) << " on " << Abbreviate(text);
    }
    EXPECT_EQ(pattern.HasMachineCode(Encoding::kLatin1),
              policy == UseMachineCode::kAlways && subjects.size() == 2);
  }
  return results.front();
}

std::vector<std::string> Exec(const Text& source, const Text& text, const Text& flags = u"") {
  const std::vector<int32_t> ends = Captures(source, flags, text);
  std::vector<std::string> groups;
  for (size_t i = 0; i < ends.size(); i += 2) {
    groups.push_back(ends[i] < 0 ? kUnset
                                 : Abbreviate(text.substr(ends[i], ends[i + 1] - ends[i])));
  }
  return groups;
}

std::string ErrorOf(const Text& source, const Text& flags = u"") {
  return std::string(CheckSyntax(source, flags).message());
}

TEST(RegExpSyntaxTest, NamesTheCauseOfAnError) {
  EXPECT_EQ(ErrorOf(u"a**"), "Invalid regular expression: /a**/: Nothing to repeat");
  EXPECT_THAT(ErrorOf(u"(a"), HasSubstr("Unterminated group"));
  EXPECT_THAT(ErrorOf(u"a)"), HasSubstr("Unmatched ')'"));
  EXPECT_THAT(ErrorOf(u"[z-a]"), HasSubstr("Range out of order"));
  EXPECT_THAT(ErrorOf(u"a{2,1}"), HasSubstr("numbers out of order"));
  EXPECT_THAT(ErrorOf(u"(?<a>.)(?<a>.)"), HasSubstr("Duplicate capture group name"));
  EXPECT_THAT(ErrorOf(u"(?<a>.)\\k<b>"), HasSubstr("Invalid named capture referenced"));
  EXPECT_THAT(ErrorOf(u"(?<=a)+"), HasSubstr("Nothing to repeat"));
  EXPECT_EQ(ErrorOf(u"a", u"gg"), "Invalid regular expression flags 'gg'");
}

TEST(RegExpSyntaxTest, AllowsAnnexBFormsOnlyWithoutTheUnicodeFlag) {
  for (const Text source : {u"]", u"{", u"a{1", u"\\8", u"\\1", u"\\c", u"[\\d-a]", u"\\k", u"\\-",
                            u"(?=a)*", u"\\u12", u"\\p{"}) {
    EXPECT_EQ(ErrorOf(source), "");
    EXPECT_NE(ErrorOf(source, u"u"), "") << Abbreviate(source);
  }
  EXPECT_THAT(Exec(u"\\101\\8\\c", u"A8\\c"), ElementsAre("A8\\c"));
}

TEST(RegExpSyntaxTest, TakesOnlyExactPropertyNames) {
  for (const Text name :
       {u"L", u"Lowercase_Letter", u"gc=Nd", u"Script=Greek", u"scx=Grek", u"Any"}) {
    EXPECT_EQ(ErrorOf(u"\\p{" + name + u"}", u"u"), "");
  }
  for (const Text name :
       {u"l", u"lowercase_letter", u"Greek", u"sc=greek", u"Hyphen", u" L", u""}) {
    EXPECT_THAT(ErrorOf(u"\\p{" + name + u"}", u"u"), HasSubstr("Invalid property name"));
  }
}

TEST(RegExpSyntaxTest, RefusesPatternsPastTheLimits) {
  const auto nested = [](size_t depth) { return Text(depth, '(') + u"a" + Text(depth, ')'); };
  EXPECT_EQ(Exec(nested(kMaxGroupNesting), u"a").size(), kMaxGroupNesting + 1);
  EXPECT_THAT(ErrorOf(nested(kMaxGroupNesting + 1)), HasSubstr("nest deeper than 256"));
  EXPECT_THAT(ErrorOf(nested(100'000)), HasSubstr("nest deeper than 256"));
  EXPECT_THAT(ErrorOf(Text(kMaxPatternLength + 1, 'a')), HasSubstr("Longer than 1048576"));
}

TEST(RegExpMatchTest, PrefersEarlierAlternativesAndHonoursGreed) {
  EXPECT_THAT(Exec(u"((a)|(ab))((c)|(bc))", u"abc"),
              ElementsAre("abc", "a", "a", kUnset, "bc", kUnset, "bc"));
  EXPECT_THAT(Exec(u"a[a-z]{2,4}", u"abcdefghi"), ElementsAre("abcde"));
  EXPECT_THAT(Exec(u"a[a-z]{2,4}?", u"abcdefghi"), ElementsAre("abc"));
  EXPECT_THAT(Exec(u"(aa|aabaac|ba|b|c)*", u"aabaac"), ElementsAre("aaba", "ba"));
}

TEST(RegExpMatchTest, EachTurnOfALoopStartsWithItsGroupsUnset) {
  EXPECT_THAT(Exec(u"(z)((a+)?(b+)?(c))*", u"zaacbbbcac"),
              ElementsAre("zaacbbbcac", "z", "ac", "a", kUnset, "c"));
  EXPECT_THAT(Exec(u"^(?:(a)|b)*\\1$", u"aba"), IsEmpty());
}

TEST(RegExpMatchTest, AnOptionalTurnMayNotBeEmpty) {
  EXPECT_THAT(Exec(u"(a*)*", u"b"), ElementsAre("", kUnset));
  EXPECT_THAT(Exec(u"(a*)b\\1+", u"baaaac"), ElementsAre("b", ""));
  EXPECT_THAT(Exec(u"(?:){2000000000}a", u"a"), ElementsAre("a"));
}

TEST(RegExpMatchTest, LookaroundIsAtomicAndLookbehindReadsBackward) {
  EXPECT_THAT(Exec(u"(?=(a+))a*b\\1", u"baaabac"), ElementsAre("aba", "a"));
  EXPECT_THAT(Exec(u"(.*?)a(?!(a+)b\\2c)\\2(.*)", u"baaabaac"),
              ElementsAre("baaabaac", "ba", kUnset, "abaac"));
  EXPECT_THAT(Exec(u"(?<=(\\d+)(\\d+))$", u"1053"), ElementsAre("", "1", "053"));
  EXPECT_THAT(Exec(u"(?<=\\1(a))b", u"ab aab"), ElementsAre("b", "a"));
}

TEST(RegExpMatchTest, IgnoresCaseByUpperCasingOrWithUnicodeByFolding) {
  EXPECT_THAT(Exec(u"\u00e9[\u03c3]", u"\u00c9\u03c2", u"i"), Not(IsEmpty()));
  EXPECT_THAT(Exec(u"k", u"\u212a", u"i"), IsEmpty());
  EXPECT_THAT(Exec(u"k\\w", u"\u212a\u017f", u"iu"), Not(IsEmpty()));
  EXPECT_THAT(Exec(u"\u039c", u"\u00b5", u"i"), Not(IsEmpty()));
  EXPECT_THAT(Exec(u"[^a]", u"A", u"i"), IsEmpty());
  EXPECT_THAT(Exec(u"(.)\\1", u"\U00010400\U00010428", u"iu"), Not(IsEmpty()));
}

TEST(RegExpMatchTest, TheUnicodeFlagNeverSplitsAPair) {
  const Text face = u"\U0001F600";
  EXPECT_THAT(Captures(u".", u"", face), ElementsAre(0, 1));
  EXPECT_THAT(Captures(u".", u"u", face), ElementsAre(0, 2));
  EXPECT_THAT(Captures(u".", u"uy", face, 1), ElementsAre(0, 2));
  EXPECT_THAT(Captures(u"\\ude00", u"u", face), IsEmpty());
  EXPECT_THAT(Captures(u"(.*)(.)", u"u", face + face), ElementsAre(0, 4, 0, 2, 2, 4));
}

TEST(RegExpMatchTest, FindsAMatchAtAnyDistanceFromEitherEnd) {
  for (int32_t before = 0; before < 40; ++before) {
    for (const size_t after : {0, 1, 15, 16}) {
      const Text text = Text(before, 'x') + u"xyz" + Text(after, 'z');
      EXPECT_THAT(Captures(u"xyz", u"", text), ElementsAre(before, before + 3));
      EXPECT_THAT(Captures(u"[^y]*", u"", text), ElementsAre(0, before + 1));
    }
  }
}

class RandomPatterns {
 public:
  explicit RandomPatterns(uint32_t seed) : random_(seed) {}

  Text Pick(std::initializer_list<const char16_t*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  Text Source(int depth) {
    Text source;
    for (uint32_t terms = 1 + random_() % 3; terms > 0; --terms) {
      source += Pick({u"", u"", u"", u"", u"", u"", u"", u"", u"|", u"|", u"^", u"$", u"\\b"});
      if (depth > 0 && random_() % 6 == 0) {
        source += Pick({u"(?=", u"(?!", u"(?<=", u"(?<!"}) + Source(depth - 1) + u")";
        continue;
      }
      source += depth > 0 && random_() % 2 == 0
                    ? Pick({u"(", u"(?:"}) + Source(depth - 1) + u")"
                    : Pick({u"a", u"b", u"A", u".", u"\\w", u"\\s", u"[^a]", u"\\1", u"\u03c3"});
      source += Pick({u"", u"", u"", u"*", u"+", u"?", u"*?", u"+?", u"{2}", u"{1,3}"});
    }
    return source;
  }

  Text Input() {
    Text text;
    for (uint32_t units = random_() % 12; units > 0; --units) {
      text += random_() % 20 == 0 ? Pick({u"\u03a3", u"\U0001F600"})
                                  : Pick({u"a", u"a", u"b", u"A", u" ", u"\n"});
    }
    return text;
  }

 private:
  std::mt19937 random_;
};

TEST(RegExpTierTest, MachineCodeAgreesWithTheInterpreterOnRandomPatterns) {
  RandomPatterns random(1);
  int matches = 0;
  for (int i = 0; i < 1000 && !HasFailure(); ++i) {
    const Text source = random.Source(2) + u"()";
    const Text flags = random.Pick({u"", u"i", u"m", u"u", u"isu", u"y"});
    matches += !Captures(source, flags, random.Input()).empty();
  }
  EXPECT_GT(matches, 200);
  EXPECT_LT(matches, 800);
}

TEST(RegExpTierTest, OnlyAHotPatternGetsMachineCodeAndItIsNeverWritable) {
  Pattern pattern = Compiled(u"b+c");
  Matcher matcher({&kNeverInterrupted, 1}, UseMachineCode::kWhenHot);
  EXPECT_EQ(matcher.Match(pattern, Narrow("abc"), 0), Outcome::kMatch);
  EXPECT_FALSE(pattern.HasMachineCode(Encoding::kLatin1));
  EXPECT_EQ(matcher.Match(pattern, Narrow(std::string(100'000, 'a') + "bc"), 0), Outcome::kMatch);
  EXPECT_EQ(matcher.captures()[0], 100'000);
  EXPECT_TRUE(pattern.HasMachineCode(Encoding::kLatin1));

  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) EXPECT_THAT(line, Not(HasSubstr(" rwx")));
}

TEST(RegExpLimitTest, BacktrackingMemoryGrowsUpToItsLimit) {
  Pattern pattern = Compiled(u"^(?:a|ab)*.$");
  Matcher matcher({&kNeverInterrupted, 1}, UseMachineCode::kAlways);
  const size_t limit = kMaxBacktrackBytes / sizeof(BacktrackEntry);
  EXPECT_EQ(matcher.Match(pattern, Narrow(std::string(limit, 'a')), 0), Outcome::kStackOverflow);
  EXPECT_EQ(matcher.Match(pattern, Narrow(std::string(limit / 64, 'a')), 0), Outcome::kMatch);
}

TEST(RegExpLimitTest, AnInterruptEndsARunawayMatch) {
  for (const UseMachineCode policy : {UseMachineCode::kNever, UseMachineCode::kAlways}) {
    std::atomic<uint32_t> word = 1;
    Pattern pattern = Compiled(u"(a*)*b");
    Matcher matcher({&word, 2}, policy);
    EXPECT_EQ(matcher.Match(pattern, Narrow("ab"), 0), Outcome::kMatch);
    const std::jthread interrupter([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      word = 2;
    });
    EXPECT_EQ(matcher.Match(pattern, Narrow(std::string(100, 'a')), 0), Outcome::kInterrupted);
  }
}

}  // namespace
}  // namespace tickvm::regexp
