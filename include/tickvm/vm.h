// A JavaScript VM to embed. docs/embedding.md walks through it.
//
// A new VM has the language's built-ins and nothing else: no files, console, timers or process.
// One thread uses it at a time, though it may pass between threads. Text is UTF-8.
//
// What a script throws comes back as a status whose message has the JavaScript stack:
//
//   InvalidArgument     a syntax error, with its file, line, column and the line's text
//   Unknown             any other exception; Thrown() has its value
//   Cancelled           Terminate() stopped the script
//   DeadlineExceeded    a Deadline stopped the script
//   ResourceExhausted   the heap reached its limit
//
// No script can catch the last three. The VM is usable after all five.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "tickvm/host.h"
#include "tickvm/tracing.h"
#include "tickvm/value.h"

namespace tickvm {

class ProfiledVm;

// The last two are for testing: kAlways compiles a function before it first runs, and kEager treats
// it as very hot after a few calls.
enum class JitMode : uint8_t { kWhenHot, kNever, kAlways, kEager };

struct VmOptions {
  static constexpr size_t kMinHeapBytes = size_t{4} << 20;
  static constexpr size_t kMaxHeapBytes = size_t{5} << 30;
  static constexpr size_t kMinStackBytes = size_t{64} << 10;

  size_t max_heap_bytes = size_t{4} << 30;
  // Deeper recursion is a RangeError. A script also leaves a quarter of its thread's stack, but at
  // least 48 KB and at most 256 KB.
  size_t max_stack_bytes = size_t{4} << 20;
  JitMode jit = JitMode::kWhenHot;
  // Profiles show the functions that await a job as its callers.
  bool async_stacks = false;
  // Collects and moves everything as often as possible. Very slow; for testing.
  bool gc_stress = false;
  // Without one, every `import` fails.
  std::shared_ptr<ModuleLoader> module_loader{};
  Tracing tracing{};
  // The JIT may compile a function into its callers. Profiles and stacks are the same either way.
  bool inlining = true;
};

struct HeapStatistics {
  size_t limit_bytes = 0;
  // What the heap holds, garbage included. The next two are parts of it.
  size_t used_bytes = 0;
  size_t young_bytes = 0;     // Allocated since the last collection, and small.
  size_t external_bytes = 0;  // Buffers, code, sources, and what host objects state.
  // These three count from the VM's start.
  uint64_t allocated_bytes = 0;
  uint64_t nursery_collections = 0;
  uint64_t full_collections = 0;
};

// A property's name, index or symbol, as a parameter.
class Key {
 public:
  Key(std::string_view name) : name_(name) {}
  Key(const char* name) : name_(name) {}
  Key(const std::string& name) : name_(name) {}
  template <std::integral Index>
  Key(Index index) : value_(index) {}
  Key(const Value& value) : value_(value) {}
  Key(const Key&) = delete;
  Key& operator=(const Key&) = delete;

 private:
  friend class internal::Engine;

  std::optional<std::string_view> name_;
  Value value_;
};

// As in Object.defineProperty.
struct PropertyAttributes {
  bool writable = false;
  bool enumerable = false;
  bool configurable = false;

  bool operator==(const PropertyAttributes&) const = default;
};

class Vm {
 public:
  static absl::StatusOr<std::unique_ptr<Vm>> Create(VmOptions options = {});

  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  // Not while it runs a script.
  ~Vm();

  // Running code. `url` names the source in stacks and profiles.

  // Gives the value of the script's last expression statement.
  absl::StatusOr<Value> RunScript(std::string source, std::string url = "");
  // Gives a promise that settles once the module and its imports have run: see Await().
  absl::StatusOr<Value> RunModule(std::string source, std::string url);
  // The namespace object of a module that has been run or imported.
  std::optional<Value> FindModule(const std::string& url);
  // A function whose body is `source`, with positions as in that text.
  absl::StatusOr<Value> CompileFunction(std::string source, std::string url,
                                        absl::Span<const std::string_view> parameter_names);

  absl::StatusOr<Value> Call(const Value& function, absl::Span<const Value> arguments = {},
                             const Value& receiver = {});
  absl::StatusOr<Value> Construct(const Value& constructor, absl::Span<const Value> arguments = {});

  // Jobs. Promise reactions wait in a queue until the host runs them.

  // Runs jobs until none is left, or one throws.
  absl::Status RunJobs();
  absl::Status EnqueueJob(const Value& function);
  // The outcome of `promise`, after running the jobs if it is pending. FailedPrecondition if it is
  // pending still. Any other value is its own outcome.
  absl::StatusOr<Value> Await(const Value& promise);
  // Reports, once, the oldest promise that was rejected and has no handler. OK if there is none.
  absl::Status TakeUnhandledRejection();
  // A value of the host's that follows jobs, as labels do: while a job runs, it is what it was when
  // the job was made. Undefined at first.
  Value async_context() const;
  absl::Status set_async_context(const Value& value);
  // Calls `wait`, which may block, and has profiles show that time as idle.
  void Idle(const std::function<void()>& wait);

  // Stopping a script. Any thread may call these two.

  // Stops the running script or, if there is none, the next. The jobs that the stopped call queued
  // are dropped, and so are all the others if it was running them.
  void Terminate();
  // Withdraws a request that has not yet stopped a script.
  void CancelTermination();

  // Making values.

  Value global();
  Value NewObject();
  // These fail only past the language's limits, or for a value of another VM.
  absl::StatusOr<Value> NewString(std::string_view text);
  absl::StatusOr<Value> NewBytes(std::string_view bytes);  // A Uint8Array.
  absl::StatusOr<Value> NewArray(absl::Span<const Value> elements = {});

  // A Uint8Array over the host's memory. The VM lets go of its owner some time after the last use,
  // or at DetachBuffer; the owner's destructor must not call the VM. Memory with no owner must
  // outlast the VM, or be taken back with DetachBuffer.
  absl::StatusOr<Value> NewBuffer(SharedBytes shared);
  // Empties an ArrayBuffer, or the one behind a view, and all its views.
  absl::Status DetachBuffer(const Value& buffer);

  template <std::integral Integer>
  Value NewBigInt(Integer integer) {
    const bool is_negative = std::cmp_less(integer, 0);
    const auto bits = static_cast<uint64_t>(integer);
    return NewBigInt(is_negative ? -bits : bits, is_negative);
  }
  // Of any size, as BigInt(text). ToString is the way back.
  absl::StatusOr<Value> ParseBigInt(std::string_view text);
  // A number up to Number.MAX_SAFE_INTEGER, and a BigInt beyond, where Value(integer) would round.
  template <std::integral Integer>
  Value NewInteger(Integer integer) {
    constexpr int64_t kSafe = (int64_t{1} << 53) - 1;
    if (std::cmp_less(integer, -kSafe) || std::cmp_greater(integer, kSafe))
      return NewBigInt(integer);
    return integer;
  }

  absl::StatusOr<Value> ParseJson(std::string_view text);
  // Fails where JSON.stringify would give undefined.
  absl::StatusOr<std::string> ToJson(const Value& value, int indent = 0);

  // Profiles and stack traces call it `name`, such as "console.log"; its `name` property is the
  // part after the last dot. The collector destroys `function` some time after its last use.
  Value NewFunction(std::string_view name, HostFunction function);
  // A class, with an empty `prototype` for its methods. See HostCall::NewInstance.
  Value NewConstructor(std::string_view name, HostFunction construct);
  // An object that shares the ownership of `object`: see Value::AsHostObject. If the collector
  // drops the last reference, T's destructor may destroy Values but must not call the VM.
  // `bytes` is the memory that it owns, which counts towards collections and the heap's limit.
  template <typename T>
  Value NewHostObject(std::shared_ptr<T> object, size_t bytes = 0) {
    return NewHostObject(std::move(object), typeid(T), bytes);
  }
  // For when a host object has grown or shrunk. Fails for any other value.
  absl::Status SetHostObjectSize(const Value& object, size_t bytes);

  // Properties and conversions, as strict code would do them. They may run getters and the like.

  absl::StatusOr<Value> Get(const Value& object, const Key& key);

  // `value` may be the result of another call, whose failure is then passed on.
  absl::Status Set(const Value& object, const Key& key, const absl::StatusOr<Value>& value);
  // Makes or changes an own property, and calls no setter.
  absl::Status Define(const Value& object, const Key& key, const absl::StatusOr<Value>& value,
                      PropertyAttributes attributes);
  // Nothing unless it is an own property.
  absl::StatusOr<std::optional<PropertyAttributes>> AttributesOf(const Value& object,
                                                                 const Key& key);
  // Either function may be undefined. `writable` has no meaning here.
  absl::Status DefineAccessor(const Value& object, const Key& key, const Value& getter,
                              const Value& setter = {},
                              PropertyAttributes attributes = {.configurable = true});
  absl::Status Delete(const Value& object, const Key& key);
  // As Object.keys.
  absl::StatusOr<std::vector<std::string>> Keys(const Value& object);
  // What iterating over `iterable` gives.
  absl::StatusOr<std::vector<Value>> ToVector(const Value& iterable);
  absl::StatusOr<std::string> ToString(const Value& value);
  absl::StatusOr<double> ToNumber(const Value& value);

  // Exceptions.

  // The status with which a host function throws `value`.
  absl::Status Throw(const Value& value);
  // The value that was thrown, if `status` is this VM's latest failure.
  std::optional<Value> Thrown(const absl::Status& status) const;

  // The heap.

  // Also gives the system back all the memory that the VM can spare. Call it after a spike, or
  // before leaving a VM idle.
  void CollectGarbage();
  // Includes garbage that has not been collected yet.
  size_t heap_bytes() const;
  HeapStatistics heap_statistics() const;

  // Local time keeps to the zone that the process had when this VM first needed it. Call this after
  // changing the variable TZ.
  void ReloadTimeZone();

  // For ProfileOptions::only_vm.
  const ProfiledVm* profiled() const;

 private:
  friend class internal::Engine;

  Vm();
  Value NewBigInt(uint64_t magnitude, bool is_negative);
  Value NewHostObject(std::shared_ptr<void> object, const std::type_info& type, size_t bytes);

  std::unique_ptr<internal::Engine> engine_;
};

}  // namespace tickvm
