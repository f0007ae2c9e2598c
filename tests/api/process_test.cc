// How a VM shares a process with its host: forks, threads and the address space.
#include <absl/base/config.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "tests/api/fixture.h"

namespace tickvm {
namespace {

using testing::HasSubstr;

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

TEST_F(ProcessTest, ASmallThreadRunsScriptsAndSurvivesTheirRecursion) {
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  GTEST_SKIP() << "the sanitizer's frames are several times as large";
#endif
  for (const size_t kilobytes : {128, 256}) {
    RunOnStackOf(kilobytes << 10, [&] {
      Restart({});
      EXPECT_EQ(Text("(function f(n) { return n && 1 + f(n - 1) })(200)"), "200");
      // Each runs at every depth up from the deepest, until it has enough stack.
      for (const std::string work :
           {"eval('((((((((1))))))))')", "JSON.stringify(JSON.parse('[[[[1.5e300]]]]'))",
            "RegExp('('.repeat(20) + 'a' + ')'.repeat(20), 'iu').test('A')",
            "new Date(0).toString()", "(7n ** 15000n / 3n ** 6000n).toString()",
            "'\\u00e9'.normalize('NFD').toUpperCase()",
            "{ for (let i = 0, s = 0; i < 1e5; i++) s += i }"}) {
        EXPECT_TRUE(Failure("(function f() { try { f() } catch { " + work + " } })()").ok())
            << work;
      }
      // Where the stack is too small for these, they fail cleanly.
      EXPECT_EQ(Failure("BigInt(String(7n ** 90000n % 3n ** 70000n))").ok(), kilobytes > 128);
      EXPECT_THAT(Message("(function f() { [0].map(f) })()"), HasSubstr("Maximum call stack"));
      EXPECT_THAT(Message(std::string(100'000, '[')), HasSubstr("Maximum call stack"));
      EXPECT_THAT(Text("try { RegExp('('.repeat(256) + ')'.repeat(256)).test('') } catch { true }"),
                  "true");
    });
  }
}

}  // namespace
}  // namespace tickvm
