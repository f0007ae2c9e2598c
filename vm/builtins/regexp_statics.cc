// The legacy properties of the RegExp constructor that describe the last match, such as $1.

#include <string>
#include <utility>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/regexp_exec.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js {
namespace {

enum class LastMatchPart : uint8_t { kGroup, kLastGroup, kBefore, kAfter };

Result<Value> TextOfLastMatch(Isolate& vm, LastMatchPart part, uint32_t group) {
  auto& runner = vm.extension<RegExpRunner>();
  const Captures match = TRY(runner.RepeatLastMatch());
  if (!match) return vm.empty_string;
  String* const subject = runner.last_subject();
  if (part == LastMatchPart::kBefore) return subject->Substring(0, match.start());
  if (part == LastMatchPart::kAfter) return subject->Substring(match.end(), subject->length);
  if (part == LastMatchPart::kLastGroup) group = std::max(match.group_count() - 1, 1U);
  if (group >= match.group_count() || !match.IsSet(group)) return vm.empty_string;
  return match.Text(subject, group);
}

template <LastMatchPart part, uint32_t group = 0>
Result<Value> GetLastMatchPart(Isolate& vm, Arguments) {
  return TextOfLastMatch(vm, part, group);
}

Result<Value> GetRegExpInput(Isolate& vm, Arguments) { return vm.extension<RegExpRunner>().input; }

Result<Value> SetRegExpInput(Isolate& vm, Arguments args) {
  String* const input = TRY(ToString(vm, args[0]));
  vm.extension<RegExpRunner>().input = input;
  return Value::Undefined();
}

template <uint32_t... groups>
void InstallNumberedGroups(Installer& constructor) {
  (constructor.Accessor("$" + std::to_string(groups),
                        GetLastMatchPart<LastMatchPart::kGroup, groups>),
   ...);
}

}  // namespace

void InstallRegExpStatics(Isolate& vm) {
  using enum LastMatchPart;
  Installer constructor(vm, Intrinsic::kRegExpConstructor, "RegExp");
  const auto install = [&](const char* name, const char* alias, NativeFunction getter,
                           NativeFunction setter = nullptr) {
    constructor.Accessor(name, getter, setter);
    constructor.Accessor(alias, getter, setter);
  };
  install("input", "$_", GetRegExpInput, SetRegExpInput);
  install("lastMatch", "$&", GetLastMatchPart<kGroup>);
  install("lastParen", "$+", GetLastMatchPart<kLastGroup>);
  install("leftContext", "$`", GetLastMatchPart<kBefore>);
  install("rightContext", "$'", GetLastMatchPart<kAfter>);
  InstallNumberedGroups<1, 2, 3, 4, 5, 6, 7, 8, 9>(constructor);
}

}  // namespace tickvm::js
