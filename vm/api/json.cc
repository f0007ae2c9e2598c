// Values to and from JSON, whatever a script has done to the global JSON object.
#include "vm/builtins/json.h"

#include <string>
#include <string_view>

#include "tickvm/vm.h"
#include "vm/api/engine.h"
#include "vm/runtime/errors.h"

namespace tickvm {

absl::StatusOr<Value> Vm::ParseJson(std::string_view text) {
  if (text.starts_with(internal::kByteOrderMark))
    text.remove_prefix(internal::kByteOrderMark.size());
  return engine_->Run([&](js::Isolate& vm) -> js::Result<js::Value> {
    const js::Root string(vm, TRY(engine_->NewString(text)));
    return js::ParseJson(vm, string);
  });
}

absl::StatusOr<std::string> Vm::ToJson(const Value& value, int indent) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<std::string> {
    const js::Root source(vm, TRY(engine_->Unwrap(value)));
    const js::Root no_replacer(vm, js::Value::Undefined());
    const js::Root space(vm, js::Value::Int32(indent));
    const js::Value text = TRY(js::StringifyJson(vm, source, no_replacer, space));
    if (text.IsString()) return text.As<js::String>()->ToUtf8();
    return js::ThrowTypeError(vm, js::Describe(vm, *source), " has no form in JSON");
  });
}

}  // namespace tickvm
