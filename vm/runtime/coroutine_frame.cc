#include "vm/runtime/coroutine_frame.h"

#include "vm/heap/isolate.h"
#include "vm/runtime/call.h"

namespace tickvm::js {

Result<Value> CoroutineFrame::Resume(Isolate& vm, CoroutineFrame* frame, CoroutineSignal signal,
                                     Value sent) {
  (*frame)[CoroutineRegister::kSignal] = Value::Int32(static_cast<int32_t>(signal));
  (*frame)[CoroutineRegister::kSent] = sent;
  return Enter(vm, Root(vm, frame->function()), Value::Undefined(), frame, {});
}

}  // namespace tickvm::js
