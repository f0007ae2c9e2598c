#include "vm/api/engine.h"

#include <algorithm>
#include <exception>

#include "platform/threads.h"
#include "vm/api/error_text.h"
#include "vm/assembler/code_writing.h"
#include "vm/caches/property_caches.h"
#include "vm/code/function_source.h"
#include "vm/compiler/compiler.h"
#include "vm/heap/heap.h"
#include "vm/heap/spaces.h"
#include "vm/heap/upcalls.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/promise.h"

namespace tickvm::internal {
namespace {

// Left for the C++ that a script calls at its deepest, and for signal handlers.
size_t StackReserveOf(AddressRange stack) {
  constexpr size_t kLeast = 48 << 10;
  constexpr size_t kMost = 256 << 10;
  return std::clamp<size_t>((stack.end - stack.start) / 4, kLeast, kMost);
}

js::ErrorType ErrorTypeOf(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
      return js::ErrorType::kTypeError;
    case absl::StatusCode::kOutOfRange:
      return js::ErrorType::kRangeError;
    default:
      return js::ErrorType::kError;
  }
}

// Right after a full collection, with no script running.
void ReleaseSpareMemory(js::Isolate& vm) {
  for (const js::Cell* cell : vm.heap().spaces().pinned.cells()) {
    const auto* const function = js::Value(cell).TryAs<js::SharedFunction>();
    if (function != nullptr && function->source != nullptr) {
      function->source->script()->ReleaseDecodedText();
    }
  }
  vm.caches().ReleaseSharedTables();
  vm.heap().ReleaseSpareMemory();
}

}  // namespace

// Shows the collector the host's Values.
class Engine::Roots : public js::Extension {
 public:
  explicit Roots(js::Isolate&) {}

  void Trace(js::Tracer& tracer) override {
    for (Value* value = head->next_; value != head; value = value->next_) {
      js::Value raw = Raw(*value);
      tracer.Visit(raw);
      value->word_ = raw.bits();
    }
  }

  js::RootKind root_kind() const override { return js::RootKind::kHost; }

  Value* head = nullptr;
};

Engine::Engine(Vm& owner, js::Isolate::Owner isolate, size_t max_stack_bytes)
    : owner_(owner),
      isolate_(std::move(isolate)),
      profiled_(isolate_->execution().profiled()),
      job_context_(isolate_->extension<js::JobContext>()),
      max_stack_bytes_(max_stack_bytes) {
  static_assert(Value::kUndefinedWord == js::Value::Undefined().bits());
  static_assert(Value::kNumberTag == js::Value::kNumberTag);
  static_assert(Value::kNotInHeapMask == js::Value::kNotCellMask);
  values_.previous_ = values_.next_ = &values_;
  isolate_->extension<Roots>().head = &values_;
}

Engine::~Engine() {
  VM_CHECK(depth_ == 0 && "a Vm was destroyed while it ran a script");
  while (values_.next_ != &values_) *values_.next_ = Value();
}

void Engine::SetStackLimit(Address here) {
  // The first entry after the VM has passed between threads comes this way.
  js::AcquireCodeOfOtherThreads();
  AddressRange& stack = this_threads_stack_;
  if (stack.end == 0) stack = platform::StackOfThisThread();
  last_entry_ = here;
  Address limit = here - std::min(here, max_stack_bytes_);
  // On a fiber's stack, whose bounds are unknown, the option alone counts.
  if (stack.Contains(here)) limit = std::max(limit, stack.start + StackReserveOf(stack));

  js::Isolate& vm = isolate();
  vm.stack_floor = stack.Contains(here) ? stack.start : 0;
  if (limit == vm.real_stack_limit) return;
  vm.real_stack_limit = limit;
  vm.stack_limit = limit;
  // That may have overwritten another thread's request. The next poll cannot be relied on to see
  // it, since arm64 may perform a relaxed load before the store above.
  if (vm.interrupts.load() != 0) vm.stack_limit = UINTPTR_MAX;
}

js::Thrown Engine::ThrowForeignValue() const {
  return js::ThrowTypeError(isolate(), "The host passed a value that belongs to another VM");
}

js::Result<js::JSObject*> Engine::UnwrapObject(const Value& value) const {
  const js::Value raw = TRY(Unwrap(value));
  if (raw.IsObject()) return raw.As<js::JSObject>();
  return js::ThrowTypeError(isolate(), js::Describe(isolate(), raw), " is not an object");
}

js::Result<js::PropertyKey> Engine::UnwrapKey(const Key& key) const {
  js::Isolate& vm = isolate();
  if (key.name_) {
    if (key.name_->size() > js::String::kMaxLength) {
      return js::ThrowRangeError(vm, "Invalid string length");
    }
    return js::KeyFromUtf8(vm, *key.name_);
  }
  const js::Root value(vm, TRY(Unwrap(key.value_)));
  return js::ToPropertyKey(vm, value);
}

js::Result<js::String*> Engine::NewString(std::string_view text) const {
  if (text.size() > js::String::kMaxLength) {
    return js::ThrowRangeError(isolate(), "Invalid string length");
  }
  return js::String::FromUtf8(isolate(), text);
}

js::Result<std::shared_ptr<const js::Script>> Engine::NewScript(std::string source,
                                                                std::string url) const {
  if (source.size() > js::String::kMaxLength) {
    return js::ThrowRangeError(isolate(), "The source of ", url, " is larger than 1 GB");
  }
  if (source.starts_with(kByteOrderMark)) source.erase(0, kByteOrderMark.size());
  return std::make_shared<const js::Script>(std::move(url), std::move(source));
}

absl::Status Engine::StatusOf(js::Value exception) {
  js::Isolate& vm = isolate();
  latest_exception_ = Wrap(exception);
  const std::string text = ExceptionText(vm, exception);
  const std::optional<js::SyntaxErrorSite> site = js::SiteOfSyntaxError(vm, exception);
  latest_failure_ =
      site ? absl::InvalidArgumentError(SiteText(*site) + text) : absl::UnknownError(text);
  return latest_failure_;
}

std::optional<Value> Engine::Thrown(const absl::Status& status) const {
  if (status.ok() || status != latest_failure_) return std::nullopt;
  return latest_exception_;
}

absl::Status Engine::TakeFailure() {
  js::Isolate& vm = isolate();
  if (!vm.terminating()) return StatusOf(vm.TakeException());
  const js::Value reason = vm.TakeException();
  termination_.reset();
  if (depth_ > 1) termination_ = Wrap(reason);
  absl::Status status(CodeOfTermination(reason), ExceptionText(vm, reason));
  if (depth_ > 1) return status;
  if (absl::IsCancelled(status)) is_cancelled_ = false;
  if (passed_deadlines_ > 0) vm.RequestInterrupt(js::kTerminate);
  const bool is_out_of_memory = absl::IsResourceExhausted(status);
  js::DropStrandedJobs(vm);
  failed_for_memory_ = is_out_of_memory;
  if (is_out_of_memory) vm.heap().EndCall(/*failed=*/true);
  return status;
}

absl::StatusCode Engine::CodeOfTermination(js::Value reason) const {
  const js::JSObject* const range_error = *isolate().intrinsic(js::Intrinsic::kRangeErrorPrototype);
  if (reason.As<js::JSObject>()->prototype() == range_error) {
    return absl::StatusCode::kResourceExhausted;
  }
  return passed_deadlines_ > 0 && !is_cancelled_ ? absl::StatusCode::kDeadlineExceeded
                                                 : absl::StatusCode::kCancelled;
}

void Engine::Terminate() {
  is_cancelled_ = true;
  isolate().RequestInterrupt(js::kTerminate);
}

void Engine::CancelTermination() {
  is_cancelled_ = false;
  RenewTermination();
}

void Engine::OnDeadlinePassed() {
  ++passed_deadlines_;
  isolate().RequestInterrupt(js::kTerminate);
}

void Engine::OnPassedDeadlineEnded() {
  // Inside a host function, the script that called it may go on.
  if (termination_ &&
      CodeOfTermination(Raw(*termination_)) == absl::StatusCode::kDeadlineExceeded) {
    termination_.reset();
  }
  --passed_deadlines_;
  RenewTermination();
}

// In this order, a reason that another thread has just given is not lost.
void Engine::RenewTermination() {
  isolate().interrupts.fetch_and(~js::kTerminate);
  if (is_cancelled_ || passed_deadlines_ > 0) isolate().RequestInterrupt(js::kTerminate);
}

absl::Status Engine::EndCallOverLimit() {
  js::Heap& heap = isolate().heap();
  if (failed_for_memory_ || !heap.is_overrun() || !heap.IsCallWorthChecking())
    return absl::OkStatus();
  return Run([](js::Isolate& vm) -> js::Result<void> {
    if (vm.heap().EndCall(/*failed=*/false)) return js::TerminateOutOfMemory(vm);
    return {};
  });
}

void Engine::CollectGarbage() {
  const Entry entry(*this, VmState::kOther);
  js::Heap& heap = isolate().heap();
  if (depth_ == 1) {
    heap.EndCall(/*failed=*/false);
    ReleaseSpareMemory(isolate());
    return;
  }
  heap.CollectAll();
  // This has put off the collection that would have stopped the script.
  if (heap.exhausted()) isolate().RequestInterrupt(js::kCollectAll);
}

js::Value Engine::ExceptionFor(const absl::Status& status) {
  if (status == latest_failure_) return Raw(latest_exception_);
  return js::NewError(isolate(), ErrorTypeOf(status.code()), std::string(status.message()));
}

js::Thrown Engine::Raise(const absl::Status& status) {
  return isolate().Throw(ExceptionFor(status));
}

absl::Status Engine::StatusOfCppException() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return absl::InternalError("A host function ran out of memory");
  } catch (const std::exception& exception) {
    return absl::InternalError(exception.what());
  } catch (...) {
    return absl::InternalError("A host function threw a C++ exception");
  }
}

}  // namespace tickvm::internal
