// What bindings to other languages need of the C++ API.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tests/api/fixture.h"
#include "tickvm/bind.h"
#include "tickvm/deadline.h"
#include "tickvm/resolver.h"
#include "tickvm/weak_value.h"

namespace tickvm {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class BindingsTest : public VmTest {
 protected:
  void SetGlobal(const char* name, const absl::StatusOr<Value>& value) {
    ASSERT_TRUE(vm_->Set(vm_->global(), name, value).ok());
  }
};

TEST_F(BindingsTest, AScriptWorksOnTheHostsMemoryUntilItIsTakenBack) {
  auto memory = std::make_shared<std::array<std::byte, 4>>();
  const Value buffer = vm_->NewBuffer({*memory, memory}).value();
  SetGlobal("lent", buffer);
  Run("lent[1] = 7; var view = new DataView(lent.buffer)");
  EXPECT_EQ((*memory)[1], std::byte{7});
  (*memory)[2] = std::byte{9};
  EXPECT_EQ(Text("lent"), "0,7,9,0");

  ASSERT_TRUE(vm_->DetachBuffer(buffer).ok());
  EXPECT_EQ(memory.use_count(), 1);
  EXPECT_EQ(Text("lent.length"), "0");
  EXPECT_THAT(Message("view.getUint8(0)"), HasSubstr("detached"));
}

TEST_F(BindingsTest, AScriptCannotKeepLentMemoryByTransferringIt) {
  std::array<std::byte, 2> memory{std::byte{1}, std::byte{2}};
  SetGlobal("lent", vm_->NewBuffer({memory}));
  EXPECT_EQ(Text("var moved = new Uint8Array(lent.buffer.transfer()); moved[0] = 5; moved"), "5,2");
  EXPECT_EQ(memory[0], std::byte{1});
}

TEST_F(BindingsTest, ALentBufferMayBeLargerThanTheHeapAndIsLetGoWhenItDies) {
  Restart({.max_heap_bytes = VmOptions::kMinHeapBytes});
  auto memory = std::make_shared<std::vector<std::byte>>(4 * VmOptions::kMinHeapBytes);
  SetGlobal("lent", vm_->NewBuffer({*memory, memory}));
  vm_->CollectGarbage();
  EXPECT_EQ(Run("lent.length"), Value(memory->size()));
  Run("lent = null");
  vm_->CollectGarbage();
  EXPECT_EQ(memory.use_count(), 1);
}

TEST_F(BindingsTest, SharedBytesOutliveTheBufferAndTheVm) {
  const Value view = Run("var all = new Uint8Array([1, 2, 3, 4]); new DataView(all.buffer, 1, 2)");
  const SharedBytes shared = view.ShareBytes().value();
  shared.bytes[0] = std::byte{20};
  EXPECT_EQ(Text("all"), "1,20,3,4");
  Run("all.buffer.transfer(1)");
  EXPECT_TRUE(view.AsSpan().value().empty());
  vm_.reset();
  EXPECT_THAT(shared.bytes, testing::ElementsAre(std::byte{20}, std::byte{3}));
  EXPECT_FALSE(Value(1).ShareBytes());
}

TEST_F(BindingsTest, OnlyTheFirstAttemptSettlesAPromise) {
  const Resolver outer(*vm_), inner(*vm_);
  ASSERT_TRUE(outer.Settle(inner.promise()).ok());
  ASSERT_TRUE(Resolver(outer).Reject(1).ok());
  EXPECT_TRUE(absl::IsFailedPrecondition(vm_->Await(outer.promise()).status()));
  ASSERT_TRUE(inner.Settle(Value(42)).ok());
  EXPECT_EQ(vm_->Await(outer.promise()).value(), Value(42));
}

TEST_F(BindingsTest, AFailureRejectsAPromiseAsItWouldBeThrown) {
  const Resolver failed(*vm_), late(*vm_);
  ASSERT_TRUE(failed.Settle(absl::OutOfRangeError("too far")).ok());
  EXPECT_THAT(std::string(vm_->Await(failed.promise()).status().message()),
              HasSubstr("RangeError: too far"));
  vm_.reset();
  EXPECT_TRUE(late.Settle(Value(1)).ok());
}

TEST_F(BindingsTest, ADeadlineFailsEveryCallUntilItEnds) {
  {
    const Deadline deadline(*vm_, 5ms);
    EXPECT_TRUE(absl::IsDeadlineExceeded(Failure("try { for (;;); } finally { for (;;); }")));
    vm_->CancelTermination();
    EXPECT_TRUE(absl::IsDeadlineExceeded(Failure("for (;;);")));
  }
  const Deadline distant(*vm_, Deadline::Clock::duration::max());
  EXPECT_EQ(Text("1 + 1"), "2");
  const Deadline sooner(*vm_, 1ms);
  EXPECT_TRUE(absl::IsDeadlineExceeded(Failure("/(a+)+\\1b/.test('a'.repeat(99)); for (;;);")));
}

TEST_F(BindingsTest, LentMemoryIsTakenBackAfterADeadlineHasPassed) {
  std::array<std::byte, 2> memory{};
  const absl::StatusOr<Value> buffer = vm_->NewBuffer({memory});
  SetGlobal("lent", buffer);
  {
    const Deadline deadline(*vm_, 1ms);
    EXPECT_TRUE(absl::IsDeadlineExceeded(Failure("for (;;);")));
    EXPECT_TRUE(vm_->DetachBuffer(*buffer).ok());
    EXPECT_TRUE(absl::IsDeadlineExceeded(Failure("for (;;);")));
  }
  EXPECT_EQ(Text("lent.length"), "0");
}

TEST_F(BindingsTest, ADeadlineLeavesNothingBehindButARequestToTerminate) {
  { const Deadline unused(*vm_, 0s); }
  EXPECT_EQ(Text("1"), "1");
  {
    const Deadline unused(*vm_, 0s);
    vm_->Terminate();
  }
  EXPECT_TRUE(absl::IsCancelled(Failure("1")));
  EXPECT_EQ(Text("1"), "1");
}

TEST_F(BindingsTest, ADeadlineInAHostFunctionSparesItsCaller) {
  Define("timesOut", Bind([](Vm& vm, const Value& function) {
           const Deadline deadline(vm, 1ms);
           return absl::IsDeadlineExceeded(vm.Call(function).status());
         }));
  EXPECT_EQ(Text("timesOut(() => { for (;;); }) + ' and on'"), "true and on");
  const Deadline outer(*vm_, 20ms);
  EXPECT_TRUE(absl::IsDeadlineExceeded(Failure("for (;;) timesOut(() => { for (;;); })")));
}

TEST_F(BindingsTest, DeadlinesWorkInTheChildOfAFork) {
  { const Deadline starts_the_thread(*vm_, 1h); }
  const pid_t child = fork();
  if (child == 0) {
    const Deadline deadline(*vm_, 1ms);
    _exit(absl::IsDeadlineExceeded(Failure("for (;;);")) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(BindingsTest, IntegersCrossExactlyOrNotAtAll) {
  EXPECT_EQ(vm_->NewBigInt(INT64_MIN), Run("-(2n ** 63n)"));
  EXPECT_EQ(vm_->NewBigInt(0), Run("0n"));
  EXPECT_EQ(vm_->NewInteger(UINT64_MAX), Run("2n ** 64n - 1n"));
  EXPECT_EQ(vm_->NewInteger((int64_t{1} << 53) - 1), Run("Number.MAX_SAFE_INTEGER"));
  EXPECT_EQ(vm_->ParseBigInt("-36893488147419103232").value(), Run("-(2n ** 65n)"));
  EXPECT_THAT(std::string(vm_->ParseBigInt("1.5").status().message()), HasSubstr("SyntaxError"));

  EXPECT_EQ(Run("-(2n ** 63n)").AsInt64(), INT64_MIN);
  EXPECT_EQ(Run("2n ** 63n").AsUint64(), uint64_t{1} << 63);
  EXPECT_EQ(Run("-0").AsUint64(), 0u);
  for (const char* source : {"2n ** 63n", "2 ** 63", "-(2n ** 63n) - 1n", "0.5", "NaN", "'1'"}) {
    EXPECT_FALSE(Run(source).AsInt64()) << source;
  }
  for (const char* source : {"2n ** 64n", "2 ** 64", "-1", "-1n", "Infinity"}) {
    EXPECT_FALSE(Run(source).AsUint64()) << source;
  }
}

TEST_F(BindingsTest, NumbersKeepTheirValueAtEachEdgeOfTheirEncoding) {
  const Value describe = Run("x => Object.is(x, -0) ? '-0' : String(x)");
  const auto text = [&](const Value& number) { return vm_->Call(describe, {number})->AsString(); };
  EXPECT_EQ(text(-0.0), "-0");
  EXPECT_EQ(text(-0.5f), "-0.5");
  EXPECT_EQ(text(INT32_MIN), "-2147483648");
  EXPECT_EQ(text(uint32_t{1} << 31), "2147483648");
  EXPECT_EQ(text(-std::nan("0xFFFFFFFFFFFFF")), "NaN");
}

TEST_F(BindingsTest, JsonGoesInAndOutWhateverAScriptHasDone) {
  Run("JSON = null");
  const Value parsed = vm_->ParseJson("\xEF\xBB\xBF{\"é\": [1, null]}\r\n").value();
  EXPECT_EQ(vm_->ToJson(parsed).value(), "{\"é\":[1,null]}");
  EXPECT_EQ(vm_->ToJson(Run("[1]"), 2).value(), "[\n  1\n]");
  EXPECT_THAT(std::string(vm_->ParseJson("{").status().message()), HasSubstr("SyntaxError"));
  EXPECT_THAT(std::string(vm_->ToJson({}).status().message()), HasSubstr("no form in JSON"));
}

TEST_F(BindingsTest, APropertyHasTheAttributesThatItWasGiven) {
  ASSERT_TRUE(vm_->Define(vm_->global(), "fixed", Value(1), {.enumerable = true}).ok());
  EXPECT_EQ(Text("fixed = 2; delete fixed; fixed"), "1");
  EXPECT_EQ(vm_->AttributesOf(vm_->global(), "fixed").value(),
            PropertyAttributes{.enumerable = true});
  EXPECT_FALSE(vm_->Define(vm_->global(), "fixed", Value(2), {}).ok());
  EXPECT_EQ(vm_->AttributesOf(vm_->global(), "absent").value(), std::nullopt);
}

TEST_F(BindingsTest, AWeakValueFollowsItsTargetUntilThatDies) {
  const WeakValue weak(Run("var kept = {}; kept"));
  const WeakValue string(Run("'a' + Math.random()"));
  vm_->CollectGarbage();
  EXPECT_EQ(weak.Lock(), Run("kept"));
  Run("kept = null");
  vm_->CollectGarbage();
  EXPECT_TRUE(weak.Lock().IsUndefined());
  EXPECT_EQ(string.Lock().type(), Value::Type::kString);
}

struct Named {
  virtual ~Named() = default;
  const std::string& Name() const { return name; }
  std::string name = "thing";
};
struct Counted {
  int Add(int more) noexcept { return count += more; }
  int count = 0;
};
struct NamedAndCounted : Named, virtual Counted {};
struct SecretlyCounted : private Counted {};

TEST_F(BindingsTest, AHostObjectIsAlsoEachOfItsPublicBases) {
  const auto both = std::make_shared<NamedAndCounted>();
  const Value object = vm_->NewHostObject(both);
  EXPECT_EQ(object.AsHostObject<Named>().get(), both.get());
  EXPECT_EQ(object.AsHostObject<Counted>().get(), static_cast<Counted*>(both.get()));
  EXPECT_EQ(object.AsHostObject<int>(), nullptr);
  EXPECT_EQ(vm_->NewHostObject(std::make_shared<SecretlyCounted>()).AsHostObject<Counted>(),
            nullptr);
}

absl::StatusOr<std::vector<std::string>> RepeatEach(const std::vector<std::string>& words,
                                                    std::optional<uint8_t> times) {
  if (words.empty()) return absl::OutOfRangeError("no words");
  std::vector<std::string> repeated;
  for (const std::string& word : words) repeated.insert(repeated.end(), times.value_or(2), word);
  return repeated;
}

TEST_F(BindingsTest, BindConvertsArgumentsAndResultsAndCoercesNothing) {
  Define("repeat", Bind(RepeatEach));
  Define("next", Bind([](int64_t integer) { return integer + 1; }));
  Define("fill", Bind([](std::span<std::byte> bytes, std::string_view with, bool, float) {
           for (std::byte& byte : bytes) byte = static_cast<std::byte>(with[0]);
         }));
  EXPECT_EQ(Text("repeat(['a', 'b']) + ' ' + repeat(['c'], 3)"), "a,a,b,b c,c,c");
  EXPECT_EQ(Run("next(2n ** 60n)"), Run("2n ** 60n + 1n"));
  EXPECT_EQ(Text("var bytes = new Uint8Array(2); fill(bytes, 'A', true, 1); bytes"), "65,65");
  EXPECT_THAT(Message("repeat([])"), HasSubstr("RangeError: no words"));
  EXPECT_THAT(Message("repeat(['a', 1])"), HasSubstr("TypeError: argument 1 must be an array"));
  EXPECT_THAT(Message("repeat(['a'], 256)"),
              HasSubstr("argument 2 must be an integer from 0 to 255, or absent"));
}

TEST_F(BindingsTest, BindTakesMethodsAndHostObjects) {
  Define("make", Bind([] { return std::make_shared<NamedAndCounted>(); }));
  Define("add", Bind(&Counted::Add));
  Define("nameOf", Bind(&Named::Name));
  Define("countOf", Bind([](const Counted& counted) { return counted.count; }));
  EXPECT_EQ(Text("var o = make(); add.call(o, 2); add.call(o, 3); nameOf.call(o) + countOf(o)"),
            "thing5");
  EXPECT_THAT(Message("add.call({}, 1)"), HasSubstr("TypeError: this must be a host object"));
}

}  // namespace
}  // namespace tickvm
