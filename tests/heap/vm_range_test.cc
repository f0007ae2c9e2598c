#include "vm/heap/vm_range.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "platform/memory.h"
#include "vm/heap/fixed_array.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"
#include "vm/heap/mapping.h"

namespace tickvm::js {
namespace {

std::optional<platform::MappedMemory> MapHostPageAt(std::byte* address) {
  return platform::MappedMemory::MapAt(address, platform::PageSize(), platform::Access::kReadWrite);
}

std::byte* AddressOfIsolate(const Isolate::Owner& vm) {
  return reinterpret_cast<std::byte*>(vm.get());
}

TEST(VmRangeTest, TheHostCannotMapWhereASpaceWillGrowOrHasShrunk) {
  const Isolate::Owner vm = Isolate::New({}).value();
  FixedArray::New(*vm, 16 * kMiB);
  vm->heap().CollectAll();
  std::byte* const isolate = AddressOfIsolate(vm);
  EXPECT_FALSE(MapHostPageAt(isolate - 64 * kMiB));
  EXPECT_FALSE(MapHostPageAt(isolate + 64 * kMiB));
  EXPECT_FALSE(MapHostPageAt(isolate + kOldSpaceOffset + 64 * kMiB));
}

TEST(VmRangeTest, ANewVmAvoidsARangeThatTheHostHasMappedInto) {
  std::byte* const first = AddressOfIsolate(Isolate::New({}).value());
  const auto page = MapHostPageAt(first + kOldSpaceOffset + 64 * kMiB);
  ASSERT_TRUE(page);
  EXPECT_NE(AddressOfIsolate(Isolate::New({}).value()), first);
}

TEST(VmRangeTest, OneVmTooManyIsAnErrorThatGivesTheLimit) {
  std::vector<std::byte*> ranges;
  absl::StatusOr<std::byte*> range;
  while ((range = ClaimVmRange()).ok()) ranges.push_back(*range);
  EXPECT_EQ(ranges.size(), kMaxVmCount);
  EXPECT_THAT(std::string(Isolate::New({}).status().message()), testing::HasSubstr("4096"));
  for (std::byte* const claimed : ranges) ReleaseVmRange(claimed);
  EXPECT_TRUE(Isolate::New({}).ok());
}

}  // namespace
}  // namespace tickvm::js
