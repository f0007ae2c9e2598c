// What a value really is, for util.inspect and util.types.
#include "tickvm/inspection.h"
#include "tools/tickvm/bindings/binding.h"

namespace shell {

void BindTypes(Binding& binding) {
  binding.Add("kindOf", BuiltInKindOf);
  binding.Add("skipProxies", SkipProxies);
  binding.Add("peekPromise", [](Vm& vm, const Value& promise) {
    return NewRecord(vm, {{"isPending", Value(promise.promise_state() == PromiseState::kPending)},
                          {"isRejected", Value(promise.promise_state() == PromiseState::kRejected)},
                          {"result", promise.promise_result()}});
  });
  binding.Add("peekIterator", [](Vm& vm, const Value& iterator) {
    const IteratorPreview preview = PreviewIterator(iterator).value_or(IteratorPreview());
    return NewRecord(vm, {{"givesEntries", Value(preview.gives_entries)},
                          {"values", vm.NewArray(preview.values)}});
  });
}

}  // namespace shell
