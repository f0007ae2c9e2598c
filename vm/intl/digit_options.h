// The options that say how a number is rounded and padded, which NumberFormat and PluralRules
// share.
#pragma once

#include <optional>
#include <string>

#include "vm/intl/options.h"
#include "vm/intl/service.h"

namespace tickvm::js::intl {

Result<Choice> ReadNotation(const Options& options);
// In ICU's language of number skeletons.
std::string NotationSkeleton(Choice notation, Choice compact_display);

class DigitOptions {
 public:
  struct Range {
    int least;
    int most;
  };

  static Result<DigitOptions> Read(const Options& options, Range usual_fraction, Choice notation);

  std::string Skeleton() const;
  // `resolvedOptions` lists other things between these two.
  void DescribeDigits(Record& record) const;
  void DescribeRounding(Record& record) const;

 private:
  Result<void> SettleFraction(const Options& options, Handle<> least, Handle<> most, Range usual);
  Result<void> CheckIncrement(Isolate& vm) const;
  std::string PrecisionSkeleton() const;

  int integer_digits_ = 1;
  // One or both. With both, `priority_` says which wins.
  std::optional<Range> fraction_;
  std::optional<Range> significant_;
  int increment_ = 1;
  Choice mode_;
  Choice priority_;
  Choice trailing_zeros_;
};

}  // namespace tickvm::js::intl
