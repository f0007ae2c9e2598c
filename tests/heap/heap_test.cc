#include "vm/heap/heap.h"

#include <gtest/gtest.h>

#include <string>

#include "vm/builtins/array_buffer.h"
#include "vm/heap/isolate.h"
#include "vm/objects/array.h"
#include "vm/objects/collection.h"
#include "vm/objects/string.h"

namespace tickvm::js {
namespace {

class HeapTest : public testing::Test {
 protected:
  JSObject* NewObjectWith(Value value) {
    JSObject* const object = JSObject::NewPlain(vm);
    object->Put(KeyFromUtf8(vm, "field"), value);
    return object;
  }
  static Value FieldOf(Value object) { return object.As<JSObject>()->SlotAt(0); }
  JSCollection* NewWeakMap() { return JSCollection::New(vm, CellType::kWeakMap, nullptr); }
  size_t LiveBytes() {
    heap.CollectAll();
    return heap.statistics().used_bytes;
  }

  const Isolate::Owner owner = Isolate::New({.max_heap_bytes = 32 << 20}).value();
  Isolate& vm = *owner;
  Heap& heap = vm.heap();
};

// Counts its own destruction, and holds a value with no write barrier.
struct Probe : Native<Probe> {
  explicit Probe(int& counter) : destroyed(counter) {}
  ~Probe() { ++destroyed; }
  void Trace(Tracer& tracer) { tracer.Visit(held); }

  int& destroyed;
  Field<Value> held;
};

TEST_F(HeapTest, ANurseryCollectionMovesSurvivorsAndKeepsThemShared) {
  const Root inner(vm, NewObjectWith(Value::Double(1.5)));
  const Root outer(vm, NewObjectWith(*inner));
  ASSERT_TRUE(IsYoung(*inner));

  heap.CollectNursery();

  EXPECT_FALSE(IsYoung(*inner));
  EXPECT_EQ(FieldOf(*outer), Value(*inner));
  EXPECT_EQ(FieldOf(*inner), Value::Double(1.5));
}

TEST_F(HeapTest, TheWriteBarrierKeepsWhatOnlyAnOldCellRefersTo) {
  constexpr uint32_t kMoreThanTheBufferHolds = 100'000;
  const Root old(vm, FixedArray::New(vm, kMoreThanTheBufferHolds));
  heap.CollectNursery();
  for (uint32_t i = 0; i < old->length; ++i) old->at(i) = NewObjectWith(Value::Integer(i));

  heap.CollectNursery();

  for (uint32_t i = 0; i < old->length; ++i) {
    ASSERT_FALSE(IsYoung(old->get(i).AsCell()));
    ASSERT_EQ(FieldOf(old->get(i)), Value::Integer(i));
  }
}

TEST_F(HeapTest, AFullCollectionSlidesCellsOverTheDeadAndKeepsTheirHashes) {
  FixedArray::New(vm, 1 << 20);
  const Root object(vm, NewObjectWith(String::FromLatin1(vm, "text")));
  const uint32_t hash = object->IdentityHash();
  heap.CollectNursery();
  const JSObject* const before = *object;

  heap.CollectAll();

  EXPECT_LT(*object, before);
  EXPECT_EQ(object->IdentityHash(), hash);
  EXPECT_EQ(FieldOf(*object).As<String>()->ToUtf8(), "text");
}

TEST_F(HeapTest, AFullCollectionKeepsAllThatAVeryWideCellRefersTo) {
  constexpr uint32_t kCount = 50'000;
  FixedArray::New(vm, 1 << 20);
  const Root wide(vm, FixedArray::New(vm, 2 * kCount));
  for (uint32_t i = 0; i < kCount; ++i) {
    wide->at(i) = NewObjectWith(NewObjectWith(Value::Integer(i)));
    wide->at(kCount + i) = wide->get(i);
  }

  heap.CollectAll();

  for (uint32_t i = 0; i < kCount; ++i) {
    ASSERT_EQ(wide->get(kCount + i), wide->get(i));
    ASSERT_EQ(FieldOf(FieldOf(wide->get(i))), Value::Integer(i));
  }
}

TEST_F(HeapTest, TextThatLooksLikeAReferenceIsLeftAlone) {
  const Root object(vm, JSObject::NewPlain(vm));
  const uint64_t address = Value(*object).bits();
  const std::string bytes(reinterpret_cast<const char*>(&address), sizeof(address));
  const Root text(vm, String::FromLatin1(vm, bytes));

  heap.CollectAll();

  EXPECT_TRUE(text->Equals(String::FromLatin1(vm, bytes)));
}

TEST_F(HeapTest, ANativeCellIsTracedWhileItLivesAndDestroyedOnce) {
  int destroyed = 0;
  Root probe(vm, NewNative<Probe>(vm, destroyed));
  probe->held = NewObjectWith(Value::Int32(7));

  heap.CollectAll();
  EXPECT_FALSE(IsYoung(probe->held->AsCell()));
  EXPECT_EQ(FieldOf(probe->held), Value::Int32(7));
  EXPECT_EQ(destroyed, 0);

  probe = nullptr;
  heap.CollectAll();
  heap.CollectAll();
  EXPECT_EQ(destroyed, 1);
}

TEST_F(HeapTest, AWeakMapKeepsAChainOfValuesExactlyAsLongAsItsFirstKey) {
  int destroyed = 0;
  const Root map(vm, NewWeakMap());
  Root<> first(vm, NewObjectWith(NewNative<Probe>(vm, destroyed)));
  for (int i = 0; i < 1000; ++i) {
    JSObject* const key = JSObject::NewPlain(vm);
    ASSERT_TRUE(map->Insert(key, *first).ok());
    first = key;
  }

  heap.CollectAll();
  EXPECT_EQ(destroyed, 0);

  first = Value::Undefined();
  heap.CollectAll();
  EXPECT_EQ(destroyed, 1);
}

TEST_F(HeapTest, AWeakMapsValueDoesNotKeepItsOwnKey) {
  int destroyed = 0;
  const Root map(vm, NewWeakMap());
  JSObject* const key = NewObjectWith(NewNative<Probe>(vm, destroyed));
  ASSERT_TRUE(map->Insert(key, NewObjectWith(key)).ok());

  heap.CollectAll();

  EXPECT_EQ(destroyed, 1);
}

TEST_F(HeapTest, UnusedNamesShapesAndDictionariesAreFreed) {
  const auto make_garbage = [&](const std::string& prefix) {
    for (int i = 0; i < 10'000; ++i) {
      JSObject::NewPlain(vm)->Put(KeyFromUtf8(vm, prefix + std::to_string(i)), Value::Null());
    }
  };
  make_garbage("a");
  const size_t before = LiveBytes();

  make_garbage("b");

  EXPECT_EQ(LiveBytes(), before);
}

TEST_F(HeapTest, ANurseryCollectionFreesTheMemoryOfDeadBuffersOnly) {
  constexpr size_t kSize = 1 << 20;
  const size_t before = heap.statistics().external_bytes;
  const Root kept(vm, JSArrayBuffer::New(vm, kSize).value());
  for (int i = 0; i < 100; ++i) {
    ASSERT_TRUE(JSArrayBuffer::New(vm, kSize).ok());
    ASSERT_TRUE(CheckInterrupts(vm).ok());
  }
  heap.CollectNursery();

  EXPECT_EQ(heap.full_collections(), 0U);
  EXPECT_EQ((heap.statistics().external_bytes - before) / kSize, 1U);
  EXPECT_EQ(kept->data[kSize - 1], std::byte{0});
}

TEST_F(HeapTest, LargeStringsThatDieAtOnceSoonStopCostingFullCollections) {
  constexpr uint32_t kLength = 1 << 20;
  const Root live(vm, FixedArray::New(vm, kLength));
  for (int i = 0; i < 200; ++i) {
    String::NewUninitialized(vm, kLength, /*two_byte=*/false);
    ASSERT_TRUE(CheckInterrupts(vm).ok());
  }

  EXPECT_LE(heap.full_collections(), 3U);
}

TEST_F(HeapTest, PassingTheLimitEndsTheScriptAndGarbageDoesNot) {
  constexpr uint32_t kWordsInAMegabyte = 1 << 17;
  for (int i = 0; i < 100; ++i) {
    FixedArray::New(vm, kWordsInAMegabyte);
    ASSERT_TRUE(CheckInterrupts(vm).ok());
  }

  const Root kept(vm, JSArray::New(vm));
  while (kept->length < 100 && CheckInterrupts(vm).ok()) {
    kept->Append(FixedArray::New(vm, kWordsInAMegabyte));
  }

  EXPECT_TRUE(vm.terminating());
  EXPECT_NEAR(kept->length, 33, 2);
}

TEST(HeapStressTest, EachSafepointAfterAnAllocationMovesAndPoisons) {
  const Isolate::Owner vm = Isolate::New({.gc_stress = true}).value();
  const Root object(*vm, JSObject::NewPlain(*vm));
  const JSObject* const stale = *object;

  ASSERT_TRUE(CheckInterrupts(*vm).ok());

  EXPECT_EQ(object->type, CellType::kObject);
  EXPECT_GT(stale->type, CellType::kProxy);
}

}  // namespace
}  // namespace tickvm::js
