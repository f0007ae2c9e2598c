#include "vm/objects/shape.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "vm/heap/cell_size.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/objects/object.h"
#include "vm/objects/property_table.h"

namespace tickvm::js {
namespace {

constexpr uint32_t kTrackedInlineSlots = 48;

// Past either, an object is taken for a dictionary.
struct SharingLimits {
  uint32_t properties;
  size_t transitions;
};
constexpr SharingLimits kNamedKeyLimits{.properties = 1024, .transitions = 4096};
constexpr SharingLimits kComputedKeyLimits{.properties = 32, .transitions = 512};

bool IsLiveShape(const Shape* shape) { return (shape->flags & Cell::kMarked) != 0; }

}  // namespace

struct Shape::Transitions : absl::flat_hash_map<std::pair<PropertyKey, Attributes>, Shape*> {};

// Knows the shapes that no prototype lists, and those whose weak transitions need clearing.
class ShapeRegistry final : public Extension, private WeakTable {
 public:
  explicit ShapeRegistry(Isolate& vm) { vm.heap().AddWeakTable(this); }
  void Trace(Tracer& tracer) override { tracer.VisitPinned(first_without_prototype); }

  Shape* first_without_prototype = nullptr;
  std::vector<Shape*> parents;

 private:
  void RemoveDead() override {
    std::erase_if(parents, [](Shape* parent) {
      return !IsLiveShape(parent) || !parent->RemoveDeadTransitions();
    });
  }
};

Shape::Shape(CellType type, size_t size_of_fields, uint32_t inline_slots)
    : object_type(type), fields_size(size_of_fields), inline_capacity(inline_slots) {}

Shape::~Shape() = default;

Shape* Shape::Initial(Isolate& vm, CellType type, size_t fields_size, JSObject* prototype,
                      uint32_t inline_capacity) {
  if (prototype != nullptr) prototype->MakePrototype();
  Shape*& first = prototype != nullptr ? prototype->shape()->first_initial_
                                       : vm.extension<ShapeRegistry>().first_without_prototype;
  for (Shape* shape = first; shape != nullptr; shape = shape->next_initial_) {
    if (shape->object_type == type && shape->fields_size == fields_size &&
        shape->inline_capacity == inline_capacity) {
      return shape;
    }
  }
  Shape* const shape = NewNative<Shape>(vm, type, fields_size, inline_capacity);
  shape->prototype = prototype;
  shape->next_initial_ = std::exchange(first, shape);
  return shape;
}

Shape* Shape::NewForInstances(Isolate& vm, JSObject* prototype) {
  prototype->MakePrototype();
  Shape* const shape =
      NewNative<Shape>(vm, CellType::kObject, sizeof(JSObject), kTrackedInlineSlots);
  shape->prototype = prototype;
  shape->is_tracking_slack = true;
  return shape;
}

Shape* Shape::NewLike() const {
  Shape* const shape = NewNative<Shape>(isolate(), object_type, fields_size, inline_capacity);
  shape->prototype = prototype;
  shape->slot_count = slot_count;
  shape->extensible = extensible;
  shape->key_filter_ = key_filter_;
  return shape;
}

Shape* Shape::FindOtherTransition(PropertyKey key, Attributes attributes) const {
  const auto found = other_children_->find({key, attributes});
  return found != other_children_->end() ? found->second : nullptr;
}

Shape* Shape::AddTransition(PropertyKey key, PropertyInfo info) {
  VM_DCHECK(!is_unique && !key.IsIndex());
  Shape* const child = NewLike();
  child->is_tracking_slack = is_tracking_slack;
  child->added_ = key;
  child->added_attributes_ = info.attributes;
  child->parent_ = this;
  child->property_count_ = property_count_;
  child->table_ = table_;
  if (key.IsEmpty()) {
    child->extensible = false;
  } else {
    if (!table_ || table_->entries().size() != property_count_) {
      child->table_ = std::make_shared<PropertyTable>(isolate(), properties());
    }
    child->AddEntry(key, info);
    ++child->property_count_;
    if ((info.attributes & kVirtual) == 0) ++child->slot_count;
  }

  if (first_child_ == nullptr && !other_children_) {
    isolate().extension<ShapeRegistry>().parents.push_back(this);
  }
  if (first_child_ == nullptr) return first_child_ = child;
  if (!other_children_) other_children_ = std::make_unique<Transitions>();
  return (*other_children_)[{key, info.attributes}] = child;
}

Shape* Shape::WithProperty(PropertyKey key, Attributes attributes) {
  Shape* const known = FindTransition(key, attributes);
  return known != nullptr ? known : AddTransition(key, {slot_count, attributes});
}

Shape* Shape::WithVirtualProperty(PropertyKey key, Attributes attributes, VirtualProperty which) {
  const PropertyInfo info{static_cast<uint32_t>(which), attributes | kVirtual};
  Shape* const known = FindTransition(key, info.attributes);
  return known != nullptr ? known : AddTransition(key, info);
}

Shape* Shape::TryWithProperty(PropertyKey key, Attributes attributes, KeyOrigin origin) {
  if (Shape* const known = FindTransition(key, attributes)) return known;
  const SharingLimits limits = origin == KeyOrigin::kNamed ? kNamedKeyLimits : kComputedKeyLimits;
  if (is_unique || property_count_ >= limits.properties ||
      (other_children_ && other_children_->size() >= limits.transitions)) {
    return nullptr;
  }
  return AddTransition(key, {slot_count, attributes});
}

Shape* Shape::WithoutExtensibility() {
  return extensible ? WithProperty(PropertyKey(), kNoAttributes) : this;
}

Shape* Shape::TreeRoot() {
  Shape* root = this;
  while (root->parent_ != nullptr) root = root->parent_;
  return root;
}

template <typename Visitor>
void Shape::ForEachChild(Visitor visit) const {
  if (first_child_ != nullptr) visit(first_child_);
  if (!other_children_) return;
  for (const auto& transition : *other_children_) visit(transition.second);
}

void Shape::FinishSlackTracking() {
  std::vector<Shape*> tree{this};
  uint32_t slots_used = 0;
  for (size_t i = 0; i < tree.size(); ++i) {
    slots_used = std::max(slots_used, tree[i]->slot_count);
    tree[i]->ForEachChild([&tree](Shape* child) { tree.push_back(child); });
  }
  for (Shape* const shape : tree) {
    shape->inline_capacity = std::min<uint32_t>(shape->inline_capacity, slots_used);
    shape->is_tracking_slack = false;
  }
}

bool Shape::RemoveDeadTransitions() {
  if (first_child_ != nullptr && !IsLiveShape(first_child_)) first_child_ = nullptr;
  if (other_children_) {
    absl::erase_if(*other_children_, [](const auto& entry) { return !IsLiveShape(entry.second); });
    if (other_children_->empty()) other_children_.reset();
  }
  return first_child_ != nullptr || other_children_;
}

Shape* Shape::ToUnique() {
  Shape* const shape = NewLike();
  shape->is_unique = true;
  if (!is_unique) {
    shape->table_ = std::make_shared<PropertyTable>(isolate(), properties());
    return shape;
  }
  shape->table_ = std::move(table_);
  shape->first_initial_ = std::exchange(first_initial_, nullptr);
  shape->is_prototype = is_prototype;
  shape->is_global = is_global;
  shape->has_sparse_elements = has_sparse_elements;
  shape->in_cached_chain = in_cached_chain;
  return shape;
}

void Shape::AddEntry(PropertyKey key, PropertyInfo info) {
  table_->Add(key, info);
  key_filter_ |= FilterBitsOf(key);
}

const PropertyEntry* Shape::SearchTable(PropertyKey key) {
  const PropertyEntry* const entry = table_ ? table_->Find(key) : nullptr;
  if (entry == nullptr || (!is_unique && entry >= table_->entries().data() + property_count_)) {
    return nullptr;
  }
  return entry;
}

std::span<const PropertyEntry> Shape::properties() const {
  if (!table_) return {};
  return is_unique ? table_->entries() : table_->entries().first(property_count_);
}

Cell Shape::header() const {
  const bool guarded = object_type >= CellType::kFirstExotic || !extensible;
  return MakeHeader(id(), object_type, guarded ? JSObject::kGuardedElements : 0, object_size());
}

bool Shape::HoldsTheDead(IsReached is_reached) const {
  // A prototype's own shape leads back to it, through the shapes of its heirs.
  return !is_reached(prototype.get()) ||
         (first_initial_ != nullptr && first_initial_->HoldsTheDead(is_reached));
}

void Shape::Trace(Tracer& tracer) {
  tracer.Visit(prototype);
  tracer.VisitPinned(next_initial_);
  if (is_unique) {
    tracer.VisitPinned(first_initial_);
    for (const PropertyEntry& entry : properties()) tracer.VisitPinned(entry.key);
  } else {
    tracer.VisitPinned(parent_);
    tracer.VisitPinned(added_);
  }
}

}  // namespace tickvm::js
