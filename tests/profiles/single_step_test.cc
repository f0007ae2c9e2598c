#include <cstdio>
#include <fstream>
#include <sstream>

#include "tests/profiles/fixture.h"
#include "tests/profiles/stepper.h"

namespace profiles {
namespace {

TEST_P(VmProfileTest, TheStackIsRightAtEveryInstruction) {
  constexpr uint64_t kStepsPerMode = 1'700'000;
  // Inlined calls have inlined_steps_test.cc.
  CreateVm(/*gc_stress=*/false, /*inlining=*/false);
  const auto stepper = std::make_unique<tickvm::js::Stepper>(*vm_->profiled());
  Define("fail", [](const HostCall&) { return absl::InternalError("as asked"); });
  Define("moveCode", [&](const HostCall&) {
    // Dead code is what makes the collector compact the rest.
    stepper->Pause();
    Run("for (let i = 0; i < 8; i++) Function('x', 'for (let i = 0; i < 900; i++) {' + 'x = x * 3 "
        "& 7;'.repeat(200) + '}')(i)");
    stepper->Resume();
    vm_->CollectGarbage();
    return Value(0);
  });
  Run((std::stringstream() << std::ifstream(SOURCE_DIRECTORY "/stepped.js").rdbuf()).str());
  const Value round = Run("round");

  const tickvm::js::Stepper::Counts& counts = stepper->counts();
  for (int n = 0; (n < 3 || counts.steps < kStepsPerMode) && counts.wrong == 0; ++n) {
    stepper->Resume();
    const bool ok = vm_->Call(round, {Value(n)}).ok() && vm_->RunJobs().ok();
    stepper->Pause();
    ASSERT_TRUE(ok);
  }
  std::printf("%lu steps: %lu interpreted, %lu baseline, %lu while code moved\n", counts.steps,
              counts.interpreted, counts.baseline, counts.while_moving);
  ASSERT_EQ(counts.wrong, 0u) << stepper->first_errors();
  EXPECT_EQ(counts.misaligned, 0u);
  EXPECT_GT(GetParam() == JitMode::kNever ? counts.interpreted : counts.baseline, 100'000u);
  EXPECT_GT(counts.moves, 10u);
  EXPECT_GT(counts.while_moving, 0u);
  EXPECT_GT(counts.with_heap_protected, 500u);
}

}  // namespace
}  // namespace profiles
