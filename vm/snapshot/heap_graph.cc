#include "vm/snapshot/heap_graph.h"

#include <cstddef>
#include <string_view>

#include "vm/builtins/array_buffer.h"
#include "vm/code/function_source.h"
#include "vm/code/jit_code.h"
#include "vm/objects/proxy.h"
#include "vm/parser/scope_info.h"
#include "vm/runtime/generators.h"
#include "vm/runtime/global_scope.h"
#include "vm/runtime/promise.h"

namespace tickvm::js::snapshot {
namespace {

template <typename Take>
class ValueCollector final : public Tracer {
 public:
  explicit ValueCollector(Take take) : take_(take) {}
  void VisitSlot(Value* slot) override { take_(*slot); }
  void VisitShortcuts(const Shortcuts&) override {}

 private:
  Take take_;
};

bool IsNamedByText(const Cell& cell) { return String::Matches(cell) && HoldsRawData(cell); }

}  // namespace

HeapGraph::HeapGraph(Isolate& vm, NameTable& names)
    : vm_(vm),
      names_(names),
      old_space_(vm.heap().spaces().old.used()),
      pinned_space_{reinterpret_cast<std::byte*>(&vm) - kPinnedSpaceSize, kPinnedSpaceSize},
      cells_(vm),
      strings_(vm) {
  NameFields();
  FindRoots();
  for (const std::vector<Cell*>& group : roots_) {
    for (Cell* const root : group) Reach(root);
  }
  while (!unscanned_.empty()) {
    Cell* const cell = unscanned_.back();
    unscanned_.pop_back();
    if (IsNamedByText(*cell)) {
      strings_.Insert(cell);
    } else if (JSFunction::Matches(*cell)) {
      NameContexts(*static_cast<JSFunction*>(cell));
    } else if (cell->type == CellType::kWeakMap) {
      NoteWeakValues(*static_cast<JSCollection*>(cell)->entries.get());
    } else if (FixedArray::Matches(*cell) && (cell->flags & FixedArray::kEphemerons) != 0) {
      NoteWeakValues(*static_cast<FixedArray*>(cell));
    }
    ForEachOwnEdge(cell, [this](EdgeType, auto, Cell* target) {
      ++edge_count_;
      Reach(target);
    });
  }
}

void HeapGraph::Reach(Cell* cell) {
  if (cells_.Insert(cell)) unscanned_.push_back(cell);
}

void HeapGraph::NameFields() {
  struct NamedField {
    CellType type;
    size_t offset;
    std::string_view name;
  };
  using enum CellType;
  static constexpr NamedField kFields[] = {
      {kAccessorPair, offsetof(AccessorPair, getter), "getter"},
      {kAccessorPair, offsetof(AccessorPair, setter), "setter"},
      {kArrayBuffer, offsetof(JSArrayBuffer, owner), "backing_store"},
      {kArrayIterator, offsetof(JSArrayIterator, target), "target"},
      {kAsyncGenerator, offsetof(JSAsyncGenerator, frame), "frame"},
      {kFunction, offsetof(JSFunction, info), "shared"},
      {kFunction, offsetof(JSFunction, context), "context"},
      {kFunction, offsetof(JSFunction, prototype_property), "prototype"},
      {kFunction, offsetof(JSFunction, instance_shape), "initial_map"},
      {kGenerator, offsetof(JSGenerator, frame), "frame"},
      {kMapIterator, offsetof(JSCollectionIterator, collection), "collection"},
      {kPromise, offsetof(JSPromise, result), "reactions_or_result"},
      {kProxy, offsetof(JSProxy, target), "target"},
      {kProxy, offsetof(JSProxy, handler), "handler"},
      {kSetIterator, offsetof(JSCollectionIterator, collection), "collection"},
      {kSymbol, offsetof(Symbol, description), "name"},
  };
  const auto name_field = [this](const NamedField& field) {
    field_names_[static_cast<size_t>(field.type)][field.offset / kWordSize] =
        names_.Intern(field.name);
  };
  for (const NamedField& field : kFields) name_field(field);
  for (auto type = static_cast<int>(kFirstTypedArray); type <= static_cast<int>(kLastTypedArray);
       ++type) {
    name_field({static_cast<CellType>(type), offsetof(JSTypedArray, buffer), "buffer"});
  }
}

void HeapGraph::FindRoots() {
  RootKind kind = RootKind::kStack;
  const auto add = [&](Value word) {
    if (Cell* const cell = CellIn(word)) roots_[static_cast<size_t>(kind)].push_back(cell);
  };
  ValueCollector collector(add);
  vm_.TraceStackRoots(collector);

  kind = RootKind::kVm;
  for (const Value intrinsic : vm_.intrinsics) add(intrinsic);
  for (const Cell* const cell : vm_.heap().spaces().permanent_cells) add(cell);
  // Scripts' `let`, `const` and `class` are shown as variables of the global object.
  const GlobalScope& global_scope = vm_.extension<GlobalScope>();
  for (const auto& [name, binding] : global_scope.bindings()) {
    add(name.word());
    global_variables_.emplace_back(name, binding.value->get());
  }
  for (const std::unique_ptr<Extension>& extension : vm_.extensions()) {
    if (!extension || extension.get() == &global_scope) continue;
    kind = extension->root_kind();
    extension->Trace(collector);
  }
}

void HeapGraph::NameContexts(const JSFunction& closure) {
  if (!closure.info->source) return;
  Value link = closure.context;
  for (const parser::ScopeInfo* scope = closure.info->source->outer_scope(); scope != nullptr;
       scope = scope->outer.get()) {
    if (scope->context_size == 0) continue;
    const auto* const context = link.TryAs<FixedArray>();
    if (context == nullptr || context->length != kContextFirstSlotIndex + scope->context_size)
      return;
    if (!contexts_.emplace(context, &NamesOfScope(*scope)).second) return;
    link = context->get(kContextParentIndex);
  }
}

const HeapGraph::ContextNames& HeapGraph::NamesOfScope(const parser::ScopeInfo& scope) {
  const auto [entry, is_new] = scopes_.try_emplace(&scope);
  ContextNames& names = entry->second;
  if (!is_new) return names;
  names.resize(kContextFirstSlotIndex + scope.context_size);
  names[kContextParentIndex] = names_.Intern("previous");
  for (const parser::Variable& variable : scope.variables()) {
    if (variable.location == parser::Location::kNone) continue;
    names[kContextFirstSlotIndex + variable.index] = names_.Intern(variable.name->text.ToUtf8());
  }
  return names;
}

void HeapGraph::NoteWeakValues(const FixedArray& pairs) {
  for (size_t i = 0; i < pairs.length; i += 2) {
    Cell* const key = CellIn(pairs.get(i));
    Cell* const value = CellIn(pairs.get(i + 1));
    if (key == nullptr || value == nullptr) continue;
    weak_values_[key].push_back(value);
    ++edge_count_;
  }
}

bool HeapGraph::IsStorage(const JSObject* object, const Value& field) {
  if (JSCollection::Matches(*object)) {
    const auto* const collection = static_cast<const JSCollection*>(object);
    return &field == collection->entries.slot() || &field == collection->buckets.slot();
  }
  if (!JSCollectionIterator::Matches(*object)) return false;
  const JSCollection* const iterated = static_cast<const JSCollectionIterator*>(object)->collection;
  return iterated != nullptr && field == *iterated->entries.slot();
}

absl::InlinedVector<Cell*, 8> HeapGraph::ReferencesOf(NativeCell& native) const {
  absl::InlinedVector<Cell*, 8> references;
  ValueCollector collector([&](Value word) {
    if (Cell* const cell = CellIn(word)) references.push_back(cell);
  });
  // JIT code counts for its size. What it refers to is held by the program too, and a path through
  // the program says more.
  if (SharedFunction::Matches(native))
    collector.VisitPinned(static_cast<SharedFunction&>(native).jit_code);
  if (!JitCode::Matches(native)) native.methods->trace(native, collector);
  return references;
}

Node HeapGraph::Describe(Cell* cell) const {
  const auto node = [&](NodeType type, std::string_view name) {
    return Node{type, names_.Intern(name), SizeOfCell(*cell)};
  };
  switch (cell->type) {
    case CellType::kString:
      if (IsNamedByText(*cell)) return {NodeType::kString, std::nullopt, SizeOfCell(*cell)};
      return (cell->flags & String::kRope) != 0 ? node(NodeType::kRope, "(concatenated string)")
                                                : node(NodeType::kSlice, "(sliced string)");
    case CellType::kSymbol:
      return node(NodeType::kSymbol, "symbol");
    case CellType::kBigInt:
      return node(NodeType::kBigInt, "bigint");
    case CellType::kFixedArray:
      return contexts_.contains(static_cast<FixedArray*>(cell))
                 ? node(NodeType::kObject, "system / Context")
                 : node(NodeType::kArray, "(internal array)");
    case CellType::kAccessorPair:
      return node(NodeType::kHidden, "system / AccessorPair");
    case CellType::kNative:
      return DescribeNative(*static_cast<NativeCell*>(cell));
    default:
      return DescribeObject(static_cast<JSObject*>(cell));
  }
}

Node HeapGraph::DescribeObject(JSObject* object) const {
  size_t bytes = SizeOfCell(*object);
  // An array that something else refers to as well, as the empty one, is a node after all.
  const auto add_storage = [&](const FixedArray* array) {
    if (array != nullptr && !cells_.Contains(array)) bytes += SizeOfCell(*array);
  };
  add_storage(object->overflow);
  add_storage(object->elements);
  if (JSCollection::Matches(*object)) {
    add_storage(static_cast<JSCollection*>(object)->entries);
    add_storage(static_cast<JSCollection*>(object)->buckets);
  }
  if (JSFunction::Matches(*object)) {
    return {NodeType::kClosure, names_.OfFunction(static_cast<JSFunction*>(object)->info), bytes};
  }
  return {object->type == CellType::kRegExp ? NodeType::kRegExp : NodeType::kObject,
          names_.OfClass(object), bytes};
}

Node HeapGraph::DescribeNative(NativeCell& native) const {
  const size_t owned_bytes = native.methods->owned_bytes(native);
  const size_t bytes = SizeOfCell(native) + owned_bytes;
  if (SharedFunction::Matches(native)) {
    return {NodeType::kCode, names_.OfFunction(&static_cast<SharedFunction&>(native)), bytes};
  }
  if (JitCode::Matches(native)) return {NodeType::kCode, names_.Intern("(JIT code)"), bytes};
  if (Shape::Matches(native)) return {NodeType::kShape, names_.Intern("system / Map"), bytes};
  if (owned_bytes != 0) return {NodeType::kNative, names_.Intern("system / ExternalData"), bytes};
  return {NodeType::kHidden, names_.Intern("system / NativeCell"), bytes};
}

}  // namespace tickvm::js::snapshot
