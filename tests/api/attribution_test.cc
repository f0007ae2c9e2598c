// Which script and which request a profile charges.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "tests/api/fixture.h"
#include "tickvm/annotations.h"
#include "tickvm/cpu_profiler.h"

namespace tickvm {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class AttributionTest : public VmTest {
 protected:
  AttributionTest() {
    // A marker's stack is named as a sample's is, and needs no luck.
    Define("mark",
           [](const HostCall&) { return AddMarker("mark", {.with_stack = true}), Value(); });
  }
  std::shared_ptr<const Profile> Stop() { return profiler_.Stop(id_).value(); }

  static std::multiset<std::string> SourcesOf(const Profile& profile, const std::string& function) {
    std::multiset<std::string> sources;
    for (const Profile::Function& candidate : profile.functions()) {
      if (candidate.name == function) sources.insert(*profile[candidate.script].source);
    }
    return sources;
  }

 private:
  CpuProfiler profiler_;
  const ProfileId id_ = profiler_.Start({}).value();
};

TEST_F(AttributionTest, EachEvaluatedTextIsAScriptOfItsOwn) {
  const std::string one = "(function f() { mark(1) })()";
  const std::string two = "(function f() { mark(2) })()";
  const std::string named = "\n//# sourceURL=gen/named.js";
  const Value eval = Run("eval");
  for (const std::string& source : {one, two, one, one + named, two + named}) {
    ASSERT_TRUE(vm_->Call(eval, {*vm_->NewString(source)}).ok());
  }
  const auto profile = Stop();
  EXPECT_THAT(SourcesOf(*profile, "f"), UnorderedElementsAre(one, two, one + named, two + named));
  EXPECT_THAT(profile->scripts(),
              Contains(testing::Field(&Profile::Script::url, "gen/named.js")).Times(2));
}

TEST_F(AttributionTest, OnlyARealCommentNamesAScriptInErrorStacks) {
  EXPECT_THAT(Text(R"(Function('return Error().stack\n//# sourceURL=a.js')())"),
              HasSubstr("(a.js:3:8)"));
  EXPECT_THAT(Text(R"(eval('//# sourceURL=a.js\r\n//@ sourceURL=b.js \r\nError().stack'))"),
              HasSubstr("b.js:3:1"));
  EXPECT_THAT(Text(R"(eval('`\n//# sourceURL=a.js\n`; Error().stack'))"),
              HasSubstr("<anonymous>:3:4"));
}

TEST_F(AttributionTest, EvalsThatWereNeverSampledLeaveLittleBehind) {
  Run("for (let i = 0; i < 20000; i++) eval('' + i)");
  const auto profile = Stop();
  const size_t samples = profile->samples().size();
  EXPECT_LT(profile->markers().size(), 1100 + samples);
  EXPECT_LT(profile->scripts().size(), 100 + samples);
}

TEST_F(AttributionTest, SamplesAfterAnAwaitHaveTheLabelsFromBeforeIt) {
  Run("async function work() { await 0; for (const end = Date.now() + 200; Date.now() < end; ); }");
  {
    const ScopedLabel label("request", "A");
    Run("work()");
  }
  const ScopedLabel label("runner", "B");
  ASSERT_TRUE(vm_->RunJobs().ok());
  const auto profile = Stop();
  std::map<std::string, int> counts;
  for (const Profile::Sample& sample : profile->samples()) {
    for (const Label& found : (*profile)[sample.labels]) ++counts[found.value];
  }
  EXPECT_GT(counts["A"], 4 * counts["B"]);
}

}  // namespace
}  // namespace tickvm
