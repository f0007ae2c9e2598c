// A VM gives back the memory of a spike.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstddef>
#include <fstream>
#include <string>

#include "tests/api/fixture.h"

namespace tickvm {
namespace {

size_t ResidentBytesOfProcess() {
  size_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

class IdleMemoryTest : public VmTest {};

// Symbols are in the space that does not move, and a few outlive the spike among the dead ones.
TEST_F(IdleMemoryTest, CollectingGivesBackASpikeAndTheMemoryCanBeUsedAgain) {
  Run(R"(var kept = [], spike;
         function grow() {
           spike = Array.from({length: 400000}, (_, i) => ({i, a: [i, i, i, i], s: Symbol()}));
           for (let i = 0; i < spike.length; i += 40000) kept.push(spike[i]);
         })");
  for (int round = 0; round < 2; ++round) {
    Run("grow()");
    const size_t peak = ResidentBytesOfProcess();
    Run("spike = null");
    vm_->CollectGarbage();
    // Wide, because a sanitizer's own memory does not come back.
    EXPECT_LT(ResidentBytesOfProcess(), peak - (30 << 20));
  }
  EXPECT_EQ(Text("new Set(kept.map(o => o.s)).size + ' ' + kept.at(-1).a"),
            "20 360000,360000,360000,360000");
}

TEST_F(IdleMemoryTest, SourceThatIsNotAsciiIsStillThereAfterwards) {
  Run("/* — */ function late() { return 'é' } eval('function odd() { return \"\\ud800\" }')");
  vm_->CollectGarbage();
  EXPECT_EQ(Text("late() + late"), "éfunction late() { return 'é' }");
  EXPECT_EQ(Text("odd().charCodeAt(0)"), "55296");
}

}  // namespace
}  // namespace tickvm
