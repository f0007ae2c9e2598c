// Chooses a locale that ICU has data for from those that a script asks for.
#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vm/code/function.h"
#include "vm/intl/language_tag.h"

namespace tickvm::js::intl {

using LocaleList = std::vector<LanguageTag>;

// The canonical tag of a string or an Intl.Locale.
Result<LanguageTag> ToLanguageTag(Isolate& vm, Handle<> locale);
// Canonical and without repeats. Undefined is the empty list, and one locale is a list of one.
Result<LocaleList> ToLocaleList(Isolate& vm, Handle<> locales);
// The process's, from LC_ALL, LC_MESSAGES or LANG; American English if they name none.
const LanguageTag& DefaultLocale();

class ResolvedLocale {
 public:
  // The first that is available, if need be in a more general form; or else the default.
  explicit ResolvedLocale(const LocaleList& requested);

  // Settles a key of the -u- extension: by the option if that is supported, or else by the
  // requested tag if that is. Gives nothing where the locale's own default holds.
  std::optional<std::string> Settle(const std::string& key, std::optional<std::string> option,
                                    absl::FunctionRef<bool(const std::string&)> is_supported);

  // For `resolvedOptions`. It has only the keywords that were requested in a tag and hold.
  std::string name() const { return shown_.ToString(); }
  // With all that has been settled.
  const LanguageTag& effective() const { return effective_; }

 private:
  std::map<std::string, std::string> requested_keywords_;
  LanguageTag shown_;
  LanguageTag effective_;
};

// The static method of each service.
Result<Value> SupportedLocalesOf(Isolate& vm, Arguments args);

}  // namespace tickvm::js::intl
