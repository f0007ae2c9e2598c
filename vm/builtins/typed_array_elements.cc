// Also the internal methods by which a typed array's elements are its properties.

#include "vm/builtins/typed_array_elements.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/typed_array.h"
#include "vm/objects/own_property.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/exotic.h"
#include "vm/runtime/properties.h"
#include "vm/runtime/upcalls.h"

namespace tickvm::js {
namespace {

// Whether converting between the two types leaves the bytes as they are.
bool SharesEncoding(CellType target, CellType source) {
  const auto is_float = [](CellType type) {
    return VisitElementType(type, []<typename T>(T) { return kIsFloatElement<T>; });
  };
  return target == source ||
         (ElementSize(target) == ElementSize(source) && !is_float(target) && !is_float(source) &&
          (target != CellType::kUint8ClampedArray || source != CellType::kInt8Array));
}

// Stores the numbers that `values` begins with, and tells how many they were.
uint64_t StoreLeadingNumbers(JSTypedArray* target, uint64_t to, std::span<const Value> values) {
  return VisitElementType(target->type, [&]<typename T>(T) {
    T* const out = TypedElements<T>(target).data() + to;
    uint64_t i = 0;
    if constexpr (!kIsBigIntElement<T>) {
      for (; i < values.size() && values[i].IsNumber(); ++i)
        out[i] = ElementFromValue<T>(values[i]);
    }
    return i;
  });
}

// Beyond every typed array's length.
constexpr uint64_t kInvalidElementIndex = UINT64_MAX;

// Every key that spells a number names an element, if only one that cannot exist.
std::optional<uint64_t> ElementIndexOf(Isolate& vm, PropertyKey key) {
  if (key.IsIndex()) return key.index();
  if (!MaySpellNumber(key)) return std::nullopt;
  String* const name = key.word().As<String>();
  const StringView text = name->View();
  const bool negative_zero = text.length == 2 && text[0] == '-' && text[1] == '0';
  if (negative_zero || NumberToString(vm, Value::Double(StringToNumber(text)))->Equals(name)) {
    return kInvalidElementIndex;
  }
  return std::nullopt;
}

Result<Value> TypedArrayGetProperty(Isolate& vm, Handle<> object, PropertyKey key,
                                    Handle<> receiver) {
  const std::optional<uint64_t> index = ElementIndexOf(vm, key);
  if (!index) return OrdinaryGet(vm, object, key, receiver);
  const JSTypedArray* const array = object->As<JSTypedArray>();
  return *index < array->length ? LoadTypedElement(vm, array, *index) : Value::Undefined();
}

Result<bool> TypedArraySetProperty(Isolate& vm, Handle<> object, PropertyKey key, Handle<> value,
                                   Handle<> receiver, OnFailure on_failure) {
  if (const std::optional<uint64_t> index = ElementIndexOf(vm, key)) {
    if (*object == *receiver) {
      TRY(SetTypedElement(vm, object.Cast<JSTypedArray>(), *index, value));
      return true;
    }
    if (*index >= object->As<JSTypedArray>()->length) return true;
  }
  return OrdinarySet(vm, object, key, value, receiver, on_failure);
}

Result<bool> TypedArrayGetOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                      PropertyDescriptor& found) {
  const std::optional<uint64_t> index = ElementIndexOf(vm, key);
  if (!index) return OrdinaryGetOwnProperty(vm, object, key, found);
  const JSTypedArray* const array = *object.Cast<JSTypedArray>();
  if (*index >= array->length) return false;
  found.SetData(LoadTypedElement(vm, array, *index), kDefaultAttributes);
  return true;
}

Result<bool> TypedArrayDefineOwnProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                         const PropertyDescriptor& wanted, OnFailure on_failure) {
  const std::optional<uint64_t> index = ElementIndexOf(vm, key);
  if (!index) return OrdinaryDefineOwnProperty(vm, object, key, wanted, on_failure);
  const Handle<JSTypedArray> array = object.Cast<JSTypedArray>();
  if (*index >= array->length || wanted.IsAccessor() || wanted.configurable == false ||
      wanted.enumerable == false || wanted.writable == false) {
    if (on_failure == OnFailure::kReturnFalse) return false;
    return ThrowTypeError(vm, "Cannot redefine typed array element ", Describe(vm, key));
  }
  if (!wanted.value->IsHole()) TRY(SetTypedElement(vm, array, *index, wanted.value));
  return true;
}

Result<bool> TypedArrayHasProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key) {
  const std::optional<uint64_t> index = ElementIndexOf(vm, key);
  if (!index) return OrdinaryHasProperty(vm, object, key);
  return *index < object.Cast<JSTypedArray>()->length;
}

Result<bool> TypedArrayDeleteProperty(Isolate& vm, Handle<JSObject> object, PropertyKey key,
                                      OnFailure on_failure) {
  const std::optional<uint64_t> index = ElementIndexOf(vm, key);
  if (!index) return OrdinaryDeleteProperty(vm, object, key, on_failure);
  if (*index >= object.Cast<JSTypedArray>()->length) return true;
  if (on_failure == OnFailure::kReturnFalse) return false;
  return ThrowTypeError(vm, "Cannot delete typed array element ", Describe(vm, key));
}

Result<void> TypedArrayOwnKeys(Isolate& vm, Handle<JSObject> object, RootedVector& keys) {
  const uint64_t length = object.Cast<JSTypedArray>()->length;
  TRY(ListIndexKeys(vm, length, keys));
  return OrdinaryOwnPropertyKeys(vm, object, keys);
}

// A view of a resizable buffer can lose elements, and then gain them again.
Result<bool> TypedArrayPreventExtensions(Isolate& vm, Handle<JSObject> object,
                                         OnFailure on_failure) {
  if (BufferOf(*object.Cast<JSTypedArray>())->is_resizable) {
    if (on_failure == OnFailure::kReturnFalse) return false;
    return ThrowTypeError(vm, "Cannot prevent extensions of a view of a resizable buffer");
  }
  EndExtensibility(*object);
  return true;
}

}  // namespace

const ExoticMethods kTypedArrayMethods{.get_own = TypedArrayGetOwnProperty,
                                       .define_own = TypedArrayDefineOwnProperty,
                                       .get = TypedArrayGetProperty,
                                       .set = TypedArraySetProperty,
                                       .has = TypedArrayHasProperty,
                                       .remove = TypedArrayDeleteProperty,
                                       .own_keys = TypedArrayOwnKeys,
                                       .prevent_extensions = TypedArrayPreventExtensions};

Value LoadTypedElement(Isolate& vm, const JSTypedArray* array, uint64_t index) {
  return VisitElementType(array->type, [&]<typename T>(T) {
    return ElementToValue(vm, TypedElements<T>(array)[index]);
  });
}

Result<void> SetTypedElement(Isolate& vm, Handle<JSTypedArray> array, uint64_t index,
                             Handle<> value) {
  const Value converted = TRY(ToElementValue(vm, array->type, value));
  if (index >= array->length) return {};
  VisitElementType(array->type, [&]<typename T>(T) {
    TypedElements<T>(*array)[index] = ElementFromValue<T>(converted);
  });
  return {};
}

void CopyTypedElements(JSTypedArray* target, uint64_t to, const JSTypedArray* source) {
  const size_t source_bytes = source->length * ElementSize(source->type);
  std::byte* const out = target->data + to * ElementSize(target->type);
  if (SharesEncoding(target->type, source->type)) {
    std::memmove(out, source->data, source_bytes);
    return;
  }
  const std::byte* in = source->data;
  std::vector<std::byte> snapshot;
  if (*target->buffer == *source->buffer) {
    snapshot.assign(in, in + source_bytes);
    in = snapshot.data();
  }
  VisitElementType(source->type, [&]<typename From>(From) {
    VisitElementType(target->type, [&]<typename To>(To) {
      if constexpr (!kIsBigIntElement<From> && !kIsBigIntElement<To>) {
        const auto* const first = reinterpret_cast<const From*>(in);
        std::transform(first, first + source->length, reinterpret_cast<To*>(out), [](From element) {
          if constexpr (kIsFloatElement<From>) {
            return ElementFromDouble<To>(static_cast<double>(element));
          } else {
            return ElementFromInteger<To>(static_cast<int64_t>(element));
          }
        });
      }
    });
  });
}

Result<void> CopyIntoTypedArray(Isolate& vm, Handle<JSTypedArray> target, uint64_t to,
                                Handle<JSObject> source, uint64_t count) {
  uint64_t i = 0;
  if (to + count <= target->length && count <= source->elements->length) {
    i = StoreLeadingNumbers(*target, to, source->elements->values().first(count));
  }
  for (; i < count; ++i) TRY(SetElement(vm, target, to + i, TRY(GetElement(vm, source, i))));
  return {};
}

}  // namespace tickvm::js
