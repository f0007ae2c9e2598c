#include "tickvm/vm.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <stdexcept>
#include <thread>

#include "tests/api/fixture.h"
#include "tickvm/console_profile.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

absl::StatusOr<Value> CallArgument(const HostCall& call) { return call.vm().Call(call[0]); }

TEST_F(VmTest, ABareVmReachesNothingOutside) {
  EXPECT_EQ(Text("Object.keys(globalThis).length"), "0");
  EXPECT_EQ(Text("[typeof console, typeof process, typeof require].join()"),
            "undefined,undefined,undefined");
  EXPECT_FALSE(vm_->Await(Run("import('/dev/null')")).ok());
}

TEST_F(VmTest, RefusesLimitsThatCannotWork) {
  EXPECT_TRUE(absl::IsInvalidArgument(Vm::Create({.max_heap_bytes = 100}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(Vm::Create({.max_stack_bytes = 100}).status()));
}

TEST_F(VmTest, ValuesCrossInBothDirections) {
  const Value text = vm_->NewString(std::string("é\0😀", 7)).value();
  const Value list = vm_->NewArray({1, 2.5, true, nullptr, Value(), text}).value();
  EXPECT_EQ(vm_->Call(Run("JSON.stringify"), {list})->AsString(),
            R"([1,2.5,true,null,null,"é\u0000😀"])");
  EXPECT_THAT(vm_->ToVector(list).value(), ElementsAre(1, 2.5, true, nullptr, Value(), text));
  EXPECT_EQ(Run("'1'").AsNumber(), std::nullopt);
  EXPECT_EQ(vm_->ToNumber(Run("'1'")).value(), 1);
}

TEST_F(VmTest, BytesAreCopiedInAndOut) {
  const Value bytes = vm_->NewBytes("abcd").value();
  EXPECT_EQ(vm_->Call(Run("b => new Uint16Array(b.reverse().buffer, 2)"), {bytes})->AsBytes(),
            "ba");
  EXPECT_EQ(vm_->Get(bytes, "buffer")->AsBytes(), "dcba");
  EXPECT_EQ(Run("[1]").AsBytes(), std::nullopt);
}

TEST_F(VmTest, PropertiesGoByNameIndexOrSymbol) {
  const Value object = vm_->NewObject();
  const Value symbol = Run("Symbol()");
  ASSERT_TRUE(vm_->Set(object, "name", 1).ok());
  ASSERT_TRUE(vm_->Set(object, 0, 2).ok());
  ASSERT_TRUE(vm_->Set(object, symbol, 3).ok());
  ASSERT_TRUE(
      vm_->DefineAccessor(object, "twice", Run("(function () { return 2 * this[0] })")).ok());
  EXPECT_EQ(vm_->Get(object, "0").value(), 2);
  EXPECT_EQ(vm_->Get(object, symbol).value(), 3);
  EXPECT_EQ(vm_->Get(object, "twice").value(), 4);
  EXPECT_FALSE(vm_->Set(object, "twice", 5).ok());
  ASSERT_TRUE(vm_->Delete(object, 0).ok());
  EXPECT_THAT(vm_->Keys(object).value(), ElementsAre("name"));
}

TEST_F(VmTest, AValueFollowsItsObjectThroughCollections) {
  Restart({.gc_stress = true});
  std::vector<Value> kept;
  for (int i = 0; i < 50; ++i) kept.push_back(vm_->Call(Run("i => ({i})"), {i}).value());
  kept.erase(kept.begin(), kept.begin() + 10);
  vm_->CollectGarbage();
  for (int i = 0; i < 40; ++i) EXPECT_EQ(vm_->Get(kept[i], "i").value(), i + 10);
}

TEST_F(VmTest, AValueThatOutlivesItsVmIsUndefined) {
  const Value object = Run("({})");
  const Value number = Run("7");
  Define("cycle", [object](const HostCall&) { return object; });
  vm_.reset();
  EXPECT_TRUE(object.IsUndefined());
  EXPECT_EQ(number, 7);
}

TEST_F(VmTest, RefusesAValueOfAnotherVm) {
  const std::unique_ptr<Vm> other = Vm::Create().value();
  const Value foreign = other->NewObject();
  EXPECT_THAT(vm_->Set(vm_->global(), "x", foreign).ToString(), HasSubstr("another VM"));
  Define("smuggle", [foreign](const HostCall&) { return foreign; });
  EXPECT_THAT(Message("smuggle()"), HasSubstr("another VM"));
}

TEST_F(VmTest, AHostThatOnlyMakesValuesStillGetsCollections) {
  const auto counted = std::make_shared<int>();
  constexpr int kMade = 400'000;
  for (int i = 0; i < kMade; ++i) vm_->NewHostObject(counted);
  EXPECT_LT(counted.use_count(), kMade / 2);
}

TEST_F(VmTest, AHostObjectLivesWhileItIsReachable) {
  const auto number = std::make_shared<int>(5);
  Value wrapper = vm_->NewHostObject(number);
  vm_->CollectGarbage();
  EXPECT_EQ(wrapper.AsHostObject<int>(), number);
  EXPECT_EQ(wrapper.AsHostObject<double>(), nullptr);
  wrapper = Value();
  vm_->CollectGarbage();
  EXPECT_EQ(number.use_count(), 1);
}

TEST_F(VmTest, AScriptCanExtendAHostClass) {
  const Value box = vm_->NewConstructor(
      "Box", [](const HostCall& call) { return call.NewInstance(std::make_shared<int>(3)); });
  ASSERT_TRUE(vm_->Set(vm_->global(), "Box", box).ok());
  EXPECT_EQ(*Run("class Crate extends Box { lid = 1 }; crate = new Crate()").AsHostObject<int>(),
            3);
  EXPECT_EQ(Text("[crate instanceof Crate, crate instanceof Box, crate.lid]"), "true,true,1");
  EXPECT_THAT(Message("Box()"), HasSubstr("without 'new'"));
}

TEST_F(VmTest, AnExceptionIsAStatusWithItsStack) {
  const absl::Status status = Failure("function f() {\n  throw new RangeError('no');\n}\nf()");
  EXPECT_EQ(status,
            absl::UnknownError("RangeError: no\n    at f (test.js:2:9)\n    at test.js:4:1"));
  EXPECT_EQ(vm_->Thrown(status)->type(), Value::Type::kError);
  EXPECT_EQ(vm_->Thrown(Failure("throw 42")), Value(42));
  EXPECT_EQ(vm_->Thrown(status), std::nullopt);
}

TEST_F(VmTest, ASyntaxErrorShowsItsPlace) {
  const absl::Status status = Failure("1;\n\tlet é = 2 + class;");
  EXPECT_TRUE(absl::IsInvalidArgument(status));
  EXPECT_THAT(
      std::string(status.message()),
      StartsWith("test.js:2:19\n\tlet é = 2 + class;\n\t                 ^\nSyntaxError: "));
}

TEST_F(VmTest, ASyntaxErrorShowsOnlyPartOfAVeryLongLine) {
  const std::string message = Message(std::string(100'000, ';') + ")" + std::string(100'000, ';'));
  EXPECT_THAT(message, StartsWith("test.js:1:100001\n...;"));
  EXPECT_LT(message.size(), 600);
}

TEST_F(VmTest, AHostFunctionsFailureIsThrownInTheScript) {
  Define("type", [](const HostCall&) { return absl::InvalidArgumentError("a"); });
  Define("range", [](const HostCall&) { return absl::OutOfRangeError("b"); });
  Define("cpp", [](const HostCall&) -> Value { throw std::runtime_error("c"); });
  Define("value", [](const HostCall& call) { return call.vm().Throw(4); });
  EXPECT_EQ(Text("[type, range, cpp, value].map(f => { try { f() } catch (e) { return e } })"),
            "TypeError: a,RangeError: b,Error: c,4");
}

TEST_F(VmTest, AnExceptionKeepsItsIdentityThroughAHostFunction) {
  Define("through", CallArgument);
  EXPECT_EQ(Run("const o = {}; try { through(() => { throw o }) } catch (e) { e === o }"), true);
}

TEST_F(VmTest, RecursionThroughAHostFunctionIsARangeError) {
  Define("through", CallArgument);
  EXPECT_THAT(Message("function f() { through(f) } f()"), StartsWith("RangeError"));
}

constexpr char kMeasureDepth[] = "var n = 0; try { (function f() { ++n; f() })() } catch {} n";

TEST_F(VmTest, TheStackLimitBoundsRecursion) {
  const double deep = Run(kMeasureDepth).AsNumber().value();
  Restart({.max_stack_bytes = VmOptions().max_stack_bytes / 8});
  EXPECT_NEAR(Run(kMeasureDepth).AsNumber().value(), deep / 8, deep / 80);
}

TEST_F(VmTest, AVmThatMovesToASmallThreadStaysInsideItsStack) {
  const double deep = Run(kMeasureDepth).AsNumber().value();
  RunOnStackOf(2 << 20, [this] { Run(kMeasureDepth); });
  EXPECT_LT(Run("n").AsNumber().value(), deep / 2);
}

TEST_F(VmTest, RunningOutOfHeapEndsOnlyTheScript) {
  Restart({.max_heap_bytes = 16 << 20});
  EXPECT_TRUE(absl::IsResourceExhausted(
      Failure("try { for (let list; ; ) list = {list} } catch {} finally { caught = true }")));
  EXPECT_EQ(Text("typeof caught"), "undefined");
}

TEST_F(VmTest, AnotherThreadStopsLoopsJobsAndRegularExpressions) {
  for (const char* source :
       {"for (;;);", "(async () => { for (;;) await 0 })()",
        "/^(a*)*b/.test('a'.repeat(200) + 'cb')",
        "Array.prototype.indexOf.call({length: 2 ** 50}, 1)",
        "Array.prototype.reverse.call({length: 2 ** 50})",
        "JSON.stringify({}, new Proxy([], {get: () => 2 ** 50}))",
        "Object.isPrototypeOf(proxy = new Proxy({}, {getPrototypeOf: () => proxy}))"}) {
    Restart({});
    std::jthread stopper;
    Define("started", [&](const HostCall&) {
      stopper = std::jthread([this] { vm_->Terminate(); });
      return Value();
    });
    absl::Status status = Failure(std::string("started();") + source);
    if (status.ok()) status = vm_->RunJobs();
    EXPECT_TRUE(absl::IsCancelled(status)) << source << ": " << status;
  }
}

TEST_F(VmTest, AHostFunctionCannotSwallowATermination) {
  Define("swallow", [](const HostCall& call) {
    call.vm().Terminate();
    EXPECT_TRUE(absl::IsCancelled(call.vm().Call(call[0]).status()));
    EXPECT_TRUE(absl::IsCancelled(call.vm().Call(call[0]).status()));
    return Value();
  });
  EXPECT_TRUE(absl::IsCancelled(Failure("swallow(() => { ran = true }); ran = true")));
  EXPECT_EQ(Text("typeof ran"), "undefined");
}

TEST_F(VmTest, ATerminationWaitsForTheNextScriptUnlessCancelled) {
  vm_->Terminate();
  EXPECT_TRUE(absl::IsCancelled(Failure("1")));
  vm_->Terminate();
  vm_->NewObject();
  vm_->CancelTermination();
  EXPECT_EQ(Run("1"), 1);
}

TEST_F(VmTest, JobsRunWhenTheHostSays) {
  const Value promise = Run("Promise.resolve(1).then(x => x + 1)");
  EXPECT_EQ(promise.promise_state(), PromiseState::kPending);
  EXPECT_EQ(vm_->Await(promise).value(), 2);
  EXPECT_TRUE(absl::IsFailedPrecondition(vm_->Await(Run("new Promise(() => {})")).status()));
}

TEST_F(VmTest, ARejectionIsReportedOnce) {
  EXPECT_EQ(vm_->Thrown(vm_->Await(Run("Promise.reject(1)")).status()), Value(1));
  Run("Promise.reject(2)");
  EXPECT_EQ(vm_->Thrown(vm_->TakeUnhandledRejection()), Value(2));
  EXPECT_TRUE(vm_->TakeUnhandledRejection().ok());
}

class CountingLoader : public ModuleLoader {
 public:
  absl::StatusOr<std::string> Resolve(Vm&, const std::string& specifier,
                                      const std::string&) override {
    if (specifier == "absent") return absl::NotFoundError("no such module");
    return "mem:" + specifier;
  }
  absl::StatusOr<std::string> Load(Vm&, const std::string& url) override {
    ++loads[url];
    return "export default import.meta.url";
  }

  std::map<std::string, int> loads;
};

TEST_F(VmTest, ALoaderIsAskedOnceForEachModule) {
  const auto loader = std::make_shared<CountingLoader>();
  Restart({.module_loader = loader});
  const char* const source = "import a from 'a'; export const b = a + (await import('a')).default";
  ASSERT_TRUE(vm_->Await(vm_->RunModule(source, "main").value()).ok());
  EXPECT_EQ(vm_->Get(vm_->FindModule("main").value(), "b")->AsString(), "mem:amem:a");
  EXPECT_THAT(loader->loads, ElementsAre(testing::Pair("mem:a", 1)));
  EXPECT_THAT(vm_->RunModule("import 'absent'", "bad").status().ToString(),
              HasSubstr("no such module"));
}

TEST_F(VmTest, ScriptsEndOnlyTheirOwnProfiles) {
  const auto profiler = std::make_shared<CpuProfiler>();
  ASSERT_TRUE(InstallConsoleProfile(*vm_, profiler).ok());
  ASSERT_TRUE(profiler->Start({.title = "host"}).ok());
  Run(R"(console.profile("a"); console.profile("b"); console.profile("a"); console.profile("host");
         console.profileEnd("a"); console.profileEnd(); console.profileEnd();
         console.profileEnd("host");)");
  std::vector<std::string> titles;
  for (const ProfileId id : profiler->Finished())
    titles.push_back(profiler->Find(id)->info().title);
  EXPECT_THAT(titles, ElementsAre("a", "b"));
  EXPECT_TRUE(profiler->FindRunning("host"));
}

}  // namespace
}  // namespace tickvm
