// Runs a graph of modules in the specified order, with its cycles and top-level awaits.
#include <algorithm>

#include "vm/modules/module.h"
#include "vm/runtime/call.h"
#include "vm/runtime/promise.h"

namespace tickvm::js {
namespace {

using ModuleStatus = Module::Status;

Result<void> OnModuleSettled(Isolate& vm, Handle<> id, Handle<> value, bool rejected);

Result<void> ExecuteModule(Isolate& vm, Module& module) {
  const Value result = TRY(Call(vm, Root(vm, module.function), Value::Undefined()));
  if (module.has_top_level_await) {
    WhenSettled(vm, result.As<JSPromise>(), OnModuleSettled, Value::Int32(module.id));
  }
  return {};
}

Result<void> MarkModuleEvaluated(Isolate& vm, Module& module) {
  module.status = ModuleStatus::kEvaluated;
  module.async_order.reset();
  if (module.promise.IsHole()) return {};
  return ResolvePromise(vm, Root(vm, module.promise.As<JSPromise>()), kUndefined);
}

void MarkModuleAndParentsFailed(Isolate& vm, Module& first, Value error) {
  std::vector<Module*> open = {&first};
  while (!open.empty()) {
    Module& module = *open.back();
    open.pop_back();
    if (module.status == ModuleStatus::kEvaluated) continue;
    module.status = ModuleStatus::kEvaluated;
    module.async_order.reset();
    module.error = error;
    if (!module.promise.IsHole()) RejectPromise(vm, module.promise.As<JSPromise>(), error);
    open.insert(open.end(), module.async_parents.rbegin(), module.async_parents.rend());
  }
}

// The modules that were waiting only for this one, or for others among them.
std::vector<Module*> GatherReadyParents(Module& finished) {
  std::vector<Module*> ready;
  std::vector<Module*> open = {&finished};
  while (!open.empty()) {
    const Module& module = *open.back();
    open.pop_back();
    for (Module* const parent : module.async_parents) {
      if (parent->HasFailed() || parent->cycle_root->HasFailed()) continue;
      if (--parent->pending_dependencies != 0) continue;
      ready.push_back(parent);
      if (!parent->has_top_level_await) open.push_back(parent);
    }
  }
  std::ranges::sort(ready, {}, &Module::async_order);
  return ready;
}

Result<void> OnModuleSettled(Isolate& vm, Handle<> id, Handle<> value, bool rejected) {
  Module& module = *vm.extension<ModuleRegistry>().modules[id->AsInt32()];
  if (rejected) MarkModuleAndParentsFailed(vm, module, *value);
  if (module.HasFailed()) return {};
  TRY(MarkModuleEvaluated(vm, module));
  for (Module* const parent : GatherReadyParents(module)) {
    if (parent->HasFailed()) continue;
    if (!ExecuteModule(vm, *parent).ok()) {
      MarkModuleAndParentsFailed(vm, *parent, TRY(vm.Catch()));
    } else if (!parent->has_top_level_await) {
      TRY(MarkModuleEvaluated(vm, *parent));
    }
  }
  return {};
}

// A depth-first search that runs each module after its dependencies, and finds the cycles.
class GraphEvaluation {
 public:
  explicit GraphEvaluation(Isolate& vm) : vm_(vm) {}

  Result<void> Visit(Module& module) {
    if (module.HasFailed()) return vm_.Throw(module.error);
    if (module.status != ModuleStatus::kLinked) return {};
    TRY(CheckStack(vm_));
    const uint32_t index = visit_count_++;
    module.status = ModuleStatus::kEvaluating;
    module.ancestor_index = index;
    unfinished_.push_back(&module);
    for (Module* const needed : module.requested) TRY(VisitDependency(module, needed));

    if (module.pending_dependencies > 0 || module.has_top_level_await) {
      module.async_order = vm_.extension<ModuleRegistry>().async_count++;
    }
    if (module.pending_dependencies == 0) TRY(ExecuteModule(vm_, module));
    if (module.ancestor_index == index) FinishCycle(module);
    return {};
  }

  void Fail(Value error) {
    for (Module* const module : unfinished_) {
      module->status = ModuleStatus::kEvaluated;
      module->error = error;
    }
  }

 private:
  Result<void> VisitDependency(Module& module, Module* needed) {
    TRY(Visit(*needed));
    if (needed->status == ModuleStatus::kEvaluating) {
      module.ancestor_index = std::min(module.ancestor_index, needed->ancestor_index);
    } else {
      needed = needed->cycle_root;
      if (needed->HasFailed()) return vm_.Throw(needed->error);
    }
    if (needed->async_order) {
      ++module.pending_dependencies;
      needed->async_parents.push_back(&module);
    }
    return {};
  }

  void FinishCycle(Module& root) {
    for (Module* member = nullptr; member != &root; unfinished_.pop_back()) {
      member = unfinished_.back();
      member->status =
          member->async_order ? ModuleStatus::kEvaluatingAsync : ModuleStatus::kEvaluated;
      member->cycle_root = &root;
    }
  }

  Isolate& vm_;
  std::vector<Module*> unfinished_;
  uint32_t visit_count_ = 0;
};

}  // namespace

Result<JSPromise*> EvaluateModule(Isolate& vm, Module& requested) {
  Module& module = requested.cycle_root != nullptr ? *requested.cycle_root : requested;
  if (module.promise.IsHole()) {
    module.promise = JSPromise::New(vm);
    GraphEvaluation evaluation(vm);
    if (!evaluation.Visit(module).ok()) {
      evaluation.Fail(vm.pending_exception);
      const Value error = TRY(vm.Catch());
      RejectPromise(vm, module.promise.As<JSPromise>(), error);
    } else if (module.status != ModuleStatus::kEvaluatingAsync) {
      TRY(ResolvePromise(vm, Root(vm, module.promise.As<JSPromise>()), kUndefined));
    }
  }
  return module.promise.As<JSPromise>();
}

}  // namespace tickvm::js
