// Promises and the queue of jobs.
#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "tickvm/resolver.h"
#include "tickvm/tickvm.h"
#include "tickvm/vm.h"

struct tickvm_resolver : tickvm::Resolver {
  using Resolver::Resolver;
};

namespace tickvm::c_api {

extern "C" {

tickvm_status tickvm_run_jobs(tickvm_vm* vm) {
  return Guard<tickvm_status>([&] { return VmOf(vm).RunJobs(); });
}

tickvm_value tickvm_await(tickvm_vm* vm, tickvm_value promise) {
  return GuardValue([&] { return VmOf(vm).Await(ValueOf(promise)); });
}

bool tickvm_is_pending(tickvm_value promise) {
  return Peek(promise).promise_state() == PromiseState::kPending;
}

tickvm_status tickvm_take_unhandled_rejection(tickvm_vm* vm) {
  return Guard<tickvm_status>([&] { return VmOf(vm).TakeUnhandledRejection(); });
}

void tickvm_idle(tickvm_vm* vm, void (*wait)(void* data), void* data) {
  Guard<void>([&] { VmOf(vm).Idle([&] { wait(data); }); });
}

tickvm_resolver* tickvm_resolver_new(tickvm_vm* vm) {
  return Guard<tickvm_resolver*>([&] { return new tickvm_resolver(VmOf(vm)); });
}

tickvm_value tickvm_resolver_promise(const tickvm_resolver* resolver) {
  return GuardValue([&] { return Require(resolver).promise(); });
}

tickvm_status tickvm_resolver_settle(tickvm_resolver* resolver, tickvm_value outcome) {
  return Guard<tickvm_status>([&] {
    if (outcome == TICKVM_FAILED) return Require(resolver).Settle(LatestError());
    return Require(resolver).Settle(ValueOf(outcome));
  });
}

void tickvm_resolver_free(tickvm_resolver* resolver) { delete resolver; }

}  // extern "C"

}  // namespace tickvm::c_api
