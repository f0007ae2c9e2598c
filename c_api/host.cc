// Host functions and host objects.
#include "tickvm/host.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "c_api/boundary.h"
#include "c_api/handles.h"
#include "tickvm/tickvm.h"
#include "tickvm/vm.h"

namespace tickvm::c_api {
namespace {

struct TaggedData {
  const void* tag;
  void* data;
  std::shared_ptr<void> owner;
};

std::shared_ptr<TaggedData> NewTaggedData(const void* tag, tickvm_finalizer finalizer, void* data) {
  return std::make_shared<TaggedData>(TaggedData{tag, data, Adopt(data, finalizer)});
}

// Room for a Value that costs nothing until it is used.
union ValueRoom {
  ValueRoom() {}
  ~ValueRoom() {}
  Value value;
};

// Makes the handles of one call, and ends them with it.
class Lender {
 public:
  explicit Lender(std::span<ValueRoom> rooms) : first_(rooms.data()), next_(first_) {}
  Lender(const Lender&) = delete;
  Lender& operator=(const Lender&) = delete;
  ~Lender() {
    while (next_ != first_) std::destroy_at(&(--next_)->value);
  }

  tickvm_value Lend(const Value& value) {
    if (CHandles::IsWord(value)) return CHandles::WordOf(value);
    return reinterpret_cast<tickvm_value>(std::construct_at(&next_++->value, value)) |
           CHandles::kLent;
  }

 private:
  ValueRoom* const first_;
  ValueRoom* next_;
};

struct CallFromScript : tickvm_host_call {
  const HostCall* original;
};

class CallbackAdapter {
 public:
  CallbackAdapter(tickvm_callback callback, void* data, std::shared_ptr<void> owner)
      : callback_(callback), data_(data), owner_(std::move(owner)) {}

  static HostFunction New(tickvm_callback callback, tickvm_finalizer finalizer, void* data) {
    return internal::DirectHostFunction{
        Enter, std::make_shared<CallbackAdapter>(callback, data, Adopt(data, finalizer))};
  }

 private:
  static absl::StatusOr<Value> Enter(const void* adapter, const HostCall& call) {
    const auto& self = *static_cast<const CallbackAdapter*>(adapter);
    if (call.size() > TICKVM_PADDED_ARGUMENTS) [[unlikely]] {
      return self.CallWithMany(call);
    }
    tickvm_value arguments[TICKVM_PADDED_ARGUMENTS];
    std::ranges::fill(arguments, TICKVM_UNDEFINED);
    ValueRoom rooms[1 + TICKVM_PADDED_ARGUMENTS];
    return self.Call(call, arguments, rooms);
  }

  [[gnu::noinline]] absl::StatusOr<Value> CallWithMany(const HostCall& call) const {
    std::vector<tickvm_value> arguments(call.size());
    std::vector<ValueRoom> rooms(1 + call.size());
    return Call(call, arguments, rooms);
  }

  [[gnu::always_inline]] absl::StatusOr<Value> Call(const HostCall& call,
                                                    std::span<tickvm_value> arguments,
                                                    std::span<ValueRoom> rooms) const {
    Lender lender(rooms);
    for (size_t i = 0; i < call.size(); ++i) arguments[i] = lender.Lend(call[i]);
    const CallFromScript for_c{
        {HandleOf(call.vm()), data_, lender.Lend(call.receiver()), call.size(), arguments.data()},
        &call};
    return TakeResult(callback_(&for_c));
  }

  tickvm_callback callback_;
  void* data_;
  std::shared_ptr<void> owner_;
};

}  // namespace

extern "C" {

tickvm_value tickvm_new_function(tickvm_vm* vm, const char* name, tickvm_callback callback,
                                 tickvm_finalizer finalizer, void* data) {
  return GuardValue([&] {
    HostFunction adapter = CallbackAdapter::New(callback, finalizer, data);
    return VmOf(vm).NewFunction(TextAt(name), std::move(adapter));
  });
}

tickvm_value tickvm_new_constructor(tickvm_vm* vm, const char* name, tickvm_callback callback,
                                    tickvm_finalizer finalizer, void* data) {
  return GuardValue([&] {
    HostFunction adapter = CallbackAdapter::New(callback, finalizer, data);
    return VmOf(vm).NewConstructor(TextAt(name), std::move(adapter));
  });
}

tickvm_value tickvm_new_host_object(tickvm_vm* vm, const void* tag, size_t bytes,
                                    tickvm_finalizer finalizer, void* data) {
  return GuardValue([&] {
    std::shared_ptr<TaggedData> tagged = NewTaggedData(tag, finalizer, data);
    return VmOf(vm).NewHostObject(std::move(tagged), bytes);
  });
}

tickvm_value tickvm_new_instance(const tickvm_host_call* call, const void* tag, size_t bytes,
                                 tickvm_finalizer finalizer, void* data) {
  return GuardValue([&] {
    const HostCall& original = *static_cast<const CallFromScript*>(call)->original;
    return original.NewInstance(NewTaggedData(tag, finalizer, data), bytes);
  });
}

void* tickvm_host_data(tickvm_value value, const void* tag) {
  const std::shared_ptr<TaggedData> tagged = Peek(value).AsHostObject<TaggedData>();
  return tagged != nullptr && tagged->tag == tag ? tagged->data : nullptr;
}

tickvm_status tickvm_set_host_object_size(tickvm_vm* vm, tickvm_value object, size_t bytes) {
  return Guard<tickvm_status>([&] { return VmOf(vm).SetHostObjectSize(ValueOf(object), bytes); });
}

}  // extern "C"

}  // namespace tickvm::c_api
