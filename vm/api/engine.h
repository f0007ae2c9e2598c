// The inside of a Vm: what every crossing between the host and the engine has to do.
//
// Invariants:
//  - Each Value that refers into this heap is in the ring of `values_`.
//  - The host never sees a pending exception: it leaves as a status, and comes back as one.
//  - Once a script is terminated, every call fails until the outermost one has reported it, so a
//    host function that drops the status cannot keep the script alive.
#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "tickvm/profiled_vm.h"
#include "tickvm/vm.h"
#include "vm/code/execution.h"
#include "vm/code/function.h"
#include "vm/code/script.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/runtime/job_context.h"
#include "vm/runtime/promise.h"

namespace tickvm::internal {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

class Engine {
 public:
  // Surrounds each call from the host that allocates or runs code.
  class Entry {
   public:
    Entry(Engine& engine, VmState state) : engine_(engine), scope_(engine.profiled_, state) {
      engine_.job_context_.ForgetLabels();
      if (engine_.depth_++ == 0) engine_.EnterFromOutside();
    }
    ~Entry() {
      engine_.job_context_.ForgetLabels();
      --engine_.depth_;
    }

   private:
    Engine& engine_;
    VmEntryScope scope_;
  };

  Engine(Vm& owner, js::Isolate::Owner isolate, size_t max_stack_bytes);
  ~Engine();

  static Engine& Of(Vm& vm) { return *vm.engine_; }
  Vm& owner() const { return owner_; }
  js::Isolate& isolate() const { return *isolate_; }
  ProfiledVm& profiled() const { return profiled_; }

  static js::Value Raw(const Value& value) { return js::Value::FromBits(value.word_); }
  // `raw` is in the same heap as `neighbor`, which is in a ring.
  static Value WrapBeside(const Value& neighbor, js::Value raw) {
    Value value;
    value.word_ = raw.bits();
    if (raw.IsCell()) value.LinkAfter(neighbor);
    return value;
  }
  Value Wrap(js::Value raw) const { return WrapBeside(values_, raw); }
  void Link(Value& value) const { value.LinkAfter(values_); }
  // A TypeError for another VM's value.
  js::Result<js::Value> Unwrap(const Value& value) const {
    const js::Value raw = Raw(value);
    if (raw.IsCell() && &raw.AsCell()->isolate() != &isolate()) return ThrowForeignValue();
    return raw;
  }
  js::Result<js::JSObject*> UnwrapObject(const Value& value) const;
  js::Result<js::PropertyKey> UnwrapKey(const Key& key) const;
  js::Result<js::String*> NewString(std::string_view text) const;
  js::Result<std::shared_ptr<const js::Script>> NewScript(std::string source,
                                                          std::string url) const;

  // Does `body`, which returns a Result, for the host.
  template <typename Body>
  auto Run(const Body& body, VmState state = VmState::kJs) {
    const Entry entry(*this, state);
    PollInterrupts();
    return Export(termination_ ? RaiseTermination() : body(isolate()));
  }
  // The same for a `body` whose purpose is to run code. While the heap is over its limit, such a
  // call gets an allowance, and is checked when it ends.
  template <typename Body>
  auto RunCode(const Body& body) {
    if (depth_ > 0 || !isolate().heap().is_overrun()) [[likely]] {
      return Run(body);
    }
    isolate().heap().BeginCall();
    auto result = Run(body);
    absl::Status failure = EndCallOverLimit();
    if (!failure.ok()) result = std::move(failure);
    return result;
  }
  // The same for a `body` that runs no code and that a termination must not skip.
  template <typename Body>
  auto CleanUp(const Body& body) {
    const Entry entry(*this, VmState::kOther);
    return Export(body(isolate()));
  }
  // The same for a `body` that only makes a value.
  template <typename Body>
  Value Make(const Body& body) {
    const Entry entry(*this, VmState::kOther);
    // A request to terminate waits for a call that can report it.
    if ((isolate().interrupts & js::kTerminate) == 0) PollInterrupts();
    return Wrap(body(isolate()));
  }
  // Does `body`, which is the host's and returns a StatusOr, for a script.
  template <typename Body>
  auto CallHost(const Body& body) {
    using T = typename decltype(body())::value_type;
    return CallHost(body, [](T& value) -> js::Result<T> { return std::move(value); });
  }
  // The same, and gives what `import` makes of its value.
  template <typename Body, typename Import>
  auto CallHost(const Body& body, const Import& import)
      -> std::invoke_result_t<Import, decltype(*std::declval<decltype(body())&>())> {
    auto result = [&]() -> decltype(body()) {
      const HostCallScope scope(profiled_);
      try {
        return body();
      } catch (...) {
        return StatusOfCppException();
      }
    }();
    if (termination_) [[unlikely]] {
      return RaiseTermination();
    }
    if (!result.ok()) return Raise(result.status());
    return import(*result);
  }

  void CollectGarbage();

  // Any thread may call these three.
  void Terminate();
  void CancelTermination();
  void OnDeadlinePassed();
  void OnPassedDeadlineEnded();

  js::JSFunction* NewFunction(std::string_view name, HostFunction function);
  js::JSObject* NewHostObject(std::shared_ptr<void> object, const std::type_info& type,
                              size_t bytes, js::JSObject* prototype) const;

  // Remembers `exception`, for Thrown() and Raise() to recognize the status by.
  absl::Status StatusOf(js::Value exception);
  std::optional<Value> Thrown(const absl::Status& status) const;
  // What a host function that fails with `status` throws.
  js::Value ExceptionFor(const absl::Status& status);

 private:
  class Roots;

  static js::Result<js::Value> CallHostFunction(js::Isolate& vm, js::Arguments arguments);
  static absl::Status StatusOfCppException();

  void EnterFromOutside() {
    failed_for_memory_ = false;
    js::MarkEarlierJobs(isolate());
    const auto here = reinterpret_cast<Address>(__builtin_frame_address(0));
    if (here != last_entry_ || this_threads_stack_.start != isolate().stack_floor)
      SetStackLimit(here);
  }
  [[gnu::noinline]] void SetStackLimit(Address here);
  [[gnu::noinline]] absl::Status EndCallOverLimit();
  // Allocation never collects, so a host that only makes values needs these safepoints.
  void PollInterrupts() {
    if (!js::CheckInterrupts(isolate()).ok()) termination_ = Wrap(isolate().TakeException());
  }
  js::Thrown RaiseTermination() { return isolate().Terminate(Raw(*termination_)); }
  js::Thrown Raise(const absl::Status& status);
  [[gnu::noinline]] js::Thrown ThrowForeignValue() const;
  [[gnu::noinline]] absl::Status TakeFailure();
  absl::StatusCode CodeOfTermination(js::Value reason) const;
  void RenewTermination();

  absl::Status Export(js::Result<void> result) {
    return result.ok() ? absl::OkStatus() : TakeFailure();
  }
  absl::StatusOr<Value> Export(js::Result<js::Value> result) {
    if (!result.ok()) return TakeFailure();
    return Wrap(result.value());
  }
  template <typename T>
  absl::StatusOr<T> Export(js::Result<T> result) {
    if (!result.ok()) return TakeFailure();
    return std::move(result).value();
  }

  Vm& owner_;
  js::Isolate::Owner isolate_;
  ProfiledVm& profiled_;
  js::JobContext& job_context_;
  const size_t max_stack_bytes_;
  // Empty until the thread first enters a VM.
  static constinit inline thread_local AddressRange this_threads_stack_{};
  // Where on the stack the limit was last worked out. Most calls come from the same place.
  Address last_entry_ = 0;
  int depth_ = 0;
  // Whether the latest outermost call ran out of memory.
  bool failed_for_memory_ = false;
  // The head of the ring.
  Value values_;
  std::optional<Value> termination_;
  // The two reasons for the interrupt kTerminate.
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<int> passed_deadlines_ = 0;
  absl::Status latest_failure_;
  Value latest_exception_;
};

}  // namespace tickvm::internal
