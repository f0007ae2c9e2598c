// Reads the options bag of a constructor or method. Each read can run a getter, so the order of
// reads is the specification's.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "vm/heap/isolate.h"

namespace tickvm::js::intl {

// One of an option's allowed values, and so a view of a literal; empty if the option is absent.
using Choice = std::string_view;

class Options {
 public:
  // The older classes wrap a primitive bag in an object, and the newer ones refuse it.
  enum class Primitives : bool { kWrap, kRefuse };
  static Result<Options> From(Isolate& vm, Handle<> bag, Primitives primitives);

  Isolate& vm() const { return *vm_; }

  Result<Value> Read(std::string_view name) const;
  Result<std::optional<bool>> Flag(std::string_view name) const;
  Result<std::optional<std::string>> Text(std::string_view name) const;
  // A RangeError unless `is_valid`.
  Result<std::optional<std::string>> Text(std::string_view name,
                                          bool (*is_valid)(std::string_view)) const;
  Result<Choice> Choose(std::string_view name, std::initializer_list<Choice> allowed,
                        Choice fallback = {}) const;
  Result<std::optional<int>> Integer(std::string_view name, int least, int most) const;
  // There is one matcher, but the option is still read and checked.
  Result<void> CheckLocaleMatcher() const;

  // For a value that has been read already.
  Result<Choice> ToChoice(std::string_view name, Handle<> value,
                          std::initializer_list<Choice> allowed) const;
  Result<std::optional<int>> ToInteger(std::string_view name, Handle<> value, int least,
                                       int most) const;

  Thrown Refuse(std::string_view name, std::string_view value) const;

 private:
  Options(Isolate& vm, Handle<> bag) : vm_(&vm), bag_(bag) {}

  Isolate* vm_;
  Handle<> bag_;
};

}  // namespace tickvm::js::intl
