#include "tickvm/resolver.h"

#include "vm/api/engine.h"
#include "vm/runtime/promise.h"

namespace tickvm {

Resolver::Resolver(Vm& vm)
    : engine_(&internal::Engine::Of(vm)),
      promise_(engine_->Make(js::JSPromise::New)),
      is_resolved_(std::make_shared<bool>(false)) {}

absl::Status Resolver::Settle(const absl::StatusOr<Value>& outcome) const {
  if (*is_resolved_ || promise_.IsUndefined()) return absl::OkStatus();
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    const js::Root promise(vm, internal::Engine::Raw(promise_).As<js::JSPromise>());
    if (outcome.ok()) {
      const js::Root resolution(vm, TRY(engine_->Unwrap(*outcome)));
      *is_resolved_ = true;
      return js::ResolvePromise(vm, promise, resolution);
    }
    *is_resolved_ = true;
    const js::Value reason = engine_->ExceptionFor(outcome.status());
    js::RejectPromise(vm, *promise, reason);
    return {};
  });
}

absl::Status Resolver::Reject(const Value& reason) const {
  if (*is_resolved_ || promise_.IsUndefined()) return absl::OkStatus();
  return engine_->Run([&](js::Isolate& vm) -> js::Result<void> {
    const js::Value raw = TRY(engine_->Unwrap(reason));
    *is_resolved_ = true;
    js::RejectPromise(vm, internal::Engine::Raw(promise_).As<js::JSPromise>(), raw);
    return {};
  });
}

}  // namespace tickvm
