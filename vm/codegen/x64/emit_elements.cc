// Bytecodes that reach the elements of objects, typed arrays and strings.

#include <array>
#include <bit>
#include <limits>

#include "vm/codegen/x64/emitter.h"
#include "vm/objects/array.h"
#include "vm/runtime/leaf_functions.h"
#include "vm/runtime/slow_paths.h"

namespace tickvm::js {
namespace {

int ElementShift(CellType type) {
  if (type <= CellType::kUint8ClampedArray) return 0;
  if (type <= CellType::kUint16Array) return 1;
  return type == CellType::kFloat64Array ? 3 : 2;
}

}  // namespace

// Unless an absent element reads as undefined and can simply be added.
void Emitter::JumpIfHolesMatter(const Gp& object, const CodeLabel& target) {
  a_.test(a_.FlagsOf(object), JSObject::kGuardedElements);
  a_.jnz(target);
  a_.cmp(VM_ISOLATE_FIELD(prototypes_have_elements), 0);
  a_.jne(target);
}

// Into rax, with the elements in rdi.
void Emitter::LoadDenseElement(const Gp& object, const CodeLabel& absent) {
  a_.mov(rdi, VM_FIELD(object, JSObject, elements));
  a_.cmp(rcx, VM_FIELD(rdi, FixedArray, length));
  a_.jae(absent);
  a_.mov(rax, ElementOf(rdi, rcx));
  a_.JumpIfHole(rax, absent);
}

// Stores an element that may be new, where holes do not matter.
void Emitter::AddElement(const Gp& object, const Gp& value, Types types, bool is_array) {
  const CodeLabel load = a_.newLabel();
  const CodeLabel store = a_.newLabel();
  a_.bind(load);
  a_.mov(rdi, VM_FIELD(object, JSObject, elements));
  a_.cmp(rcx, VM_FIELD(rdi, FixedArray, length));
  a_.jae(a_.Defer([=, this, miss = tier_.Miss()] {
    a_.mov(rsi, object);
    a_.mov(edx, ecx);
    CallLeaf(leaf::GrowElements);
    a_.test(al, al);
    a_.jnz(load);
    a_.jmp(miss);
  }));
  if (!is_array) {
    a_.cmp(a_.TypeOf(object), CellType::kArray);
    a_.short_().jne(store);
    a_.cmp(rcx, VM_FIELD(object, JSArray, length));
    a_.short_().jb(store);
  }
  a_.lea(eax, ptr(rcx, 1));
  a_.mov(VM_FIELD(object, JSArray, length), rax);
  a_.bind(store);
  StoreField(rdi, ElementOf(rdi, rcx), value, types);
}

// For an element that is there, of a typed array that holds numbers. Each arm ends the case.
void Emitter::ForTypedArray(int array, int index, absl::FunctionRef<void(CellType, Mem)> emit) {
  using enum CellType;
  static constexpr std::array kTypes{
      static_cast<int>(kUint8Array),       static_cast<int>(kInt32Array),
      static_cast<int>(kFloat64Array),     static_cast<int>(kFloat32Array),
      static_cast<int>(kUint16Array),      static_cast<int>(kUint32Array),
      static_cast<int>(kInt16Array),       static_cast<int>(kInt8Array),
      static_cast<int>(kUint8ClampedArray)};
  const std::optional<uint8_t> hint = tier_.hint();
  const Gp cell = hint ? CellOfType(array, static_cast<CellType>(*hint)) : AnyCell(array);
  if (!hint) {
    a_.movzx(edx, a_.TypeOf(cell));
    a_.lea(eax, ptr(rdx, -static_cast<int>(kFirstTypedArray)));
    a_.cmp(eax, static_cast<int>(kFloat64Array) - static_cast<int>(kFirstTypedArray));
    a_.ja(tier_.Miss());
    tier_.NoteHint(rdx);
  }
  LoadIndex(index);
  // Sign extension puts a negative index past the end of even the longest array.
  a_.movsxd(rcx, ecx);
  a_.cmp(rcx, VM_FIELD(cell, JSTypedArray, length));
  a_.jae(tier_.Miss());
  a_.mov(rdi, VM_FIELD(cell, JSTypedArray, data));
  Select(hint ? Quantity(*hint) : rdx, kTypes, [&](int choice) {
    const auto type = static_cast<CellType>(choice);
    emit(type, ptr(rdi, rcx, ElementShift(type), 0, 1 << ElementShift(type)));
    tier_.Done();
  });
}

void Emitter::LoadTypedElement(CellType type, Mem element) {
  if (type == CellType::kFloat32Array || type == CellType::kFloat64Array) {
    if (type == CellType::kFloat64Array) {
      a_.movsd(xmm0, element);
    } else {
      a_.movss(xmm0, element);
      a_.cvtss2sd(xmm0, xmm0);
    }
    // Some NaNs would be boxed as other values.
    const CodeLabel pure = a_.newLabel();
    a_.ucomisd(xmm0, xmm0);
    a_.jp(a_.Defer([=, this] {
      a_.mov(rax, std::bit_cast<uint64_t>(std::numeric_limits<double>::quiet_NaN()));
      a_.movq(xmm0, rax);
      a_.jmp(pure);
    }));
    a_.bind(pure);
    return tier_.SetDouble(xmm0);
  }
  if (element.size() == sizeof(int32_t)) {
    a_.mov(eax, element);
  } else if (type == CellType::kInt8Array || type == CellType::kInt16Array) {
    a_.movsx(eax, element);
  } else {
    a_.movzx(eax, element);
  }
  if (type == CellType::kUint32Array) return SetUint32(eax);
  tier_.SetInt32(eax);
}

void Emitter::StoreTypedElement(CellType type, Mem element, int value) {
  if (type == CellType::kFloat64Array) {
    a_.movsd(element, Double(value));
  } else if (type == CellType::kFloat32Array) {
    a_.movaps(xmm0, Double(value));
    a_.cvtsd2ss(xmm0, xmm0);
    a_.movss(element, xmm0);
  } else if (type == CellType::kUint8ClampedArray) {
    a_.movaps(xmm0, Double(value));
    // This gives its second operand for NaN.
    a_.xorps(xmm1, xmm1);
    a_.maxsd(xmm0, xmm1);
    a_.mov(rax, std::bit_cast<uint64_t>(255.0));
    a_.movq(xmm1, rax);
    a_.minsd(xmm0, xmm1);
    a_.cvtsd2si(eax, xmm0);
    a_.mov(element, al);
  } else {
    LoadTruncated(eax, value);
    a_.mov(element, element.size() == 1 ? Gp(al) : element.size() == 2 ? eax.r16() : Gp(eax));
  }
}

void Emitter::GetKeyed() {
  if (tier_.Try(kFastCase)) {
    const Gp object = Object(1);
    LoadIndex(2);
    LoadDenseElement(object, tier_.Miss());
    FinishWith(rax, Types::kInitialized);
  }
  if (tier_.Try(kTypedArrayCase)) {
    ForTypedArray(1, 2, [this](CellType type, Mem element) { LoadTypedElement(type, element); });
  }
  if (tier_.Try(kHoleCase, kFastCase)) {
    const Gp object = Object(1);
    LoadIndex(2);
    const CodeLabel loaded = a_.newLabel();
    LoadDenseElement(object, a_.Defer([=, this, miss = tier_.Miss()] {
      a_.test(ecx, ecx);
      a_.js(miss);
      JumpIfHolesMatter(object, miss);
      a_.Load(rax, Value::Undefined());
      a_.jmp(loaded);
    }));
    a_.bind(loaded);
    FinishWith(rax, Types::kInitialized);
  }
  if (tier_.Try(kStringCase)) {
    const Gp string = CellOfType(1, CellType::kString);
    LoadIndex(2);
    LoadCodeUnit(string, tier_.Miss());
    LoadStringOfCodeUnit();
    FinishWith(rax, Types::kString);
  }
  if (!tier_.speculates() && tier_.Try(kSlowCase)) {
    const Gp object = AnyCell(1);
    LoadLikelyKey(tier_.Boxed(2));
    ProbeSharedCache(object, rdi, static_cast<int>(AccessMode::kLoad), tier_.Miss());
    LoadProbed(object, 1);
  }
  if (tier_.TrySlow()) FinishSlowly(slow::GetKeyed);
}

void Emitter::SetKeyed() {
  if (tier_.Try(kFastCase)) {
    const Gp object = Object(0);
    const Gp value = tier_.Boxed(2);
    LoadIndex(1);
    LoadDenseElement(object, tier_.Miss());
    StoreField(rdi, ElementOf(rdi, rcx), value, tier_.TypesOf(2));
    tier_.Done();
  }
  if (tier_.Try(kTypedArrayCase)) {
    ForTypedArray(0, 1,
                  [this](CellType type, Mem element) { StoreTypedElement(type, element, 2); });
  }
  if (tier_.Try(kHoleCase, kFastCase)) {
    const Gp object = Object(0);
    const Gp value = tier_.Boxed(2);
    LoadIndex(1);
    JumpIfHolesMatter(object, tier_.Miss());
    AddElement(object, value, tier_.TypesOf(2), false);
    tier_.Done();
  }
  if (!tier_.speculates() && tier_.Try(kSlowCase)) {
    const Gp object = AnyCell(0);
    a_.mov(ecx, Int32(3));
    LoadLikelyKey(tier_.Boxed(1));
    ProbeSharedCache(object, rdi, rcx, tier_.Miss());
    StoreProbed(object, 2);
  }
  if (tier_.TrySlow()) FinishSlowly(slow::SetKeyed);
}

void Emitter::IteratorStep() {
  if (tier_.Try(kFastCase)) {
    const Gp next = tier_.Boxed(2);
    const Gp iterator = CellOfType(1, CellType::kArrayIterator);
    const CodeLabel miss = tier_.Miss();
    const CodeLabel stepped = a_.newLabel();
    a_.cmp(next, MacroAssembler::IntrinsicSlot(Intrinsic::kArrayIteratorNext));
    a_.jne(miss);
    a_.cmp(VM_FIELD(iterator, JSArrayIterator, kind), IterationKind::kValues);
    a_.jne(miss);
    a_.mov(rax, VM_FIELD(iterator, JSArrayIterator, target));
    a_.JumpIfHole(rax, stepped);
    a_.cmp(a_.TypeOf(rax), CellType::kArray);
    a_.jne(miss);
    a_.mov(rcx, VM_FIELD(iterator, JSArrayIterator, next_index));
    a_.cmp(rcx, VM_FIELD(rax, JSArray, length));
    a_.jae(a_.Defer([=, this] {
      a_.xor_(eax, eax);
      a_.mov(VM_FIELD(iterator, JSArrayIterator, target), rax);
      a_.jmp(stepped);
    }));
    LoadDenseElement(rax, miss);
    a_.inc(rcx);
    a_.mov(VM_FIELD(iterator, JSArrayIterator, next_index), rcx);
    a_.bind(stepped);
    FinishWith(rax);
  }
  if (tier_.TrySlow()) FinishSlowly(slow::IteratorStep);
}

}  // namespace tickvm::js
