// Puts an Isolate together from every layer's part, and takes it apart.

#include <memory>
#include <optional>
#include <utility>

#include "tickvm/status_macros.h"
#include "vm/builtins/english_locale.h"
#include "vm/builtins/installer.h"
#include "vm/caches/property_caches.h"
#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/heap/heap.h"
#include "vm/heap/heap_limit.h"
#include "vm/heap/isolate.h"
#include "vm/heap/spaces.h"
#include "vm/heap/vm_range.h"
#include "vm/intl/intl.h"
#include "vm/objects/object.h"
#include "vm/objects/string.h"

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

}  // namespace

absl::StatusOr<Isolate::Owner> Isolate::New(const IsolateOptions& options) {
  if (HeapLimit::IsAddressSpaceSpent()) return NoRoomForVmError();
  std::byte* const address = TICKVM_TRY(ClaimVmRange());
  Owner vm(new (address) Isolate(options));
  std::optional<CodeMemory> code_memory = CodeMemory::Reserve(vm->heap().max_bytes());
  if (!code_memory || HeapLimit::IsAddressSpaceSpent()) {
    vm.reset();
    return NoRoomForVmError();
  }
  vm->execution_ = std::make_unique<Execution>(*vm, *std::move(code_memory));
  vm->heap().spaces().sampler.ReportTo(vm->execution().profiled());
  MakePinnedConstants(*vm);
  InstallBuiltins(*vm);
#ifdef TICKVM_INTL
  InstallIntl(*vm);
#else
  InstallEnglishLocale(*vm);
#endif
  return vm;
}

Isolate::Isolate(const IsolateOptions& options) : options_(options) {
  // Enough for installing the built-ins. Each entry from the host sets the true limit.
  constexpr size_t kBootstrapStackSize = 256 << 10;
  real_stack_limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kBootstrapStackSize;
  stack_limit = real_stack_limit;
  heap_ = std::make_unique<Heap>(*this);
  caches_ = std::make_unique<PropertyCaches>(*this);
}

Isolate::~Isolate() {
  heap_->DestroyNativeCells();
  for (std::unique_ptr<Extension>& extension : extensions_) extension.reset();
  execution_.reset();
  caches_.reset();
}

}  // namespace tickvm::js
