// Follows functions between the tiers, through what Tracing prints.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "tickvm/cpu_profiler.h"
#include "tickvm/vm.h"

namespace tiering {
namespace {

using testing::ContainsRegex, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;
using testing::Not;
using tickvm::JitMode;

class TieringTest : public testing::Test {
 protected:
  void Start(JitMode mode, std::string source) {
    vm_ = tickvm::Vm::Create({.jit = mode,
                              .tracing = {.bytecode = "f",
                                          .machine_code = "f",
                                          .exits = true,
                                          .print = [this](std::string_view text) { Sort(text); }}})
              .value();
    Run(std::move(source));
  }
  std::string Run(std::string source) {
    return vm_->ToString(vm_->RunScript(std::move(source), "t.js").value()).value();
  }
  // The loop is a built-in's, so that only `f` gets hot.
  void Repeat(int times, const std::string& arguments) {
    Run("Array(" + std::to_string(times) + ").fill().forEach(f.bind(null, " + arguments + "))");
  }

  std::vector<std::string> bytecode_, compilations_, exits_;
  std::unique_ptr<tickvm::Vm> vm_;

 private:
  void Sort(std::string_view text) {
    (text.starts_with("--- bytecode")  ? bytecode_
     : text.starts_with("--- machine") ? compilations_
                                       : exits_)
        .emplace_back(text);
  }
};

constexpr char kAdder[] = "function f(a, b) {\n  return a + b;\n}";

TEST_F(TieringTest, AFunctionIsCompiledOnceAndOnlyWhenHot) {
  Start(JitMode::kWhenHot, kAdder);
  EXPECT_THAT(bytecode_, IsEmpty());
  Repeat(50, "1, 2");
  EXPECT_THAT(bytecode_, ElementsAre(ContainsRegex(" 2:[0-9]+ +@0 +Add r[0-9], r0, r1\n")));
  EXPECT_THAT(compilations_, IsEmpty());
  Repeat(5000, "1, 2");
  EXPECT_THAT(compilations_, ElementsAre(ContainsRegex("Add r[0-9], r0, r1\n +[a-z]+ ")));
  EXPECT_THAT(exits_, IsEmpty());
}

TEST_F(TieringTest, TheModesCompileAtOnceOrNever) {
  Start(JitMode::kNever, kAdder);
  Repeat(5000, "1, 2");
  EXPECT_THAT(compilations_, IsEmpty());
  Start(JitMode::kAlways, kAdder);
  Repeat(1, "1, 2");
  EXPECT_EQ(compilations_.size(), 1u);
}

TEST_F(TieringTest, ALoopMovesToJitCodeInItsOnlyCall) {
  Start(JitMode::kWhenHot, "function f(n) { let s = 0; while (n) s += n--; return s; }");
  EXPECT_EQ(Run("f(10000)"), "50005000");
  EXPECT_EQ(compilations_.size(), 1u);
}

constexpr char kCaller[] =
    "function half(x) {\n  return x >> 1;\n}\nfunction f(x) { return half(x); }";

TEST_F(TieringTest, AVeryHotFunctionIsCompiledAgainWithItsCalleeInIt) {
  Start(JitMode::kWhenHot, kCaller);
  Repeat(500, "8");
  EXPECT_THAT(compilations_, ElementsAre(Not(HasSubstr("[in half]"))));
  Repeat(50'000, "8");
  EXPECT_THAT(compilations_, ElementsAre(HasSubstr("(quick"), HasSubstr("[in half]")));
  EXPECT_EQ(Run("f('12')"), "6");
  EXPECT_THAT(exits_, ElementsAre(HasSubstr("half t.js:2:")));
}

TEST_F(TieringTest, AnExitFromAnInlinedCallIsInTheProfileUnderTheCallee) {
  Start(JitMode::kEager, kCaller);
  Repeat(10, "8");
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start({}).value();
  Run("f('12')");
  const auto profile = profiler.Stop(id).value();

  ASSERT_EQ(profile->sites().size(), 1u);
  const tickvm::Profile::Frame& frame = (*profile)[profile->sites().front().frame];
  EXPECT_EQ((*profile)[frame.function].name, "half");
  EXPECT_EQ(frame.line, 2);
}

TEST_F(TieringTest, OneLostBetLeavesTheCodeButKeepsIt) {
  Start(JitMode::kWhenHot, kAdder);
  Repeat(500, "1, 2");
  EXPECT_EQ(Run("f(1, 'x')"), "1x");
  Repeat(500, "1, 2");
  EXPECT_THAT(exits_, ElementsAre(ContainsRegex("f t.js:2:[0-9]+ @0 Add \\(int32, string\\): ")));
  EXPECT_EQ(compilations_.size(), 1u);
}

TEST_F(TieringTest, CodeThatKeepsLosingIsCompiledAgainUntilItStopsBetting) {
  Start(JitMode::kWhenHot, kAdder);
  for (int round = 0; round < 5; ++round) {
    for (const char* arguments : {"1, 2", "0.5, 2", "'a', 'b'", "1n, 2n"}) Repeat(500, arguments);
  }
  EXPECT_EQ(compilations_.size(), 3u);
  EXPECT_LT(exits_.size(), 20u);
}

TEST_F(TieringTest, AddingToAnEmptyStringIsNotTakenForAddingIntegers) {
  Start(JitMode::kWhenHot, kAdder);
  Repeat(5000, "'', 'x'");
  EXPECT_THAT(exits_, IsEmpty());
}

TEST_F(TieringTest, AnExitIsInTheProfileWithItsLineAndReason) {
  Start(JitMode::kWhenHot, "function f(point) {\n  return point.x;\n}");
  Repeat(500, "{x: 1}");
  tickvm::CpuProfiler profiler;
  const tickvm::ProfileId id = profiler.Start({}).value();
  Run("f({y: 1, x: 2})");
  const auto profile = profiler.Stop(id).value();

  ASSERT_EQ(profile->sites().size(), 1u);
  const tickvm::Profile::Site& site = profile->sites().front();
  EXPECT_EQ((*profile)[site.frame].line, 2);
  EXPECT_THAT(site.detail, HasSubstr("GetNamed .x (object): unexpected shape"));
}

}  // namespace
}  // namespace tiering
