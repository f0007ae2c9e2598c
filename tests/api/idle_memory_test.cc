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
  vm_->CollectGarbage();
  const size_t before = ResidentBytesOfProcess();
  for (int round = 0; round < 2; ++round) {
    Run("grow()");
    const size_t peak = ResidentBytesOfProcess();
    Run("spike = null");
    vm_->CollectGarbage();
    // Wide, because a sanitizer's own memory does not come back.
    EXPECT_LT(ResidentBytesOfProcess(), peak - (30 << 20)) << "from " << before;
  }
  EXPECT_EQ(Text("new Set(kept.map(o => o.s)).size + ' ' + kept.at(-1).a"),
            "20 360000,360000,360000,360000");
}

}  // namespace
}  // namespace tickvm
