#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "vm/builtins/calendar.h"
#include "vm/builtins/date_text.h"
#include "vm/builtins/time_zone.h"
#include "vm/objects/string_units.h"

namespace tickvm::js {
namespace {

struct WrittenDate {
  using enum DateFields::Index;

  // A day past the end of its month rolls over, as in V8.
  bool IsValid() const {
    const bool is_midnight = fields[kHour] == 24 && fields[kMinute] == 0 && fields[kSecond] == 0 &&
                             fields[kMillisecond] == 0;
    return fields[kMonth] >= 0 && fields[kMonth] < 12 && fields[kDay] >= 1 && fields[kDay] <= 31 &&
           (fields[kHour] < 24 || is_midnight) && fields[kMinute] < 60 && fields[kSecond] < 60 &&
           fields[kMillisecond] < kMsPerSecond;
  }

  DateFields fields;
  // Minutes east of Greenwich; absent for local time.
  std::optional<double> offset;
};

class DateScanner {
 public:
  explicit DateScanner(StringView text) : text_(text) {}

  bool AtEnd() const { return position_ == text_.length; }
  // Zero at the end. What is not ASCII is a space or an underscore.
  char Peek() const {
    if (AtEnd()) return '\0';
    const char16_t unit = text_[position_];
    return unit < 0x80 ? static_cast<char>(unit) : IsWhiteSpace(unit) ? ' ' : '_';
  }
  bool AtLetter() const { return absl::ascii_isalpha(Peek()) || Peek() == '_'; }
  void Advance() { ++position_; }
  bool Accept(char expected) {
    if (absl::ascii_toupper(Peek()) != expected) return false;
    Advance();
    return true;
  }
  // Zero if there is none.
  int AcceptSign() { return Accept('+') ? 1 : -static_cast<int>(Accept('-')); }

  uint32_t CountDigits() const {
    DateScanner ahead = *this;
    while (absl::ascii_isdigit(ahead.Peek())) ahead.Advance();
    return ahead.position_ - position_;
  }
  // NaN unless there are that many, and at least one.
  double Digits(uint32_t count) {
    double value = count == 0 ? NAN : 0;
    for (; count > 0; --count, Advance()) {
      if (!absl::ascii_isdigit(Peek())) return NAN;
      value = value * 10 + (Peek() - '0');
    }
    return value;
  }
  double Number() { return Digits(CountDigits()); }
  // Reads the digits of a fraction of a second.
  double Milliseconds() {
    const uint32_t count = std::min(CountDigits(), 3U);
    const double value = Digits(count) * std::pow(10, 3 - count);
    Number();
    return value;
  }
  std::string UpperCaseWord() {
    std::string word;
    for (; AtLetter(); Advance()) word += absl::ascii_toupper(Peek());
    return word;
  }

 private:
  StringView text_;
  uint32_t position_ = 0;
};

// A field that is malformed is NaN.
std::optional<WrittenDate> ParseIsoDate(DateScanner in) {
  using enum DateFields::Index;
  WrittenDate date;
  DateFields& fields = date.fields;
  const int year_sign = in.AcceptSign();
  fields[kYear] = year_sign != 0 ? year_sign * in.Digits(6) : in.Digits(4);
  if (std::isnan(fields[kYear])) return std::nullopt;
  if (year_sign < 0 && fields[kYear] == 0) fields[kYear] = NAN;
  if (in.Accept('-')) {
    fields[kMonth] = in.Digits(2) - 1;
    if (in.Accept('-')) fields[kDay] = in.Digits(2);
  }
  if (!in.Accept('T')) {
    date.offset = 0;
    return in.AtEnd() && date.IsValid() ? std::optional(date) : std::nullopt;
  }
  fields[kHour] = in.Digits(2);
  fields[kMinute] = in.Accept(':') ? in.Digits(2) : NAN;
  if (in.Accept(':')) {
    fields[kSecond] = in.Digits(2);
    if (in.Accept('.')) fields[kMillisecond] = in.Milliseconds();
  }
  if (in.Accept('Z')) {
    date.offset = 0;
  } else if (const int sign = in.AcceptSign()) {
    const double hours = in.Digits(2);
    in.Accept(':');
    const double minutes = in.Digits(2);
    date.offset = hours < 24 && minutes < 60 ? sign * (hours * 60 + minutes) : NAN;
  }
  if (!in.AtEnd()) date.offset = NAN;
  return date;
}

// Takes the parts of a date in any order, and skips what is in parentheses.
class InformalDateParser {
 public:
  explicit InformalDateParser(StringView text) : in_(text) {}

  std::optional<WrittenDate> Parse() {
    while (!in_.AtEnd()) {
      if (!ReadPart()) return std::nullopt;
    }
    return AssignNumbers() ? std::optional(date_) : std::nullopt;
  }

 private:
  using enum DateFields::Index;

  bool ReadPart() {
    const char next = in_.Peek();
    if (absl::ascii_isdigit(next)) return ReadNumber();
    if (in_.AtLetter()) return ReadWord();
    if ((next == '+' || next == '-') && (has_time_ || date_.offset)) return ReadOffset();
    if ((next == '+' || next == ')') && !numbers_.empty()) return false;
    int depth = 0;
    do {
      depth += (in_.Peek() == '(') - (in_.Peek() == ')');
      in_.Advance();
    } while (depth > 0 && !in_.AtEnd());
    // After a month's name and a day, as toString() writes it, a minus belongs to the year.
    negative_ = next == '-' && after_space_ && month_ && numbers_.size() == 1;
    after_space_ = next == ' ';
    return true;
  }

  bool ReadNumber() {
    const uint32_t digits = in_.CountDigits();
    const double number = in_.Digits(digits);
    after_space_ = false;
    if (!in_.Accept(':')) {
      is_full_year_ = is_full_year_ || negative_;
      numbers_.push_back(std::exchange(negative_, false) ? -number : number);
      SkipDashInDate();
      return numbers_.size() <= 3;
    }
    date_.fields[kHour] = number;
    date_.fields[kMinute] = in_.CountDigits() == 0 ? 0 : in_.Number();
    if (in_.Accept(':')) {
      date_.fields[kSecond] = in_.Number();
      if (in_.Accept('.')) {
        date_.fields[kMillisecond] = in_.Milliseconds();
      } else if (in_.Accept(':')) {
        date_.fields[kMillisecond] = in_.Number();
      }
    }
    // Digits that cling to a time, as in "10:00:05,5", are no part of the date.
    if ((in_.Accept(',') || in_.Accept('.') || in_.Accept(':')) && in_.CountDigits() != 0) {
      return false;
    }
    return !std::exchange(has_time_, true);
  }

  // A dash that follows part of an unfinished date joins it to the next part, and begins no offset.
  void SkipDashInDate() {
    if (numbers_.size() + (month_ ? 1 : 0) < 3) in_.Accept('-');
  }

  bool ReadOffset() {
    const int sign = in_.AcceptSign();
    const uint32_t digits = in_.CountDigits();
    const double hours = in_.Digits(digits > 2 ? digits - 2 : digits);
    const double minutes = digits > 2 || in_.Accept(':') ? in_.Number() : 0;
    date_.offset = sign * (hours * 60 + minutes);
    return digits <= 4;
  }

  bool ReadWord() {
    static constexpr std::pair<std::string_view, int> kZoneHours[] = {
        {"Z", 0},    {"UT", 0},   {"UTC", 0},  {"GMT", 0},  {"EDT", -4}, {"EST", -5},
        {"CDT", -5}, {"CST", -6}, {"MDT", -6}, {"MST", -7}, {"PDT", -7}, {"PST", -8}};
    const std::string word = in_.UpperCaseWord();
    after_space_ = false;
    if (has_time_ && (word == "AM" || word == "PM")) {
      const double hour = date_.fields[kHour];
      date_.fields[kHour] = std::fmod(hour, 12) + (word == "PM" ? 12 : 0);
      return hour <= 12;
    }
    for (const auto& [name, hours] : kZoneHours) {
      if (word != name) continue;
      date_.offset = hours * 60;
      return true;
    }
    for (size_t month = 0; month < kMonthNames.size(); ++month) {
      const auto is_same_letter = [](char a, char b) { return absl::ascii_toupper(a) == b; };
      if (!std::ranges::equal(kMonthNames[month], std::string_view(word).substr(0, 3),
                              is_same_letter))
        continue;
      month_ = month;
      SkipDashInDate();
      return true;
    }
    // Such as the day of the week, but not the likes of "v2".
    return numbers_.empty() && !has_time_ && in_.CountDigits() == 0;
  }

  // The order is month, day, year unless the first number can be no day.
  bool AssignNumbers() {
    constexpr double kDefaultYear = 2001;
    if (numbers_.empty()) return false;
    std::optional<double> year;
    if (numbers_.front() < 1 || numbers_.front() > 31) {
      year = numbers_.front();
      numbers_.erase(numbers_.begin());
    }
    size_t next = 0;
    const auto take = [&](double otherwise) {
      return next < numbers_.size() ? numbers_[next++] : otherwise;
    };
    date_.fields[kMonth] = month_ ? *month_ : take(1) - 1;
    date_.fields[kDay] = take(1);
    double& full_year = date_.fields[kYear] = year ? *year : take(kDefaultYear);
    if (full_year < 100 && !is_full_year_) full_year += full_year < 50 ? 2000 : 1900;
    return next == numbers_.size();
  }

  DateScanner in_;
  WrittenDate date_;
  std::vector<double> numbers_;
  std::optional<double> month_;
  bool has_time_ = false;
  bool after_space_ = false;
  bool negative_ = false;
  bool is_full_year_ = false;
};

}  // namespace

double ParseDate(Isolate& vm, StringView text) {
  std::optional<WrittenDate> date = ParseIsoDate(DateScanner(text));
  if (!date) date = InformalDateParser(text).Parse();
  if (!date || !date->IsValid()) return NAN;
  const double time = TimeFromFields(date->fields);
  return TimeClip(date->offset ? time - *date->offset * kMsPerMinute : ToUtcTime(vm, time));
}

}  // namespace tickvm::js
