#include "vm/heap/isolate.h"

#include <sys/mman.h>

#include <atomic>
#include <string>

#include "vm/builtins/installer.h"
#include "vm/caches/property_caches.h"
#include "vm/code/execution.h"
#include "vm/heap/heap.h"
#include "vm/heap/mapping.h"
#include "vm/objects/object.h"
#include "vm/objects/string.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

// Its prototype comes later, from InitializeBasicShapes().
ShapeId NewPrimitiveShape(Isolate& vm, CellType type) {
  Shape* const shape = NewNative<Shape>(vm, type, 0, 0);
  vm.heap().KeepForever(shape);
  return shape->id();
}

void MakePinnedConstants(Isolate& vm) {
  vm.string_shape = NewPrimitiveShape(vm, CellType::kString);
  vm.symbol_shape = NewPrimitiveShape(vm, CellType::kSymbol);
  vm.bigint_shape = NewPrimitiveShape(vm, CellType::kBigInt);
  vm.empty_fixed_array = FixedArray::NewPinned(vm, 0);
  vm.heap().KeepForever(vm.empty_fixed_array);
  vm.empty_string = Intern(vm, StringView{"", 0, false});
  vm.heap().KeepForever(vm.empty_string);
  for (size_t i = 0; i < vm.latin1_strings.size(); ++i) {
    const auto unit = static_cast<Latin1>(i);
    vm.latin1_strings[i] = Intern(vm, StringView{&unit, 1, false});
    vm.heap().KeepForever(vm.latin1_strings[i]);
  }
}

Thrown TerminateOutOfMemory(Isolate& vm) {
  const std::string message = "Out of memory: the heap is limited to " +
                              std::to_string(vm.heap().max_bytes() >> 20) + " MB";
  return vm.Terminate(NewError(vm, ErrorType::kRangeError, message));
}

}  // namespace

Isolate::Owner Isolate::New(const IsolateOptions& options) {
  std::byte* const address = MapIsolate(sizeof(Isolate));
  if (address == nullptr) return nullptr;
  return Owner(new (address) Isolate(options));
}

void Isolate::Deleter::operator()(Isolate* vm) const {
  vm->~Isolate();
  munmap(vm, sizeof(Isolate));
}

Isolate::Isolate(const IsolateOptions& options) : options_(options) {
  // Enough for installing the built-ins. Each entry from the host sets the true limit.
  constexpr size_t kBootstrapStackSize = 256 << 10;
  real_stack_limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kBootstrapStackSize;
  stack_limit = real_stack_limit;
  heap_ = std::make_unique<Heap>(*this);
  caches_ = std::make_unique<PropertyCaches>(*this);
  execution_ = std::make_unique<Execution>(*this);
  MakePinnedConstants(*this);
  InstallBuiltins(*this);
}

Isolate::~Isolate() {
  heap_->DestroyNativeCells();
  for (std::unique_ptr<Extension>& extension : extensions_) extension.reset();
  execution_.reset();
  caches_.reset();
}

size_t Isolate::NextExtensionIndex() {
  static std::atomic<size_t> count = 0;
  const size_t index = count++;
  VM_CHECK(index < kMaxExtensions);
  return index;
}

void Isolate::TraceRoots(Tracer& tracer) {
  // First, so that frames can read the cells they hold before any of those is rewritten.
  execution_->TraceFrames(tracer);
  for (RootLink* root = roots; root != nullptr; root = root->previous) tracer.Visit(root->word);
  for (RootedVector* vector = rooted_vectors; vector != nullptr; vector = vector->previous()) {
    for (Value& value : *vector) tracer.Visit(value);
  }
  tracer.Visit(pending_exception);
  for (Value& value : intrinsics) tracer.Visit(value);
  for (const std::unique_ptr<Extension>& extension : extensions_) {
    if (extension) extension->Trace(tracer);
  }
}

Result<void> HandleInterrupts(Isolate& vm) {
  // In this order, a request from another thread is either taken now or trips the limit again.
  vm.stack_limit = vm.real_stack_limit;
  uint32_t requests = vm.interrupts.exchange(0);
  if ((requests & (kCollectNursery | kCollectAll)) == kCollectNursery) {
    vm.heap().CollectNursery();
    requests |= vm.interrupts.fetch_and(~kCollectAll) & kCollectAll;
  }
  if ((requests & kCollectAll) != 0) vm.heap().CollectAll();
  if ((requests & kTerminate) != 0) {
    return vm.Terminate(NewError(vm, ErrorType::kError, "The script was terminated"));
  }
  if ((requests & kCollectAll) != 0 && vm.heap().exhausted()) return TerminateOutOfMemory(vm);
  return {};
}

}  // namespace tickvm::js
