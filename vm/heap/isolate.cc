#include "vm/heap/isolate.h"

#include <atomic>

#include "vm/heap/vm_range.h"

namespace tickvm::js {

void Isolate::Deleter::operator()(Isolate* vm) const {
  vm->~Isolate();
  ReleaseVmRange(reinterpret_cast<std::byte*>(vm));
}

size_t Isolate::NextExtensionIndex() {
  static std::atomic<size_t> count = 0;
  const size_t index = ++count;
  VM_CHECK(index < kMaxExtensions);
  return index;
}

void Isolate::TraceRoots(Tracer& tracer) {
  TraceStackRoots(tracer);
  TraceLastingRoots(tracer);
}

void Isolate::TraceStackRoots(Tracer& tracer) {
  // First, so that frames can read the cells they hold before any of those is rewritten.
  TraceFrames(*this, tracer);
  for (RootLink* root = roots; root != nullptr; root = root->previous) tracer.Visit(root->word);
  for (RootedVector* vector = rooted_vectors; vector != nullptr; vector = vector->previous()) {
    for (Value& value : *vector) tracer.Visit(value);
  }
  tracer.Visit(pending_exception);
}

void Isolate::TraceLastingRoots(Tracer& tracer) {
  for (Value& value : intrinsics) tracer.Visit(value);
  for (const std::unique_ptr<Extension>& extension : extensions_) {
    if (extension) extension->Trace(tracer);
  }
}

}  // namespace tickvm::js
