#include "absl/strings/escaping.h"
#include "gmock/gmock.h"
#include "tests/export/made_profile.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The é and the emoji tell bytes from UTF-16 units.
const char* kMinified = "/*é😀*/class a{m(){}}function b(){x()}";

// Column 13 is Disc at 1:7, 15 is area at 2:3, 30 is total at 5:10, and 34 is 6:3.
const std::string kMap = R"({"version": 3, "sourceRoot": "src", "sources": ["shapes.ts"],
    "sourcesContent": ["original text"], "names": ["Disc", "area", "total"],
    "mappings": "aAAMA,EACJC,eAGOC,IACP"})";

// One sample in the method a.m, and two in b at its call of x.
Profile MinifiedProfile(const std::string& path) {
  ProfileBuilder builder;
  const auto add = [&](const char* name, int column, int running_column) {
    const FunctionId function =
        builder.AddFunction({name, FunctionKind::kScript, builder.AddScript(path), 1, column});
    const FrameId frame = builder.AddFrame({function, Tier::kBaseline, 1, running_column});
    builder.AddSample({.stack = builder.AddStack(StackId::kEmpty, frame)});
  };
  add("a.m", 17, kNoPosition);
  add("b", 32, 35);
  add("b", 32, 35);
  return std::move(builder).Build();
}

class SourceMapTest : public testing::Test {
 protected:
  std::optional<Profile> Map(const std::string& comment) {
    return ApplySourceMaps(MinifiedProfile(directory_.Write("app.js", kMinified + comment)),
                           &warnings_);
  }

  void ExpectOriginal(const std::optional<Profile>& profile, const std::string& file) {
    ASSERT_TRUE(profile);
    EXPECT_THAT(FoldedLines(*profile),
                ElementsAre("total shapes.ts:5 2", "Disc.area shapes.ts:2 1"));
    EXPECT_EQ(profile->frames()[0].line, 2);
    EXPECT_EQ(profile->frames()[1].line, 6);
    EXPECT_EQ(profile->scripts()[1].url, directory_ / file);
    EXPECT_EQ(*profile->scripts()[1].source, "original text");
  }

  ScratchDirectory directory_;
  std::vector<std::string> warnings_;
};

TEST_F(SourceMapTest, TakesEachSpellingOfTheComment) {
  directory_.Write("a.map", kMap);
  for (const char* comment : {"\n//@ sourceMappingURL=a.map", "\n//#sourceMappingURL=a.map",
                              "/*#\tsourceMappingURL=a.map*/\n  /* the end */\n"}) {
    ExpectOriginal(Map(comment), "src/shapes.ts");
  }
}

TEST_F(SourceMapTest, DecodesSourcesAndKeepsANullOneApart) {
  const auto script_with = [&](const std::string& source) {
    directory_.Write("app.js.map", R"({"version": 3, "mappings": "AAAA", "sourcesContent": ["text"],
                                       "sources": [)" +
                                       source + "]}");
    return Map("").value().scripts()[1];
  };
  EXPECT_EQ(script_with(R"("my%20file.ts")").url, directory_ / "my file.ts");
  EXPECT_EQ(script_with("null").url, "(unnamed source 1)");
  EXPECT_EQ(*script_with("null").source, "text");
}

TEST_F(SourceMapTest, TakesANameFromTheParenthesis) {
  directory_.Write(
      "app.js.map",
      R"({"version": 3, "sources": ["a.ts"], "names": ["total"], "mappings": "+BAAAA"})");
  EXPECT_THAT(FoldedLines(Map("").value()), testing::Contains("total a.ts:1 2"));
}

TEST_F(SourceMapTest, TakesTheLargestValuesAndPaddedOnes) {
  for (const std::string& mappings :
       {std::string("+/////DA+/////D+/////D"), "i" + std::string(2000, 'g') + "AAAA"}) {
    directory_.Write("app.js.map",
                     R"({"version": 3, "sources": ["a.ts"], "mappings": ")" + mappings + "\"}");
    EXPECT_TRUE(Map(""));
  }
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(SourceMapTest, IgnoresTheMapOfAScriptThatWasBuiltAgain) {
  directory_.Write("app.js.map", kMap);
  const std::string path = directory_.Write("app.js", std::string("var more;") + kMinified);
  EXPECT_FALSE(ApplySourceMaps(MinifiedProfile(path), &warnings_));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("changed since the run")));
}

TEST_F(SourceMapTest, FollowsACommentToAFile) {
  std::filesystem::create_directory(directory_ / "my maps");
  directory_.Write("my maps/a.map", "\uFEFF" + kMap);
  ExpectOriginal(Map("\r\n//# sourceMappingURL=my%20maps/a.map?v=2\r\n//# debugId=1\r\n"),
                 "my maps/src/shapes.ts");
}

TEST_F(SourceMapTest, ReadsAnInlineMap) {
  ExpectOriginal(
      Map("\n//# sourceMappingURL=data:application/json;base64," + absl::Base64Escape(kMap)),
      "src/shapes.ts");
}

TEST_F(SourceMapTest, FindsAnIndexMapBesideTheScript) {
  directory_.Write("app.js.map",
                   R"({"sections": [{"offset": {"line": 0, "column": 0}, "map": )" + kMap + "}]}");
  ExpectOriginal(Map(""), "src/shapes.ts");
}

TEST_F(SourceMapTest, SaysNothingOfAScriptWithoutAMap) {
  EXPECT_FALSE(Map("\nprint('//# sourceMappingURL=a.map')\nrun()"));
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(SourceMapTest, ExplainsEachMapThatItCannotUse) {
  directory_.Write("bad.map", R"({"sources": [], "mappings": ";AAAA"})");
  EXPECT_FALSE(Map("\n//# sourceMappingURL=bad.map"));
  EXPECT_FALSE(Map("\n//# sourceMappingURL=missing.map"));
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr("bad mapping for line 2"), HasSubstr("missing.map")));
}

}  // namespace
}  // namespace tickvm
