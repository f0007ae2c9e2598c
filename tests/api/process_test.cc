// How a VM shares a process with its host: forks, threads and the address space.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>

#include "tests/api/fixture.h"

namespace tickvm {
namespace {

class ProcessTest : public VmTest {};

TEST_F(ProcessTest, EachChildOfAForkHasItsOwnRandomNumbers) {
  Run("Math.random()");
  int channel[2];
  ASSERT_EQ(pipe(channel), 0);
  const auto draw_in_child = [&] {
    const auto draw = [&] {
      const double number = *Run("Math.random()").AsNumber();
      _exit(write(channel[1], &number, sizeof number) < 0);
    };
    EXPECT_EXIT(draw(), testing::ExitedWithCode(0), "");
    double number = 0;
    EXPECT_GT(read(channel[0], &number, sizeof number), 0);
    return number;
  };
  const double first = draw_in_child();
  EXPECT_NE(first, draw_in_child());
  EXPECT_NE(first, *Run("Math.random()").AsNumber());
  close(channel[0]);
  close(channel[1]);
}

}  // namespace
}  // namespace tickvm
