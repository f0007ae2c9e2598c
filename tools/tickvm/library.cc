#include "tools/tickvm/library.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "tools/tickvm/sources.h"

namespace shell {
namespace {

constexpr std::string_view kParameterNames[] = {
    "module",  "require",   "binding",    "Array",   "ArrayBuffer", "BigInt", "Boolean",
    "Date",    "Error",     "JSON",       "Map",     "Math",        "Number", "Object",
    "Promise", "Proxy",     "RangeError", "Reflect", "RegExp",      "Set",    "String",
    "Symbol",  "TypeError", "Uint8Array", "WeakMap"};

}  // namespace

absl::Status Library::Attach(Vm& vm) {
  vm_ = &vm;
  const auto require = [this](const HostCall& call) {
    return Require(call[0].AsString().value_or(""));
  };
  const auto binding = [this](const HostCall& call) {
    return GetBinding(call[0].AsString().value_or(""));
  };
  arguments_.reserve(std::size(kParameterNames));
  arguments_.assign(
      {Value(), vm.NewFunction("requireBuiltin", require), vm.NewFunction("binding", binding)});
  for (const std::string_view name : std::span(kParameterNames).subspan(arguments_.size())) {
    arguments_.push_back(TICKVM_TRY(vm.Get(vm.global(), name)));
  }
  define_property_ =
      TICKVM_TRY(vm.Get(TICKVM_TRY(vm.Get(vm.global(), "Reflect")), "defineProperty"));

  AddBinding("bytes", BindBytes);
  AddBinding("decoders", BindDecoders);
  AddBinding("fs", BindFs);
  AddBinding("hashes", BindHashes);
  AddBinding("modules", BindModules);
  AddBinding("system", BindSystem);
  AddBinding("types", BindTypes);
  AddBinding("url", BindUrl);
  return absl::OkStatus();
}

absl::StatusOr<Value> Library::Require(std::string_view id) {
  if (const auto loaded = modules_.find(id); loaded != modules_.end()) {
    return vm_->Get(loaded->second, "exports");
  }
  const auto source = std::ranges::find(AllSources(), id, &Source::id);
  if (source == AllSources().end()) {
    return absl::InternalError(absl::StrCat("The library has no file ", std::string(id)));
  }
  const Value body = TICKVM_TRY(vm_->CompileFunction(
      std::string(source->text), absl::StrCat("node:", std::string(id)), kParameterNames));
  const Value module = TICKVM_TRY(NewRecord(*vm_, {{"exports", vm_->NewObject()}}));
  std::vector<Value> arguments = arguments_;
  arguments[0] = module;
  // It counts as loaded at once, so that a cycle sees the exports so far.
  modules_[source->id] = module;
  if (absl::Status status = vm_->Call(body, arguments).status(); !status.ok()) {
    // The stack may have been nearly full, and a later try can succeed.
    modules_.erase(source->id);
    return status;
  }
  return vm_->Get(module, "exports");
}

absl::StatusOr<Value> Library::Call(std::string_view id, std::string_view function,
                                    absl::Span<const Value> arguments) {
  return vm_->Call(TICKVM_TRY(vm_->Get(TICKVM_TRY(Require(id)), function)), arguments);
}

absl::Status Library::Define(const Value& object, std::string_view name, const Value& value,
                             bool is_enumerable) {
  const Value descriptor = TICKVM_TRY(NewRecord(*vm_, {{"value", value},
                                                       {"writable", Value(true)},
                                                       {"enumerable", Value(is_enumerable)},
                                                       {"configurable", Value(true)}}));
  return vm_->Call(define_property_, {object, TICKVM_TRY(vm_->NewString(name)), descriptor})
      .status();
}

absl::StatusOr<Value> Library::GetBinding(std::string_view name) {
  const auto found = bindings_.find(name);
  if (found == bindings_.end()) {
    return absl::InternalError(absl::StrCat("The library has no binding ", std::string(name)));
  }
  LazyBinding& lazy = found->second;
  if (lazy.object.IsUndefined()) {
    Binding binding(*vm_, name);
    lazy.bind(binding);
    lazy.object = TICKVM_TRY(binding.Finish());
  }
  return lazy.object;
}

}  // namespace shell
