// Making a Vm, and running code in it.
#include "tickvm/vm.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "tickvm/status_macros.h"
#include "vm/api/calls.h"
#include "vm/api/engine.h"
#include "vm/api/loader_adapter.h"
#include "vm/assembler/assembler.h"
#include "vm/builtins/time_zone.h"
#include "vm/code/trace_output.h"
#include "vm/compiler/compiler.h"
#include "vm/heap/heap.h"
#include "vm/modules/modules.h"
#include "vm/runtime/call.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/job_context.h"
#include "vm/runtime/promise.h"

namespace tickvm {
namespace {

absl::Status CheckOptions(const VmOptions& options) {
  if (options.max_heap_bytes < VmOptions::kMinHeapBytes ||
      options.max_heap_bytes > VmOptions::kMaxHeapBytes) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the heap limit is ", options.max_heap_bytes, " bytes; it must be from ",
        VmOptions::kMinHeapBytes >> 20, " MB to ", VmOptions::kMaxHeapBytes >> 20, " MB"));
  }
  if (options.max_stack_bytes < VmOptions::kMinStackBytes) {
    return absl::InvalidArgumentError(absl::StrCat("the stack limit is ", options.max_stack_bytes,
                                                   " bytes; it must be at least ",
                                                   VmOptions::kMinStackBytes >> 10, " KB"));
  }
  return absl::OkStatus();
}

js::JitMode InternalJitMode(JitMode mode) {
  if (mode == JitMode::kWhenHot) return js::JitMode::kWhenHot;
  if (mode == JitMode::kEager) return js::JitMode::kEager;
  return mode == JitMode::kNever ? js::JitMode::kNever : js::JitMode::kAlways;
}

js::Result<void> CallAsJob(js::Isolate& vm, js::Handle<> function, js::Handle<>, bool) {
  TRY(js::Call(vm, function, js::Value::Undefined()));
  return {};
}

// A call that was to run the jobs strands them even if it is stopped before it begins.
void DropJobsIfStopped(internal::Engine& engine, const absl::Status& status) {
  if (absl::IsCancelled(status) || absl::IsDeadlineExceeded(status) ||
      absl::IsResourceExhausted(status)) {
    js::DropAllJobs(engine.isolate());
  }
}

}  // namespace

absl::Status ModuleLoader::InitializeImportMeta(Vm& vm, const std::string& url, const Value& meta) {
  return vm.Set(meta, "url", vm.NewString(url));
}

Vm::Vm() = default;
Vm::~Vm() = default;

absl::StatusOr<std::unique_ptr<Vm>> Vm::Create(VmOptions options) {
  if (absl::Status status = CheckOptions(options); !status.ok()) return status;
  if (const std::optional<std::string_view> missing = js::MissingCpuFeature()) {
    return absl::FailedPreconditionError("tickvm needs a CPU that has " + std::string(*missing));
  }
  js::Isolate::Owner isolate =
      TICKVM_TRY(js::Isolate::New({.max_heap_bytes = options.max_heap_bytes,
                                   .jit = InternalJitMode(options.jit),
                                   .inlining = options.inlining,
                                   .gc_stress = options.gc_stress,
                                   .async_stacks = options.async_stacks}));
  isolate->extension<js::TraceOutput>().options = std::move(options.tracing);
  std::unique_ptr<Vm> vm(new Vm());
  vm->engine_ =
      std::make_unique<internal::Engine>(*vm, std::move(isolate), options.max_stack_bytes);
  if (options.module_loader != nullptr) {
    js::SetModuleHost(vm->engine_->isolate(), std::make_unique<internal::LoaderAdapter>(
                                                  *vm->engine_, std::move(options.module_loader)));
  }
  return vm;
}

absl::StatusOr<Value> Vm::RunScript(std::string source, std::string url) {
  return engine_->RunCode([&](js::Isolate& vm) -> js::Result<js::Value> {
    return js::RunScript(vm, TRY(engine_->NewScript(std::move(source), std::move(url))));
  });
}

absl::StatusOr<Value> Vm::RunModule(std::string source, std::string url) {
  return engine_->RunCode([&](js::Isolate& vm) -> js::Result<js::Value> {
    return js::RunModule(vm, TRY(engine_->NewScript(std::move(source), std::move(url))));
  });
}

std::optional<Value> Vm::FindModule(const std::string& url) {
  const internal::Engine::Entry entry(*engine_, VmState::kOther);
  js::JSObject* const exports = js::FindModuleNamespace(engine_->isolate(), url);
  return exports != nullptr ? std::optional(engine_->Wrap(exports)) : std::nullopt;
}

absl::StatusOr<Value> Vm::CompileFunction(std::string source, std::string url,
                                          absl::Span<const std::string_view> parameter_names) {
  return engine_->RunCode([&](js::Isolate& vm) -> js::Result<js::Value> {
    return js::CompileFunctionBody(vm, TRY(engine_->NewScript(std::move(source), std::move(url))),
                                   parameter_names);
  });
}

[[gnu::flatten]] absl::StatusOr<Value> Vm::Call(const Value& function,
                                                absl::Span<const Value> arguments,
                                                const Value& receiver) {
  internal::Engine& engine = *engine_;
  return internal::CallForHost<Value>(engine, function, arguments, receiver,
                                      [&](const Value& value) { return engine.Unwrap(value); });
}

absl::StatusOr<Value> Vm::Construct(const Value& constructor, absl::Span<const Value> arguments) {
  return engine_->RunCode([&](js::Isolate& vm) -> js::Result<js::Value> {
    const js::Root callee(vm, TRY(engine_->Unwrap(constructor)));
    return internal::WithUnwrapped<Value>(
        arguments, [&](const Value& value) { return engine_->Unwrap(value); },
        [&](auto raw) { return js::Construct(vm, callee, raw, callee); });
  });
}

absl::Status Vm::RunJobs() {
  absl::Status status = engine_->RunCode(js::RunJobs);
  DropJobsIfStopped(*engine_, status);
  return status;
}

absl::Status Vm::EnqueueJob(const Value& function) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    const js::Value callee = TRY(engine_->Unwrap(function));
    if (!js::IsCallable(callee)) {
      return js::ThrowTypeError(vm, js::Describe(vm, callee), " is not a function");
    }
    js::EnqueueJob(vm, CallAsJob, callee, js::Value::Undefined());
    return {};
  });
}

absl::StatusOr<Value> Vm::Await(const Value& promise) {
  if (promise.type() != Value::Type::kPromise) return promise;
  absl::StatusOr<Value> outcome = engine_->RunCode([&](js::Isolate& vm) -> js::Result<js::Value> {
    const js::Root awaited(vm, TRY(engine_->Unwrap(promise)).As<js::JSPromise>());
    if (awaited->state == js::PromiseState::kPending) TRY(js::RunJobs(vm));
    if (awaited->state == js::PromiseState::kPending) return js::Value::Undefined();
    awaited->handled = true;
    if (awaited->state == js::PromiseState::kRejected) return vm.Throw(awaited->result);
    return js::Value(awaited->result);
  });
  DropJobsIfStopped(*engine_, outcome.status());
  if (outcome.ok() && promise.promise_state() == PromiseState::kPending) {
    return absl::FailedPreconditionError("The promise is pending, and no job is left to settle it");
  }
  return outcome;
}

absl::Status Vm::TakeUnhandledRejection() {
  return engine_->Run([](js::Isolate& vm) -> js::Result<void> {
    if (js::JSPromise* promise = js::TakeUnhandledRejection(vm)) return vm.Throw(promise->result);
    return {};
  });
}

Value Vm::async_context() const {
  return engine_->Wrap(engine_->isolate().extension<js::JobContext>().host_value);
}

absl::Status Vm::set_async_context(const Value& value) {
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    vm.extension<js::JobContext>().host_value = TRY(engine_->Unwrap(value));
    return {};
  });
}

void Vm::Idle(const std::function<void()>& wait) {
  const VmEntryScope entry(engine_->profiled(), VmState::kIdle);
  const HostCallScope waiting(engine_->profiled(), VmState::kIdle);
  wait();
}

void Vm::Terminate() { engine_->Terminate(); }
void Vm::CancelTermination() { engine_->CancelTermination(); }

absl::Status Vm::Throw(const Value& value) {
  return engine_->Run(
      [&](js::Isolate& vm) -> js::Result<void> { return vm.Throw(TRY(engine_->Unwrap(value))); });
}

std::optional<Value> Vm::Thrown(const absl::Status& status) const {
  return engine_->Thrown(status);
}

void Vm::CollectGarbage() { engine_->CollectGarbage(); }

size_t Vm::heap_bytes() const { return engine_->isolate().heap().statistics().used_bytes; }

HeapStatistics Vm::heap_statistics() const {
  const js::Heap& heap = engine_->isolate().heap();
  const js::HeapStatistics counts = heap.statistics();
  return {.limit_bytes = heap.max_bytes(),
          .used_bytes = counts.used_bytes + counts.nursery_bytes,
          .young_bytes = counts.nursery_bytes,
          .external_bytes = counts.external_bytes,
          .allocated_bytes = counts.allocated_bytes,
          .nursery_collections = counts.nursery_collections,
          .full_collections = counts.full_collections};
}

void Vm::ReloadTimeZone() { js::ForgetLocalTimeZone(engine_->isolate()); }

const ProfiledVm* Vm::profiled() const { return &engine_->profiled(); }

}  // namespace tickvm
