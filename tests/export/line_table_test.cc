#include "profiler/text/line_table.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace tickvm {
namespace {

using ::testing::FieldsAre;

TEST(LineTableTest, EndsALineAtEachOfJavaScriptsTerminators) {
  const LineTable lines("a\nb\rc\r\nd\u2028e\u2029f");
  EXPECT_EQ(lines.line_count(), 6);
  EXPECT_THAT(lines.Locate(6), FieldsAre(3, 3));
  EXPECT_THAT(lines.Locate(7), FieldsAre(4, 1));
  EXPECT_EQ(lines.StartOf(6), 11);
}

TEST(LineTableTest, CountsUtf16CodeUnits) {
  EXPECT_EQ(LineTable("\u00e9\u20ac\U0001F600\n").StartOf(2), 5);
}

TEST(LineTableTest, CountsAnIllFormedSequenceAsOneUnit) {
  EXPECT_EQ(LineTable("\x80\xF0\x9F\n").StartOf(2), 3);
}

TEST(LineTableTest, PutsAnOffsetPastTheEndOnTheLastLine) {
  EXPECT_THAT(LineTable("").Locate(0), FieldsAre(1, 1));
  EXPECT_THAT(LineTable("a\r").Locate(5), FieldsAre(2, 4));
}

}  // namespace
}  // namespace tickvm
