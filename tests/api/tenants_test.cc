// What one script can do to its host, and to the next request.
#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "tests/api/fixture.h"
#include "tickvm/annotations.h"

namespace tickvm {
namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kSmallHeap = 4 * kMegabyte;

struct Leak {
  const char* start;
  const char* step;
  const char* cure;
};

class LeakTest : public VmTest, public testing::WithParamInterface<Leak> {
 protected:
  void FailTimes(const Value& leak, int failures) {
    while (failures > 0) {
      const absl::Status status = vm_->Call(leak).status();
      ASSERT_TRUE(status.ok() || absl::IsResourceExhausted(status) ||
                  vm_->Thrown(status).has_value());
      failures -= status.ok() ? 0 : 1;
    }
  }
};

TEST_P(LeakTest, TheLimitHoldsThroughFailuresAndAScriptCanStillFreeMemory) {
  Restart({.max_heap_bytes = kSmallHeap});
  const Value leak =
      Run(absl::StrCat("var n = 0, kept = ", GetParam().start,
                       "; () => { for (let i = 0; i < 100; i++, n++) ", GetParam().step, " }"));
  FailTimes(leak, 1);
  const size_t at_first_failure = vm_->heap_bytes();
  // A container that has just doubled may be well past the limit.
  EXPECT_LT(at_first_failure, 2 * kSmallHeap);
  FailTimes(leak, 40);
  vm_->CollectGarbage();
  EXPECT_LT(vm_->heap_bytes(), std::max(at_first_failure, kSmallHeap) + kSmallHeap / 6);

  EXPECT_EQ(Failure(GetParam().cure), absl::OkStatus());
  EXPECT_EQ(Run("new Array(1e5).fill(0).map(() => 1).length"), 100'000);
}

INSTANTIATE_TEST_SUITE_P(
    Containers, LeakTest,
    testing::Values(Leak{"null", "kept = {kept, i}", "kept = null"},
                    Leak{"[]", "kept.push(n)", "kept.length = 0"},
                    Leak{"[]", "kept[n] = 'x'.repeat(200) + n", "kept = kept.slice(-10)"},
                    Leak{"[]", "kept.push(new ArrayBuffer(1e5))", "kept = []"},
                    Leak{"[]", "kept.push(Function('return ' + n))", "kept.splice(0)"},
                    Leak{"new Map", "kept.set(n, [n, n])",
                         "for (const key of kept.keys()) kept.delete(key)"},
                    Leak{"new Set", "kept.add(n)", "kept.clear()"},
                    Leak{"{}", "kept['key' + n] = n", "for (const key in kept) delete kept[key]"},
                    Leak{"{}", "kept[n * 1000] = n", "kept = {}"}));

class TenantTest : public VmTest {
 protected:
  TenantTest() { Restart({.max_heap_bytes = kSmallHeap}); }

  void DefineTimeOut() {
    Define("timeOut", [](const HostCall& call) { return call.vm().Terminate(), Value(); });
    Run("var ran = []; function later(name) { Promise.resolve().then(() => ran.push(name)) }");
  }
  std::string RunJobsAndListThem() {
    EXPECT_EQ(vm_->RunJobs(), absl::OkStatus());
    return Text("ran.join()");
  }
};

TEST_F(TenantTest, TheHostsOwnCollectionsDoNotRaiseTheLimit) {
  const Value leak = Run("var kept = []; () => { kept.push(new ArrayBuffer(1e5)) }");
  for (int i = 0; i < 100; ++i) {
    vm_->Call(leak).IgnoreError();
    vm_->CollectGarbage();
  }
  EXPECT_LT(vm_->heap_bytes(), kSmallHeap + kSmallHeap / 8);
}

TEST_F(TenantTest, LeaksTooSmallToStopACallStillEndInFailures) {
  const Value hoard = vm_->NewHostObject(std::make_shared<int>(), kSmallHeap);
  vm_->CollectGarbage();
  const Value drip = Run("var drips; () => { drips = [drips, new ArrayBuffer(1000)] }");
  int calls = 0;
  while (calls < 1000 && vm_->Call(drip).ok()) ++calls;
  EXPECT_LT(calls, 50);
}

TEST_F(TenantTest, AFarOverfullHeapRunsNothingUntilTheHostFreesSome) {
  Value object = vm_->NewHostObject(std::make_shared<int>(), kSmallHeap);
  vm_->CollectGarbage();
  vm_->SetHostObjectSize(object, 3 * kSmallHeap).IgnoreError();
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(absl::IsResourceExhausted(Failure("ran = true")));
  object = Value();
  EXPECT_EQ(Text("typeof ran"), "undefined");
}

TEST_F(TenantTest, TheStatedSizeOfHostObjectsBringsOnCollections) {
  const auto shared = std::make_shared<int>();
  int64_t most_alive = 0;
  const Value blob = vm_->NewConstructor("Blob", [&](const HostCall& call) {
    most_alive = std::max<int64_t>(most_alive, shared.use_count());
    return call.NewInstance(shared, kMegabyte / 4);
  });
  ASSERT_TRUE(vm_->Set(vm_->global(), "Blob", blob).ok());
  Run("for (let i = 0; i < 500; i++) new Blob()");
  EXPECT_LE(most_alive, 20);
  EXPECT_TRUE(absl::IsResourceExhausted(Failure("for (const all = []; ; ) all.push(new Blob())")));
  EXPECT_LE(most_alive, 20);
}

TEST_F(TenantTest, AHostObjectCanRestateItsSize) {
  const Value object = vm_->NewHostObject(std::make_shared<int>(), kMegabyte);
  const size_t before = vm_->heap_bytes();
  ASSERT_TRUE(vm_->SetHostObjectSize(object, 2 * kMegabyte).ok());
  EXPECT_EQ(vm_->heap_bytes(), before + kMegabyte);
  EXPECT_FALSE(vm_->SetHostObjectSize(vm_->NewObject(), 1).ok());
}

TEST_F(TenantTest, AStoppedCallLosesItsJobsAndRejectionsButNotThoseOfEarlierCalls) {
  DefineTimeOut();
  for (const std::string ending : {"timeOut(); for (;;);", "for (let all; ; ) all = {all}"}) {
    Run("ran = []; later('earlier'); Promise.reject(1)");
    ASSERT_FALSE(Failure("later('stopped'); Promise.reject(2); " + ending).ok());
    Run("later('next')");
    EXPECT_EQ(RunJobsAndListThem(), "earlier,next");
    EXPECT_EQ(vm_->Thrown(vm_->TakeUnhandledRejection()), Value(1));
    EXPECT_TRUE(vm_->TakeUnhandledRejection().ok());
  }
}

TEST_F(TenantTest, StoppingTheQueueDropsAllOfIt) {
  DefineTimeOut();
  Run("Promise.resolve().then(() => { timeOut(); for (;;); }); later('behind')");
  EXPECT_TRUE(absl::IsCancelled(vm_->RunJobs()));
  Run("later('not begun')");
  vm_->Terminate();
  EXPECT_TRUE(absl::IsCancelled(vm_->RunJobs()));
  EXPECT_EQ(RunJobsAndListThem(), "");
}

TEST_F(TenantTest, AnOrdinaryExceptionKeepsTheJobs) {
  DefineTimeOut();
  ASSERT_FALSE(Failure("later('kept'); throw 1").ok());
  EXPECT_EQ(RunJobsAndListThem(), "kept");
}

TEST_F(TenantTest, AJobHasTheLabelsAndContextOfWhereItWasMade) {
  std::vector<std::string> seen;
  Define("note", [&](const HostCall& call) {
    std::string line = *call[0].AsString() + " " + *call.vm().ToString(call.vm().async_context());
    for (const Label& label : CurrentLabels()) absl::StrAppend(&line, " ", label.value);
    seen.push_back(line);
    return Value();
  });
  Run("var open, gate = new Promise(resolve => open = resolve); gate.then(() => note('none'))");
  {
    const ScopedLabel tenant("tenant", "T"), outer("request", "hidden"), inner("request", "A");
    ASSERT_TRUE(vm_->set_async_context(1).ok());
    Run("(async () => { await gate; await 0; note('a') })()");
  }
  const ScopedLabel request("request", "B");
  ASSERT_TRUE(vm_->set_async_context(2).ok());
  Run("open(); gate.then(() => note('b'))");
  ASSERT_TRUE(vm_->RunJobs().ok());
  Run("note('after')");
  EXPECT_THAT(seen, testing::ElementsAre("none undefined", "b 2 B", "a 1 A T", "after 2 B"));
}

}  // namespace
}  // namespace tickvm
