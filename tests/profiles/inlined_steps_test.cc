// No instruction calls an inlined function, so its true stack comes from a second run, interpreted.

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <set>
#include <sstream>

#include "tests/profiles/fixture.h"
#include "tests/profiles/stepper.h"

namespace profiles {
namespace {

using tickvm::js::Stepper;

struct SteppedTurn {
  // Each as "outer:line inner:line ".
  std::set<std::string> stacks;
  Stepper::Counts counts;
  int exits = 0;
};

SteppedTurn StepTurn(JitMode mode, int turn) {
  SteppedTurn stepped;
  tickvm::VmOptions options{.jit = mode};
  options.tracing.exits = true;
  options.tracing.print = [&stepped](std::string_view) { ++stepped.exits; };
  const auto vm = tickvm::Vm::Create(std::move(options)).value();
  const auto stepper = std::make_unique<Stepper>(
      *vm->profiled(), mode == JitMode::kNever ? Stepper::Truth::kCalls : Stepper::Truth::kNone);
  const Value call_back =
      vm->NewFunction("callBack", [](const HostCall& call) { return call.vm().Call(call[0]); });
  EXPECT_TRUE(vm->Set(vm->global(), "callBack", call_back).ok());
  const std::string source =
      (std::stringstream() << std::ifstream(SOURCE_DIRECTORY "/inlined.js").rdbuf()).str();
  const Value round = vm->RunScript(source + "round", "inlined.js").value();
  for (int i = 0; i < 200; ++i) EXPECT_TRUE(vm->Call(round, {Value(0)}).ok());

  stepped.exits = 0;
  stepper->Resume();
  const bool ok = vm->Call(round, {Value(turn)}).ok();
  stepper->Pause();
  EXPECT_TRUE(ok);
  EXPECT_EQ(stepper->counts().wrong, 0u) << stepper->first_errors();
  EXPECT_EQ(stepper->counts().misaligned, 0u);
  stepped.stacks = stepper->StacksSeen();
  stepped.counts = stepper->counts();
  return stepped;
}

// "outer:1 inner:2 " without the innermost line, which a JIT may have no instruction for.
std::set<std::string> Calls(const std::set<std::string>& stacks) {
  std::set<std::string> calls;
  for (const std::string& stack : stacks) calls.insert(stack.substr(0, stack.rfind(':')));
  return calls;
}

class InlinedStepsTest : public testing::TestWithParam<int> {};

TEST_P(InlinedStepsTest, EachInstructionHasAStackThatTheInterpreterHasAndNoCallIsLost) {
  const SteppedTurn truth = StepTurn(JitMode::kNever, GetParam());
  const SteppedTurn inlined = StepTurn(JitMode::kEager, GetParam());
  std::printf("%lu steps, %lu in inlined calls, %d exits\n", inlined.counts.steps,
              inlined.counts.inlined, inlined.exits);
  for (const std::string& stack : inlined.stacks)
    EXPECT_TRUE(truth.stacks.contains(stack)) << stack;
  // A function may take no instruction but those of its callees.
  const std::set<std::string> calls = Calls(inlined.stacks);
  for (const std::string& call : Calls(truth.stacks)) {
    const auto seen = calls.lower_bound(call);
    EXPECT_TRUE(seen != calls.end() && seen->starts_with(call)) << call;
  }
  EXPECT_GT(inlined.counts.inlined, 10u);
  constexpr int kThrowingTurn = 6;
  EXPECT_EQ(inlined.exits > 0, GetParam() != 0 && GetParam() != kThrowingTurn);
}

INSTANTIATE_TEST_SUITE_P(Turns, InlinedStepsTest, testing::Range(0, 9));

}  // namespace
}  // namespace profiles
