#include "vm/code/bytecode.h"

#include <algorithm>

#include "vm/caches/property_cache.h"
#include "vm/code/code_spaces.h"
#include "vm/code/execution.h"
#include "vm/code/instruction.h"
#include "vm/heap/isolate.h"
#include "vm/heap/pinned_array.h"
#include "vm/objects/shape.h"

namespace tickvm::js {

Bytecode::Bytecode(SharedFunction* function, size_t constant_count, size_t seen_count,
                   size_t cache_count)
    : owner(function),
      constants(NewPinnedArray<Field<Value>>(function->isolate(), constant_count)),
      seen(NewPinnedArray<Field<Value>>(function->isolate(), seen_count)),
      caches(NewPinnedArray<PropertyCache>(function->isolate(), cache_count)) {}

Bytecode::~Bytecode() {
  for (PropertyCache& cache : caches) cache.Release();
  FreePinnedArray(caches);
  FreePinnedArray(seen);
  FreePinnedArray(constants);
  owner->isolate().execution().code().bytecode().Free(block);
}

std::optional<BytecodeOffset> Bytecode::HandlerFor(BytecodeOffset offset) const {
  const auto range = std::ranges::upper_bound(handlers, offset, {}, &HandlerRange::end);
  if (range == handlers.end() || offset < range->start) return std::nullopt;
  return range->handler;
}

uint32_t Bytecode::SourceOffsetOf(BytecodeOffset offset) const {
  const auto next = std::partition_point(
      positions->begin(), positions->end(), [offset](const SourcePosition& position) {
        return position.code_offset <= static_cast<uint32_t>(offset);
      });
  return next[-1].source_offset;
}

int Bytecode::FailuresAt(BytecodeOffset offset) const {
  return static_cast<int>(std::ranges::upper_bound(failed_assumptions, offset) -
                          std::ranges::lower_bound(failed_assumptions, offset));
}

void Bytecode::Trace(Tracer& tracer) {
  for (Field<Value>& constant : constants) tracer.Visit(constant);
  for (const PropertyCache& cache : caches) tracer.VisitPinned(cache.key);
}

void Bytecode::ForgetTheDead(IsReached is_reached) {
  for (PropertyCache& cache : caches) cache.WipeDeadEntries(is_reached);
  for (Field<Value>& word : seen) {
    const Shape* const shape = word->TryAs<Shape>();
    if (shape != nullptr && shape->HoldsTheDead(is_reached)) word = Value::Hole();
  }
}

void Bytecode::TraceFeedback(Tracer& tracer) {
  for (PropertyCache& cache : caches) cache.TraceEntries(tracer);
  for (Field<Value>& word : seen) tracer.Visit(word);
}

Result<Value> RuntimeFunctionOrigin(Isolate&, Arguments) { VM_FATAL("a runtime call to nothing"); }

}  // namespace tickvm::js
