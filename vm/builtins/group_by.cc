#include "vm/builtins/group_by.h"

#include <cstdint>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/receiver.h"
#include "vm/runtime/call.h"
#include "vm/runtime/iteration.h"

namespace tickvm::js {

Result<void> GroupItems(Isolate& vm, Arguments args,
                        absl::FunctionRef<Result<JSArray*>(Handle<> key)> group_for) {
  TRY(RequireCallable(vm, *args[1]));
  int64_t index = 0;
  return ForEachIterated(vm, args[0], [&](Handle<> item) -> Result<void> {
    const Root key(vm,
                   TRY(Call(vm, args[1], Value::Undefined(), {*item, Value::Integer(index++)})));
    const Root group(vm, TRY(group_for(key)));
    return CreateElement(vm, group, group->length, *item);
  });
}

}  // namespace tickvm::js
