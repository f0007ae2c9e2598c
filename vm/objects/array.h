// Arrays, typed arrays and their iterator: the layouts that generated code reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/objects/object.h"

namespace tickvm::js {

struct JSArray : ObjectOfType<CellType::kArray> {
  // Empty, with room for `capacity` elements.
  static JSArray* New(Isolate& vm, uint32_t capacity = 0);
  static JSArray* New(Isolate& vm, std::span<const Value> values);
  static JSArray* NewWithPrototype(Isolate& vm, JSObject* prototype);
  // The shape of arrays with this prototype and no property but `length`.
  static Shape* ShapeFor(Isolate& vm, JSObject* prototype);

  // Whether all elements are dense, holes read as undefined, and writes need no check.
  bool IsPlain() const;
  // The same, but for writes: it may be frozen, for example.
  bool IsPlainToRead() const;
  // Whether it inherits from Array.prototype, and has no named property but `length`.
  bool HasUsualProperties() const;
  // The array must be plain, or fresh.
  void Append(Value value);
  static constexpr int32_t kIdleCapacity = 1024;
  static constexpr int kSpareCapacityShift = 2;

  // After `length` has fallen: shrinks the dense elements if they are more than kIdleCapacity and
  // `length << kSpareCapacityShift` together.
  void ReleaseSpareElements();

  // May exceed the dense elements' capacity.
  uint64_t length;
};

struct JSTypedArray : JSObject {
  static bool Matches(const Cell& cell) {
    return cell.type >= CellType::kFirstTypedArray && cell.type <= CellType::kLastTypedArray;
  }

  // `fixed_length` of a view that reaches to the end of a resizable buffer.
  static constexpr uint64_t kTracksBuffer = UINT32_MAX;

  // Outside the heap. The buffer keeps `length` current, and makes it zero when it is detached or
  // has shrunk from under the view.
  std::byte* data;
  uint64_t length;
  uint64_t byte_offset;
  Field<JSObject> buffer;
  uint64_t fixed_length;
};

enum class IterationKind : uint64_t { kValues, kKeys, kEntries };

struct JSArrayIterator : ObjectOfType<CellType::kArrayIterator> {
  // Null once exhausted.
  Field<JSObject> target;
  uint64_t next_index;
  IterationKind kind;
};

// Null unless `value` is a plain array whose every index is a dense element or a dense hole.
inline JSArray* AsDenseArray(Value value) {
  auto* const array = value.TryAs<JSArray>();
  const bool dense =
      array != nullptr && array->IsPlain() && array->length <= array->elements->length;
  return dense ? array : nullptr;
}
// The same for an array that is only to be read.
inline const JSArray* AsReadableArray(Value value) {
  const auto* const array = value.TryAs<JSArray>();
  const bool dense =
      array != nullptr && array->IsPlainToRead() && array->length <= array->elements->length;
  return dense ? array : nullptr;
}

inline std::span<const Value> DenseValues(const JSArray* array) {
  return array->elements->values().first(array->length);
}
inline Value HoleToUndefined(Value value) { return value.IsHole() ? Value::Undefined() : value; }

}  // namespace tickvm::js
