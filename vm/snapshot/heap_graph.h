// The heap as a graph with named edges. It holds only which cells are nodes: their edges are read
// from the heap each time they are asked for.
//
// The arrays in which an object keeps its properties, elements or entries are no nodes. Their size
// counts as the object's, and their contents are its edges.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "vm/heap/cell_size.h"
#include "vm/objects/collection.h"
#include "vm/snapshot/cell_set.h"
#include "vm/snapshot/name_table.h"

namespace tickvm::parser {
class ScopeInfo;
}

namespace tickvm::js::snapshot {

// Both are in V8's order, on which some readers rely.
enum class NodeType : uint8_t {
  kHidden,
  kArray,
  kString,
  kObject,
  kCode,
  kClosure,
  kRegExp,
  kNumber,
  kNative,
  kSynthetic,
  kRope,
  kSlice,
  kSymbol,
  kBigInt,
  kShape
};
enum class EdgeType : uint8_t {
  kContext,
  kElement,
  kProperty,
  kInternal,
  kHidden,
  kShortcut,
  kWeak
};

inline constexpr size_t kRootKindCount = static_cast<size_t>(RootKind::kVm) + 1;

struct Node {
  NodeType type;
  std::optional<NameId> name;  // None for a string, which is named by its text.
  size_t bytes;
};

class HeapGraph {
 public:
  // Finds what the roots reach. A full collection must have just ended.
  HeapGraph(Isolate& vm, NameTable& names);

  CellSet& cells() { return cells_; }
  // The cells that are named by their text.
  CellSet& strings() { return strings_; }
  // Of the cells' edges, and so not the roots'.
  uint64_t edge_count() const { return edge_count_; }
  // By RootKind.
  const std::array<std::vector<Cell*>, kRootKindCount>& roots() const { return roots_; }

  Node Describe(Cell* cell) const;

  // Calls `visit(EdgeType, name, Cell*)`. The name is an index, a NameId, or a PropertyKey that is
  // no index.
  void ForEachEdge(Cell* cell, auto visit) const {
    ForEachOwnEdge(cell, visit);
    // As in V8, a WeakMap's value is shown as held by its key.
    if (const auto entry = weak_values_.find(cell); entry != weak_values_.end()) {
      for (Cell* const value : entry->second) visit(EdgeType::kInternal, weak_value_, value);
    }
  }

 private:
  using ContextNames = std::vector<std::optional<NameId>>;  // By index in the context.
  static constexpr size_t kMaxNamedWords = 12;

  void NameFields();
  void FindRoots();
  void Reach(Cell* cell);
  void NameContexts(const JSFunction& closure);
  const ContextNames& NamesOfScope(const parser::ScopeInfo& scope);
  void NoteWeakValues(const FixedArray& pairs);
  Node DescribeObject(JSObject* object) const;
  Node DescribeNative(NativeCell& native) const;
  absl::InlinedVector<Cell*, 8> ReferencesOf(NativeCell& native) const;
  // Whether a field of an object holds an array that counts as part of an object.
  static bool IsStorage(const JSObject* object, const Value& field);

  // Null unless the collector would take `word` for a reference.
  Cell* CellIn(Value word) const {
    return old_space_.Contains(word) || pinned_space_.Contains(word) ? word.AsCell() : nullptr;
  }

  void ForEachOwnEdge(Cell* cell, auto visit) const {
    const auto edge = [&](EdgeType type, auto name, Value word) {
      if (Cell* const target = CellIn(word)) visit(type, name, target);
    };
    if (cell->type >= CellType::kFirstObject)
      return ObjectEdges(static_cast<JSObject*>(cell), edge);
    if (cell->type == CellType::kFixedArray)
      return ArrayEdges(*static_cast<FixedArray*>(cell), edge);
    if (cell->type == CellType::kNative) return NativeEdges(*static_cast<NativeCell*>(cell), edge);
    if (cell->type == CellType::kString) return StringEdges(*static_cast<String*>(cell), edge);
    if (!HoldsRawData(*cell)) FieldEdges(cell, sizeof(Cell), SizeOfCell(*cell), edge);
  }

  void FieldEdges(Cell* cell, size_t start, size_t end, auto edge) const {
    const auto& names = field_names_[static_cast<size_t>(cell->type)];
    for (uint32_t i = start / kWordSize; i < end / kWordSize; ++i) {
      const Value& field = reinterpret_cast<const Value*>(cell)[i];
      if (i < kMaxNamedWords && names[i]) {
        edge(EdgeType::kInternal, *names[i], field);
      } else if (!JSObject::Matches(*cell) || !IsStorage(static_cast<JSObject*>(cell), field)) {
        edge(EdgeType::kHidden, i, field);
      }
    }
  }

  void ObjectEdges(JSObject* object, auto edge) const {
    const Shape* const shape = object->shape();
    for (const auto& [key, info] : shape->properties()) {
      if (key.IsEmpty() || (info.attributes & kVirtual) != 0) continue;
      if (key.IsIndex()) {
        edge(EdgeType::kElement, key.index(), *object->SlotAt(info.slot));
      } else {
        edge(EdgeType::kProperty, key, *object->SlotAt(info.slot));
      }
    }
    uint32_t index = 0;
    for (const Value element : object->elements->values()) {
      edge(EdgeType::kElement, index++, element);
    }
    if (JSCollection::Matches(*object)) EntryEdges(*static_cast<JSCollection*>(object), edge);
    if (shape->is_global) {
      for (const auto& [key, value] : global_variables_) edge(EdgeType::kContext, key, value);
    }
    FieldEdges(object, sizeof(JSObject), shape->fields_size, edge);
    edge(EdgeType::kProperty, proto_, Value(object->prototype()));
    edge(EdgeType::kInternal, map_, Value(shape));
  }

  void EntryEdges(const JSCollection& collection, auto edge) const {
    const EdgeType type = collection.IsWeak() ? EdgeType::kWeak : EdgeType::kInternal;
    const uint32_t width = collection.entry_width();
    for (uint64_t i = collection.begin; i < collection.end; i += width) {
      edge(type, key_, collection.entries->get(i));
      if (width == 2) edge(type, value_, collection.entries->get(i + 1));
    }
  }

  void ArrayEdges(const FixedArray& array, auto edge) const {
    const auto context = contexts_.find(&array);
    for (uint32_t i = 0; i < array.length; ++i) {
      if ((array.flags & FixedArray::kEphemerons) != 0) {
        edge(EdgeType::kWeak, i % 2 == 0 ? key_ : value_, array.get(i));
      } else if (context != contexts_.end() && (*context->second)[i]) {
        const bool is_link = i == kContextParentIndex;
        edge(is_link ? EdgeType::kInternal : EdgeType::kContext, *(*context->second)[i],
             array.get(i));
      } else {
        edge(EdgeType::kHidden, i, array.get(i));
      }
    }
  }

  void NativeEdges(NativeCell& native, auto edge) const {
    const Cell* const prototype =
        Shape::Matches(native) ? static_cast<Shape&>(native).prototype.get() : nullptr;
    uint32_t index = 0;
    for (Cell* const target : ReferencesOf(native)) {
      if (target == prototype) {
        edge(EdgeType::kInternal, prototype_, Value(target));
      } else {
        edge(EdgeType::kHidden, index++, Value(target));
      }
    }
  }

  void StringEdges(String& string, auto edge) const {
    if ((string.flags & String::kRope) != 0) {
      edge(EdgeType::kInternal, first_, Value(*static_cast<RopeString&>(string).left));
      edge(EdgeType::kInternal, second_, Value(*static_cast<RopeString&>(string).right));
    } else if (const StringCell* const base = string.SliceBase()) {
      edge(EdgeType::kInternal, parent_, Value(base));
    } else if (!string.IsAtom()) {
      edge(EdgeType::kInternal, atom_, Value(string.KnownAtom()));
    }
  }

  Isolate& vm_;
  NameTable& names_;
  const MemoryRange old_space_;
  const MemoryRange pinned_space_;
  CellSet cells_;
  CellSet strings_;
  std::deque<Cell*> unscanned_;
  uint64_t edge_count_ = 0;
  std::array<std::vector<Cell*>, kRootKindCount> roots_;
  std::vector<std::pair<PropertyKey, Value>> global_variables_;
  absl::flat_hash_map<const Cell*, absl::InlinedVector<Cell*, 1>> weak_values_;

  // A context does not know its scope, but each closure over it does.
  absl::flat_hash_map<const FixedArray*, const ContextNames*> contexts_;
  absl::node_hash_map<const parser::ScopeInfo*, ContextNames> scopes_;

  // By CellType, and by word.
  std::array<std::array<std::optional<NameId>, kMaxNamedWords>, 1 << 8> field_names_;
  const NameId atom_ = names_.Intern("atom");
  const NameId first_ = names_.Intern("first");
  const NameId key_ = names_.Intern("key");
  const NameId map_ = names_.Intern("map");
  const NameId parent_ = names_.Intern("parent");
  const NameId proto_ = names_.Intern("__proto__");
  const NameId prototype_ = names_.Intern("prototype");
  const NameId second_ = names_.Intern("second");
  const NameId value_ = names_.Intern("value");
  const NameId weak_value_ = names_.Intern("value in a WeakMap");
};

}  // namespace tickvm::js::snapshot
