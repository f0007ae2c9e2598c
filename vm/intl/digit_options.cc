#include "vm/intl/digit_options.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "vm/runtime/errors.h"

namespace tickvm::js::intl {
namespace {

constexpr int kMaxSignificantDigits = 21;
constexpr int kMaxFractionDigits = 100;
constexpr int kIncrements[] = {1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000};

std::string_view IcuRoundingMode(Choice mode) {
  constexpr std::pair<Choice, std::string_view> kModes[] = {
      {"ceil", "ceiling"},       {"floor", "floor"},           {"expand", "up"},
      {"trunc", "down"},         {"halfCeil", "half-ceiling"}, {"halfFloor", "half-floor"},
      {"halfExpand", "half-up"}, {"halfTrunc", "half-down"},   {"halfEven", "half-even"}};
  return std::ranges::find(kModes, mode, &std::pair<Choice, std::string_view>::first)->second;
}

// Such as "00##": the digits that always show, then those that may.
std::string DigitPattern(char required, DigitOptions::Range range) {
  return std::string(range.least, required).append(range.most - range.least, '#');
}

}  // namespace

Result<Choice> ReadNotation(const Options& options) {
  return options.Choose("notation", {"standard", "scientific", "engineering", "compact"},
                        "standard");
}

std::string NotationSkeleton(Choice notation, Choice compact_display) {
  if (notation == "compact") return std::string("compact-").append(compact_display);
  return std::string(notation == "standard" ? "notation-simple" : notation);
}

Result<DigitOptions> DigitOptions::Read(const Options& options, Range usual_fraction,
                                        Choice notation) {
  Isolate& vm = options.vm();
  DigitOptions digits;
  digits.integer_digits_ =
      TRY(options.Integer("minimumIntegerDigits", 1, kMaxSignificantDigits)).value_or(1);
  const Root least_fraction(vm, TRY(options.Read("minimumFractionDigits")));
  const Root most_fraction(vm, TRY(options.Read("maximumFractionDigits")));
  const Root least_significant(vm, TRY(options.Read("minimumSignificantDigits")));
  const Root most_significant(vm, TRY(options.Read("maximumSignificantDigits")));
  digits.increment_ =
      TRY(options.Integer("roundingIncrement", 1, std::ranges::max(kIncrements))).value_or(1);
  if (!std::ranges::binary_search(kIncrements, digits.increment_)) {
    return options.Refuse("roundingIncrement", std::to_string(digits.increment_));
  }
  digits.mode_ = TRY(options.Choose("roundingMode",
                                    {"ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor",
                                     "halfExpand", "halfTrunc", "halfEven"},
                                    "halfExpand"));
  digits.priority_ =
      TRY(options.Choose("roundingPriority", {"auto", "morePrecision", "lessPrecision"}, "auto"));
  digits.trailing_zeros_ =
      TRY(options.Choose("trailingZeroDisplay", {"auto", "stripIfInteger"}, "auto"));

  const bool needs_both = digits.priority_ != "auto";
  const bool has_significant =
      !least_significant->IsUndefined() || !most_significant->IsUndefined();
  const bool has_fraction = !least_fraction->IsUndefined() || !most_fraction->IsUndefined();
  if (needs_both || has_significant) {
    const int least = TRY(options.ToInteger("minimumSignificantDigits", least_significant, 1,
                                            kMaxSignificantDigits))
                          .value_or(1);
    const std::optional<int> most = TRY(options.ToInteger(
        "maximumSignificantDigits", most_significant, least, kMaxSignificantDigits));
    digits.significant_ = Range{least, most.value_or(kMaxSignificantDigits)};
  }
  if (needs_both || (!has_significant && (has_fraction || notation != "compact"))) {
    if (digits.increment_ != 1) usual_fraction.most = usual_fraction.least;
    TRY(digits.SettleFraction(options, least_fraction, most_fraction, usual_fraction));
  } else if (!has_significant) {
    // Compact numbers are whole, but keep two digits: 1.2K, 12K, 123K.
    digits.fraction_ = Range{0, 0};
    digits.significant_ = Range{1, 2};
    digits.priority_ = "morePrecision";
  }
  TRY(digits.CheckIncrement(vm));
  return digits;
}

Result<void> DigitOptions::SettleFraction(const Options& options, Handle<> least, Handle<> most,
                                          Range usual) {
  const std::optional<int> low =
      TRY(options.ToInteger("minimumFractionDigits", least, 0, kMaxFractionDigits));
  const std::optional<int> high =
      TRY(options.ToInteger("maximumFractionDigits", most, low.value_or(0), kMaxFractionDigits));
  fraction_ = Range{low.value_or(std::min(usual.least, high.value_or(usual.least))),
                    high.value_or(std::max(usual.most, low.value_or(0)))};
  return {};
}

Result<void> DigitOptions::CheckIncrement(Isolate& vm) const {
  if (increment_ == 1) return {};
  if (significant_) return ThrowTypeError(vm, "roundingIncrement applies only to fraction digits");
  if (fraction_->least == fraction_->most) return {};
  return ThrowRangeError(vm, "roundingIncrement needs equal minimum and maximum fraction digits");
}

std::string DigitOptions::PrecisionSkeleton() const {
  if (increment_ != 1) {
    const size_t places = fraction_->most;
    std::string step = std::to_string(increment_);
    if (step.size() <= places) step.insert(0, places + 1 - step.size(), '0');
    if (places != 0) step.insert(step.size() - places, ".");
    return "precision-increment/" + step;
  }
  if (!fraction_) return DigitPattern('@', *significant_);
  std::string text = "." + DigitPattern('0', *fraction_);
  if (significant_)
    text += "/" + DigitPattern('@', *significant_) + (priority_ == "morePrecision" ? "r" : "s");
  return text;
}

std::string DigitOptions::Skeleton() const {
  return PrecisionSkeleton()
      .append(trailing_zeros_ == "auto" ? "" : "/w")
      .append(" integer-width/*")
      .append(integer_digits_, '0')
      .append(" rounding-mode-")
      .append(IcuRoundingMode(mode_));
}

void DigitOptions::DescribeDigits(Record& record) const {
  record.Add("minimumIntegerDigits", integer_digits_);
  if (fraction_) {
    record.Add("minimumFractionDigits", fraction_->least);
    record.Add("maximumFractionDigits", fraction_->most);
  }
  if (significant_) {
    record.Add("minimumSignificantDigits", significant_->least);
    record.Add("maximumSignificantDigits", significant_->most);
  }
}

void DigitOptions::DescribeRounding(Record& record) const {
  record.Add("roundingIncrement", increment_);
  record.Add("roundingMode", mode_);
  record.Add("roundingPriority", priority_);
  record.Add("trailingZeroDisplay", trailing_zeros_);
}

}  // namespace tickvm::js::intl
