// The input is text for JSON.parse. What parses must survive being written and read again.

#include <memory>

#include "tests/fuzzers/fuzzer.h"
#include "tickvm/vm.h"

namespace tickvm {
namespace {

// Gives the property that failed, or an empty string.
constexpr char kCheck[] = R"js((text) => {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return error instanceof SyntaxError ? '' : 'bad JSON is a SyntaxError';
  }
  const written = JSON.stringify(value);
  if (JSON.stringify(JSON.parse(written)) !== written) return 'written JSON reads back';
  const indented = JSON.stringify(value, (key, item) => item, 2);
  if (JSON.stringify(JSON.parse(indented, (key, item) => item)) !== written) {
    return 'indentation, a replacer and a reviver change nothing';
  }
  return JSON.parse(JSON.stringify(text)) === text ? '' : 'a string reads back';
})js";

}  // namespace

void Fuzz(std::string_view input) {
  static const std::unique_ptr<Vm> vm = Vm::Create().value();
  static const Value check = vm->RunScript(kCheck).value();
  const std::string failure =
      vm->Call(check, {vm->NewString(input).value()}).value().AsString().value();
  Require(failure.empty(), failure.c_str());
}

}  // namespace tickvm
