#include "tickvm/fibers.h"

#include <ucontext.h>

#include <vector>

#include "gtest/gtest.h"
#include "tests/hosts/recording.h"
#include "tickvm/annotations.h"

namespace hosts {
namespace {

ucontext_t scheduler_context, fiber_context;

void YieldToScheduler() {
  tickvm::Fiber::WillSwitchTo(nullptr);
  swapcontext(&fiber_context, &scheduler_context);
}

void FiberBody() {
  {
    const tickvm::FrameName name("request");
    const tickvm::ScopedFrame frame(name);
    Burn(50ms);
    YieldToScheduler();
    Burn(50ms);
  }
  YieldToScheduler();
}

void Schedule() {
  std::vector<std::byte> stack(256 << 10);
  tickvm::Fiber fiber(stack);
  getcontext(&fiber_context);
  fiber_context.uc_stack.ss_sp = stack.data();
  fiber_context.uc_stack.ss_size = stack.size();
  makecontext(&fiber_context, FiberBody, 0);

  const tickvm::FrameName name("scheduling");
  const tickvm::ScopedFrame frame(name);
  for (int turn = 0; turn < 2; ++turn) {
    tickvm::Fiber::WillSwitchTo(&fiber);
    swapcontext(&scheduler_context, &fiber_context);
    Burn(50ms);
  }
}

TEST(FiberTest, EachStackIsWholeAndKeepsItsOwnScopes) {
  const Profile profile = Record({}, Schedule);
  EXPECT_NEAR(TimeIn(profile, "FiberBody();request;*Burn"), 100, 25);
  EXPECT_NEAR(TimeIn(profile, ";main;*scheduling;*Burn"), 100, 25);
  EXPECT_EQ(TimeIn(profile, "scheduling*request") + TimeIn(profile, "request*scheduling"), 0);
  EXPECT_LT(TimeIn(profile, "incomplete"), 5);
}

}  // namespace
}  // namespace hosts
