// One VM: a heap, a global object, and the state of the code that runs on them.
// One thread uses it at a time; only RequestInterrupt() may come from another.
#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "vm/base/result.h"
#include "vm/heap/handles.h"
#include "vm/heap/isolate_data.h"
#include "vm/heap/tracer.h"
#include "vm/heap/upcalls.h"

namespace tickvm::js {

class Execution;
class Heap;
class PropertyCaches;
struct JSObject;

enum class JitMode : uint8_t { kWhenHot, kNever, kAlways, kEager };

struct IsolateOptions {
  size_t max_heap_bytes = 4 * kGiB;
  JitMode jit = JitMode::kWhenHot;
  bool inlining = true;
  // Collects, moving all that can move and poisoning what is left, at the first safepoint after
  // any allocation.
  bool gc_stress = false;
  // Shows the profiler the functions that await each job.
  bool async_stacks = false;
};

// Under which heading a heap snapshot lists a root.
enum class RootKind : uint8_t { kHost, kModules, kJobs, kStack, kVm };

// Per-VM state that belongs to one part of the engine, such as the job queue. Every collection
// traces it, so it holds plain Values. A subclass is constructed from an Isolate&.
class Extension {
 public:
  virtual ~Extension() = default;
  virtual void Trace(Tracer&) {}
  virtual RootKind root_kind() const { return RootKind::kVm; }
};

class Isolate : public IsolateData {
 public:
  struct Deleter {
    void operator()(Isolate* vm) const;
  };
  using Owner = std::unique_ptr<Isolate, Deleter>;

  // With all built-ins installed. Fails if the process has no room for another.
  static absl::StatusOr<Owner> New(const IsolateOptions& options);

  const IsolateOptions& options() const { return options_; }
  Heap& heap() { return *heap_; }
  PropertyCaches& caches() { return *caches_; }
  Execution& execution() { return *execution_; }

  Handle<JSObject> intrinsic(Intrinsic which) const {
    return Handle<JSObject>(&intrinsics[static_cast<size_t>(which)]);
  }
  void SetIntrinsic(Intrinsic which, Value object) {
    intrinsics[static_cast<size_t>(which)] = object;
  }
  Handle<JSObject> global() const { return intrinsic(Intrinsic::kGlobalObject); }

  // Made on first use.
  template <typename T>
  T& extension() {
    Extension* const made = extensions_[extension_index_<T>.load(std::memory_order_relaxed)].get();
    if (made == nullptr) [[unlikely]] {
      return MakeExtension<T>();
    }
    return static_cast<T&>(*made);
  }

  // Null where one has not been made.
  const auto& extensions() const { return extensions_; }

  Thrown Throw(Value exception) {
    pending_exception = exception;
    return {};
  }
  // Ends the script: no JavaScript handler runs. `reason` is what the embedder sees.
  Thrown Terminate(Value reason) {
    terminating_ = true;
    return Throw(reason);
  }
  bool terminating() const { return terminating_; }
  // Takes the pending exception, as a `catch` does. Fails while the script is being ended.
  Result<Value> Catch() {
    if (terminating_) return Thrown{};
    return TakeException();
  }
  // Takes it even so. For the outermost caller.
  Value TakeException() {
    const Value exception = pending_exception;
    pending_exception = Value::Hole();
    terminating_ = false;
    return exception;
  }

  void RequestInterrupt(Interrupt interrupt) {
    interrupts.fetch_or(interrupt);
    stack_limit.store(UINTPTR_MAX);
  }

  // Every root: handles, intrinsics, extensions and frames.
  void TraceRoots(Tracer& tracer);
  // Those that end with the running call, and the others.
  void TraceStackRoots(Tracer& tracer);
  void TraceLastingRoots(Tracer& tracer);

  // The lowest address of the thread's stack, or zero if that is unknown.
  uintptr_t stack_floor = 0;

  // The keys that Name<>() has made so far.
  static constexpr size_t kMaxNames = 512;
  std::array<PropertyKey, kMaxNames> names;

 private:
  static constexpr size_t kMaxExtensions = 128;

  // These two make and destroy every layer's part, so vm/api/isolate_parts.cc defines them.
  explicit Isolate(const IsolateOptions& options);
  ~Isolate();
  // Never zero.
  static size_t NextExtensionIndex();
  template <typename T>
  [[gnu::noinline]] T& MakeExtension() {
    static const size_t index = NextExtensionIndex();
    extension_index_<T>.store(index, std::memory_order_relaxed);
    if (!extensions_[index]) extensions_[index] = std::make_unique<T>(*this);
    return static_cast<T&>(*extensions_[index]);
  }

  // Zero, where no VM has an extension, until some VM has made a T.
  template <typename T>
  static inline std::atomic<size_t> extension_index_ = 0;

  IsolateOptions options_;
  bool terminating_ = false;
  std::unique_ptr<Heap> heap_;
  std::unique_ptr<PropertyCaches> caches_;
  std::unique_ptr<Execution> execution_;
  std::array<std::unique_ptr<Extension>, kMaxExtensions> extensions_;
};

// A safepoint, for each turn of a C++ loop whose length a script controls. Can collect.
inline Result<void> CheckInterrupts(Isolate& vm) {
  if (vm.interrupts.load(std::memory_order_relaxed) == 0) [[likely]] {
    return {};
  }
  return HandleInterrupts(vm);
}

// For each level of a C++ recursion whose depth a script controls. Does not collect.
inline Result<void> CheckStack(Isolate& vm) {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < vm.real_stack_limit) [[unlikely]] {
    return ThrowStackOverflow(vm);
  }
  return {};
}

}  // namespace tickvm::js
