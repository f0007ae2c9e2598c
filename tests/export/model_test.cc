#include <random>

#include "gmock/gmock.h"
#include "tests/export/made_profile.h"
#include "tickvm/call_tree.h"
#include "tickvm/profile_comparison.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

std::vector<std::string> ChildrenOf(const Profile& profile, const CallTree& tree,
                                    const CallTree::Node& node) {
  std::vector<std::string> rows;
  for (const CallTree::NodeId id : node.children) {
    rows.push_back(profile[*tree[id].function].name + " " + std::to_string(tree[id].self_ticks) +
                   "/" + std::to_string(tree[id].total_ticks));
  }
  return rows;
}

TEST(CallTreeTest, HasOneNodePerPathWhateverTheTierOrLine) {
  const Profile profile = MadeProfile()
                              .Add(2, "main>hot", {.tier = Tier::kInterpreted, .line = 7})
                              .Add(5, "main>hot", {.tier = Tier::kBaseline, .line = 7})
                              .Add(1, "main>hot", {.tier = Tier::kBaseline, .line = 4})
                              .Add(3, "main")
                              .Build();
  const CallTree tree = CallTree::TopDown(profile);

  ASSERT_THAT(ChildrenOf(profile, tree, tree.root()), ElementsAre("main 3/11"));
  const CallTree::Node& main = tree[tree.root().children[0]];
  ASSERT_THAT(ChildrenOf(profile, tree, main), ElementsAre("hot 8/8"));
  const CallTree::Node& hot = tree[main.children[0]];
  EXPECT_EQ(hot.self_time, 8ms);
  EXPECT_EQ(main.total_time, 11ms);
  EXPECT_THAT(hot.line_ticks, ElementsAre(FieldsAre(4, 1), FieldsAre(7, 7)));
  EXPECT_THAT(hot.tier_ticks, ElementsAre(0, 2, 6, 0));
}

TEST(CallTreeTest, BottomUpListsCallersUnderEachRunningFunction) {
  const Profile profile =
      MadeProfile().Add(1, "main>left>leaf").Add(3, "main>right>leaf").Add(2, "main").Build();
  const CallTree tree = CallTree::BottomUp(profile, /*max_depth=*/2);

  ASSERT_THAT(ChildrenOf(profile, tree, tree.root()), ElementsAre("leaf 4/4", "main 2/2"));
  const CallTree::Node& leaf = tree[tree.root().children[0]];
  ASSERT_THAT(ChildrenOf(profile, tree, leaf), ElementsAre("right 0/3", "left 0/1"));
  EXPECT_TRUE(tree[leaf.children[0]].children.empty());
}

TEST(ProfileTest, ASampleWithoutAStackGoesToTheFrameForItsState) {
  const Profile profile = MadeProfile()
                              .Add(2, "", {.state = VmState::kGc})
                              .Add(1, "", {.state = VmState::kOther})
                              .Build();
  EXPECT_THAT(FoldedLines(profile), ElementsAre("(garbage collector) 2", "(program) 1"));
}

TEST(ProfileTest, FiltersByStateAndByTime) {
  const Profile profile =
      MadeProfile().Add(4, "run").Add(2, "collect", {.state = VmState::kGc}).Build();

  EXPECT_EQ(profile.TicksByState()[static_cast<int>(VmState::kGc)], 2);
  EXPECT_THAT(FoldedLines(profile.OnlyState(VmState::kGc)), ElementsAre("collect app.js:1 2"));
  EXPECT_EQ(profile.OnlyState(VmState::kGc).functions().size(), 1);
  const Profile middle = profile.Between(2ms, 4ms);
  EXPECT_THAT(FoldedLines(middle), ElementsAre("run app.js:1 2", "collect app.js:1 1"));
  EXPECT_EQ(middle.info().start, 2ms);
}

TEST(ProfileTest, MergingAddsTicksAndLaysRunsEndToEnd) {
  const Profile runs[] = {MadeProfile().Add(2, "a").Add(1, "b").Build(),
                          MadeProfile().Add(4, "c").Add(3, "a").Build()};
  const Profile merged = MergeProfiles(runs);

  EXPECT_THAT(FoldedLines(merged),
              UnorderedElementsAre("a app.js:1 5", "b app.js:1 1", "c app.js:1 4"));
  EXPECT_EQ(merged.tracks().size(), 1);
  EXPECT_EQ(merged.samples()[3].time, 3ms);
  EXPECT_EQ(merged.info().end, 10ms);
}

TEST(ProfileComparisonTest, TellsAChangeFromNoiseAcrossDirectories) {
  const ProfileComparison comparison(
      MadeProfile("/old/app.js").Add(400, "parse").Add(400, "same").Add(100, "gone").Build(),
      MadeProfile("/new/app.js").Add(700, "parse").Add(420, "same").Build());

  std::vector<std::tuple<std::string, int64_t, bool>> rows;
  for (const ProfileComparison::Change& change : comparison.changes()) {
    rows.emplace_back(change.function, (change.after - change.before) / 1ms, change.significant());
  }
  EXPECT_THAT(rows, ElementsAre(FieldsAre("parse app.js:1", 300, true),
                                FieldsAre("same app.js:1", 20, false),
                                FieldsAre("gone app.js:1", -100, true)));
  EXPECT_THAT(comparison.ToText(), HasSubstr("+75%"));
  EXPECT_THAT(comparison.ToText(), Not(HasSubstr("same")));
}

TEST(ProfileComparisonTest, FollowsAnonymousFunctionsThatAnEditMoved) {
  const auto make = [](int shift) {
    ProfileBuilder builder;
    const auto add = [&](const char* name, int line, int ticks) {
      const FunctionId function = builder.AddFunction(
          {name, FunctionKind::kScript, builder.AddScript("app.js"), line + shift, 1});
      const StackId stack = builder.AddStack(StackId::kEmpty, builder.AddFrame({function}));
      for (int i = 0; i < ticks; ++i) builder.AddSample({.stack = stack});
    };
    add("main", 1, 10);
    add("", 10, 100);
    add("", 20, 900);
    return std::move(builder).Build();
  };
  const ProfileComparison comparison(make(0), make(10));
  ASSERT_EQ(comparison.changes().size(), 3);
  for (const auto& change : comparison.changes()) EXPECT_EQ(change.before, change.after);
}

TEST(ProfileComparisonTest, KeepsTheOrderOfTwoArrowsOnAnEditedLine) {
  const auto make = [](int first_column, int second_column) {
    ProfileBuilder builder;
    for (const auto& [column, ticks] : {std::pair(first_column, 100), {second_column, 900}}) {
      const FunctionId arrow =
          builder.AddFunction({"", FunctionKind::kScript, builder.AddScript("app.js"), 3, column});
      const StackId stack = builder.AddStack(StackId::kEmpty, builder.AddFrame({arrow}));
      for (int i = 0; i < ticks; ++i) builder.AddSample({.stack = stack});
    }
    return std::move(builder).Build();
  };
  const ProfileComparison comparison(make(10, 30), make(30, 50));
  ASSERT_EQ(comparison.changes().size(), 2);
  for (const auto& change : comparison.changes()) EXPECT_EQ(change.before, change.after);
}

TEST(ProfileComparisonTest, KeepsVanishedNamesakesApartWhenMetOnSeveralLines) {
  ProfileBuilder before;
  for (const int start : {10, 20}) {
    const FunctionId function =
        before.AddFunction({"", FunctionKind::kScript, before.AddScript("app.js"), start, 1});
    for (const int line : {start, start + 1}) {
      const FrameId frame = before.AddFrame({function, Tier::kNone, line});
      before.AddSample({.weight = 1ms * start, .stack = before.AddStack(StackId::kEmpty, frame)});
    }
  }
  const ProfileComparison comparison(std::move(before).Build(),
                                     MadeProfile().Add(1, "main").Build());
  std::vector<int64_t> times;
  for (const auto& change : comparison.changes()) times.push_back(change.before / 1ms);
  EXPECT_THAT(times, ElementsAre(0, 20, 40));
}

TEST(ProfileComparisonTest, NamesAVanishedFunctionWhoseTimeWasAllInItsCallees) {
  const ProfileComparison comparison(
      MadeProfile().Add(400, "main>wrapper>work").Add(1, "main>rare>work").Build(),
      MadeProfile().Add(400, "main>fresh>work").Build());
  EXPECT_THAT(comparison.ToText(),
              HasSubstr("Gone, by total time:\n     400.0  wrapper app.js:1\n\n"));
  EXPECT_THAT(comparison.ToText(),
              HasSubstr("New, by total time:\n     400.0  fresh app.js:1\n\n"));
}

TEST(ProfileComparisonTest, MatchesFilesAcrossWindowsDirectories) {
  const ProfileComparison comparison(MadeProfile(R"(C:\one\a.js)").Add(200, "work").Build(),
                                     MadeProfile(R"(C:\two\a.js)").Add(200, "work").Build());
  ASSERT_EQ(comparison.changes().size(), 1);
  EXPECT_EQ(comparison.changes()[0].function, "work a.js:1");
}

TEST(ProfileComparisonTest, ARunWithFewSamplesIsNoEvidenceAgainstASmallFunction) {
  MadeProfile coarse;
  const StackId stack = coarse.Stack("main", {});
  for (int i = 0; i < 100; ++i) coarse.builder.AddSample({.weight = 20ms, .stack = stack});
  const ProfileComparison comparison(MadeProfile().Add(1970, "main").Add(30, "small").Build(),
                                     coarse.Build());
  ASSERT_EQ(comparison.changes().size(), 2);
  for (const auto& change : comparison.changes())
    EXPECT_FALSE(change.significant()) << change.function;
}

TEST(ProfileComparisonTest, RarelyFindsAChangeBetweenEqualRuns) {
  std::mt19937 random(1);
  const auto run = [&] {
    MadeProfile made;
    for (int i = 0; i < 20; ++i) made.Add(std::poisson_distribution(25)(random), std::to_string(i));
    return made.Build();
  };
  int false_alarms = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const ProfileComparison comparison(run(), run());
    for (const auto& change : comparison.changes()) false_alarms += change.significant();
  }
  EXPECT_LE(false_alarms, 3);
}

}  // namespace
}  // namespace tickvm
