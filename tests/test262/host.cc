#include "tests/test262/host.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "tickvm/status_macros.h"
#include "vm/api/engine.h"
#include "vm/builtins/array_buffer.h"

namespace tickvm::test262 {
namespace {

class FixtureLoader : public ModuleLoader {
 public:
  absl::StatusOr<std::string> Resolve(Vm&, const std::string& specifier,
                                      const std::string& referrer) override {
    // Code from `eval` has no URL of its own.
    if (!referrer.empty()) directory_ = Path(referrer).parent_path();
    return (directory_ / specifier).lexically_normal().native();
  }
  absl::StatusOr<std::string> Load(Vm& vm, const std::string& url) override {
    if (!url.ends_with(".json")) return ReadText(url);
    // A module's type is its loader's to decide.
    const Value stringify =
        TICKVM_TRY(vm.Get(TICKVM_TRY(vm.Get(vm.global(), "JSON")), "stringify"));
    const Value text = TICKVM_TRY(vm.NewString(ReadText(url)));
    const Value literal = TICKVM_TRY(vm.Call(stringify, {text}));
    return absl::StrCat("export default JSON.parse(", TICKVM_TRY(vm.ToString(literal)), ");");
  }

 private:
  Path directory_;
};

absl::StatusOr<Value> EvalScript(const HostCall& call) {
  return call.vm().RunScript(TICKVM_TRY(call.vm().ToString(call[0])));
}

// The public API has no such operation.
absl::StatusOr<Value> DetachArrayBuffer(const HostCall& call) {
  js::AllowDetachingBuffers(internal::Engine::Raw(call.vm().global()).AsCell()->isolate());
  auto* const buffer = internal::Engine::Raw(call[0]).TryAs<js::JSArrayBuffer>();
  if (buffer == nullptr) return absl::InvalidArgumentError("not an ArrayBuffer");
  buffer->Detach();
  return Value();
}

absl::StatusOr<Value> CollectGarbage(const HostCall& call) {
  call.vm().CollectGarbage();
  return Value();
}

absl::Status InstallGlobals(Vm& vm, std::string& printed) {
  const Value host = vm.NewObject();
  TICKVM_TRY(vm.Set(host, "global", vm.global()));
  TICKVM_TRY(vm.Set(host, "evalScript", vm.NewFunction("evalScript", EvalScript)));
  TICKVM_TRY(vm.Set(host, "detachArrayBuffer", vm.NewFunction("detach", DetachArrayBuffer)));
  TICKVM_TRY(vm.Set(host, "gc", vm.NewFunction("gc", CollectGarbage)));
  TICKVM_TRY(vm.Set(vm.global(), "$262", host));
  const auto print = [&printed](const HostCall& call) -> absl::StatusOr<Value> {
    printed += TICKVM_TRY(call.vm().ToString(call[0]));
    return Value();
  };
  return vm.Set(vm.global(), "print", vm.NewFunction("print", print));
}

absl::Status Evaluate(Vm& vm, const TestCase& test, bool is_strict) {
  if (test.flags.contains("module")) {
    TICKVM_TRY(vm.Await(TICKVM_TRY(vm.RunModule(test.source, test.path))));
  } else {
    TICKVM_TRY(vm.RunScript((is_strict ? "'use strict';" : "") + test.source, test.path));
  }
  return vm.RunJobs();
}

absl::Status CheckError(Vm& vm, const TestCase& test, const absl::Status& outcome) {
  const std::optional<Value> thrown = vm.Thrown(outcome);
  if (!thrown) return absl::UnknownError("expected a " + test.error_type);
  const Value constructor = TICKVM_TRY(vm.Get(*thrown, "constructor"));
  const bool is_early = absl::IsInvalidArgument(outcome);
  if (TICKVM_TRY(vm.Get(constructor, "name")).AsString() == test.error_type &&
      (is_early || test.error_phase != "parse")) {
    return absl::OkStatus();
  }
  return absl::UnknownError(
      absl::StrCat("expected a ", test.error_type, ", not ", outcome.message()));
}

}  // namespace

Host::Host(Path checkout, VmOptions options)
    : checkout_(std::move(checkout)), options_(std::move(options)) {
  options_.module_loader = std::make_shared<FixtureLoader>();
}

absl::Status Host::Include(Vm& vm, const std::string& name) {
  std::string& source = harness_[name];
  if (source.empty()) source = ReadText(checkout_ / "harness" / name);
  return vm.RunScript(source, name).status();
}

absl::Status Host::RunOnce(const TestCase& test, bool is_strict) {
  std::string printed;
  const std::unique_ptr<Vm> vm = TICKVM_TRY(Vm::Create(options_));
  TICKVM_TRY(InstallGlobals(*vm, printed));
  const bool is_async = test.flags.contains("async");
  if (!test.flags.contains("raw")) {
    for (const char* name : {"assert.js", "sta.js"}) TICKVM_TRY(Include(*vm, name));
    if (is_async) TICKVM_TRY(Include(*vm, "doneprintHandle.js"));
    for (const std::string& name : test.includes) TICKVM_TRY(Include(*vm, name));
  }
  absl::Status outcome = Evaluate(*vm, test, is_strict);
  if (!test.error_type.empty()) return CheckError(*vm, test, outcome);
  if (!outcome.ok() || !is_async || printed == "Test262:AsyncTestComplete") return outcome;
  return absl::UnknownError(printed.empty() ? "$DONE was not called" : printed);
}

absl::Status Host::Run(const TestCase& test) {
  const auto has = [&](const char* flag) { return test.flags.contains(flag); };
  if (!has("onlyStrict")) TICKVM_TRY(RunOnce(test, /*is_strict=*/false));
  if (has("noStrict") || has("raw") || has("module")) return absl::OkStatus();
  const absl::Status status = RunOnce(test, /*is_strict=*/true);
  return status.ok() ? status : absl::UnknownError(absl::StrCat("(strict) ", status.message()));
}

}  // namespace tickvm::test262
