// What a build without Intl does, shown by putting its methods in place of Intl's.
#include "vm/builtins/english_locale.h"

#include <gmock/gmock.h>

#include "tests/api/fixture.h"
#include "vm/api/engine.h"

namespace tickvm {
namespace {

class EnglishLocaleTest : public VmTest {
 protected:
  EnglishLocaleTest() {
    js::InstallEnglishLocale(internal::Engine::Raw(vm_->global()).AsCell()->isolate());
  }
};

TEST_F(EnglishLocaleTest, WritesAmericanEnglish) {
  EXPECT_EQ(Text("[-1234567.8915, 999.9996, 0.5, 1234n].toLocaleString('en-US')"),
            "-1,234,567.892,1,000,0.5,1,234");
  EXPECT_EQ(Text("new Date(2024, 0, 2, 15, 4, 5).toLocaleString(['en'], {})"),
            "1/2/2024, 3:04:05 PM");
  EXPECT_EQ(Text("['z', 'B', 'a'].sort((a, b) => a.localeCompare(b)).join('').toLocaleUpperCase()"),
            "ABZ");
}

TEST_F(EnglishLocaleTest, RefusesAnyOtherLocaleAndAnyOption) {
  for (const char* call : {"(1).toLocaleString('de')", "1n.toLocaleString(['fr', 'en'])",
                           "new Date().toLocaleDateString('en', {timeZone: 'UTC'})",
                           "'a'.localeCompare('b', 'sv')", "'i'.toLocaleUpperCase('tr')"}) {
    EXPECT_THAT(Message(call), testing::HasSubstr("RangeError: This build of tickvm has no Intl"))
        << call;
  }
}

}  // namespace
}  // namespace tickvm
