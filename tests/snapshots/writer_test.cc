#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/api/fixture.h"
#include "tests/snapshots/support.h"
#include "tickvm/heap_snapshot.h"

namespace tickvm::snapshot {
namespace {

class SnapshotWriterTest : public VmTest {
 protected:
  std::string SnapshotText() {
    std::string text;
    StreamHeapSnapshot(*vm_, [&text](std::string_view piece) { text += piece; });
    return text;
  }
  Analysis Take() { return Analysis(GraphOfText(SnapshotText()).value()); }

  static std::set<uint32_t> IdsOf(const Analysis& heap, std::string_view class_name) {
    std::set<uint32_t> ids;
    for (const TreePlace place : PlacesOf(heap, class_name)) {
      ids.insert(heap.nodes().ids[heap.tree().nodes[place]]);
    }
    return ids;
  }
};

TEST_F(SnapshotWriterTest, NamesEachWayToHoldAnObject) {
  Run(R"(
    class Held {}
    let lexical = new Held;
    var plain = {list: [0, new Held], 'odd name': new Held, [Symbol('s')]: new Held};
    var sparse = []; sparse[9000000] = new Held;
    var map = new Map([[1, new Held]]), set = new Set([new Held]);
    var secret = new class { #field = new Held };
    var key = {}, weak = new WeakMap([[key, new Held]]);
    var lazy = (function () { const outer = new Held; { let inner = new Held; return () => [outer, inner]; } })();
    var eager = (function (captured) { return (function () { return captured; }); })(new Held);
    undefined)");
  EXPECT_THAT(PathsTo(Take(), "Held"),
              testing::UnorderedElementsAre(
                  "global{lexical}", "global.plain.list[1]", R"(global.plain["odd name"])",
                  R"(global.plain["<symbol s>"])", "global.sparse[9000000]", "global.map<value>",
                  "global.set<key>", "global.secret.#field", "global.key<value in a WeakMap>",
                  "global.lazy{outer}", "global.lazy{inner}", "global.eager{captured}"));
}

TEST_F(SnapshotWriterTest, NamesTheRootsOfTheHostAndOfJobs) {
  const Value kept = Run("new class Kept {}");
  Run("Promise.resolve(new class Awaited {}).then(() => {}); undefined");
  const Analysis heap = Take();
  EXPECT_THAT(PathsTo(heap, "Kept"), testing::ElementsAre("(Host roots) Kept"));
  EXPECT_THAT(PathsTo(heap, "Awaited"),
              testing::ElementsAre(testing::StartsWith("(Pending jobs)")));
}

TEST_F(SnapshotWriterTest, CountsMemoryOutsideTheHeap) {
  constexpr uint64_t kMegabyte = 1 << 20;
  const Value owner =
      Run("new class Owner { bytes = new Uint8Array(3 << 20); list = new Array(1 << 17).fill(0) }");
  ASSERT_TRUE(
      vm_->Set(owner, "host", vm_->NewHostObject(std::make_shared<int>(), 5 * kMegabyte)).ok());
  EXPECT_EQ(TotalsOf(Take(), "Owner").retained_bytes / kMegabyte, 3u + 1 + 5);
}

TEST_F(SnapshotWriterTest, KeepsIdsWhileObjectsMoveAndNeverReusesOne) {
  for (const bool gc_stress : {false, true}) {
    Restart({.gc_stress = gc_stress});
    Run(R"(class Old {} class Dead {} class Young {}
           var olds = [], deads = [];
           for (let i = 0; i < 200; i++) olds.push(new Old), deads.push([new Dead, new Array(99).fill(0)]);)");
    const Analysis before = Take();
    Run("deads = null");
    vm_->CollectGarbage();
    Run("var youngs = olds.map(() => new Young)");
    const Analysis after = Take();
    EXPECT_EQ(IdsOf(after, "Old").size(), 200u);
    EXPECT_EQ(IdsOf(after, "Old"), IdsOf(before, "Old"));
    EXPECT_EQ(IdsOf(after, "global"), IdsOf(before, "global"));
    EXPECT_GT(*IdsOf(after, "Young").begin(), std::ranges::max(before.nodes().ids));
    EXPECT_EQ(std::set(after.nodes().ids.begin(), after.nodes().ids.end()).size(),
              after.nodes().size());
  }
}

TEST_F(SnapshotWriterTest, WritesOddStringsAndOnlyTheStartOfLongOnes) {
  Run(R"(var odd = '"\\\n\0é€\ud800', long = 'x'.repeat(5000).toUpperCase();
         var named = Symbol('a'.repeat(30) + odd), object = {[named]: {}};)");
  const std::string text = SnapshotText();
  EXPECT_THAT(text, testing::HasSubstr(R"("\"\\\n\u0000é€)"
                                       "\xEF\xBF\xBD\""));
  EXPECT_THAT(text, testing::HasSubstr('"' + std::string(1024, 'X') + '"'));
  EXPECT_TRUE(GraphOfText(text).ok());
}

TEST_F(SnapshotWriterTest, AnswersARequestInsideALoop) {
  std::vector<std::string> paths;
  HeapSnapshotTrigger trigger(*vm_, {.on_request = [&] {
    paths = PathsTo(Take(), "Local");
    vm_->Terminate();
  }});
  Define("request", [&](const HostCall&) {
    trigger.Request();
    return Value();
  });
  EXPECT_TRUE(absl::IsCancelled(Failure(
      "(function () { const local = new class Local {}; request(); for (;;) local.x = 1; })()")));
  EXPECT_THAT(paths, testing::ElementsAre("(Stack roots) Local"));
}

TEST_F(SnapshotWriterTest, CatchesTheHeapWhenItIsFullAndStillStopsTheScript) {
  constexpr size_t kLimit = 4 << 20;
  Restart({.max_heap_bytes = kLimit});
  std::vector<uint64_t> sizes;
  const HeapSnapshotTrigger trigger(
      *vm_, {.on_near_limit = [&] { sizes.push_back(TotalsOf(Take(), "Link").retained_bytes); }});
  EXPECT_TRUE(absl::IsResourceExhausted(Failure(R"((function () {
      class Link { constructor(next) { this.next = next; this.data = new Array(200).fill(0); } }
      for (let list = null; ;) list = new Link(list);
  })())")));
  EXPECT_THAT(sizes, testing::ElementsAre(testing::Gt(kLimit / 2)));
}

}  // namespace
}  // namespace tickvm::snapshot
