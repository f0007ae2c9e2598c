#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <string>

#include "tests/api/fixture.h"

namespace tickvm {
namespace {

struct ModuleSources : ModuleLoader {
  absl::StatusOr<std::string> Resolve(Vm&, const std::string& name, const std::string&) override {
    return name;
  }
  absl::StatusOr<std::string> Load(Vm&, const std::string& url) override { return files.at(url); }

  std::map<std::string, std::string> files;
};

class StarExportsTest : public VmTest {
 protected:
  StarExportsTest() { Restart({.module_loader = sources_}); }
  std::string& File(const std::string& name) { return sources_->files[name]; }
  // Sets the global `all` to the namespace of "index".
  void ImportIndex() {
    ASSERT_TRUE(vm_->Await(Run("import('index').then(module => { all = module })")).ok());
  }

 private:
  std::shared_ptr<ModuleSources> sources_ = std::make_shared<ModuleSources>();
};

TEST_F(StarExportsTest, NamesAreHiddenSharedAndAmbiguousHoweverManyThereAre) {
  constexpr int kGroups = 40;
  for (int i = 0; i < kGroups; ++i) {
    absl::StrAppendFormat(&File("index"), "export * from 'a%1$d'; export * from 'b%1$d';", i);
    File(absl::StrCat("a", i)) = absl::StrFormat(
        "export * from 'inner%1$d'; export * from 'index'; export default 0;"
        "export const hides%1$d = 'outer', clash%1$d = 1;",
        i);
    File(absl::StrCat("b", i)) =
        absl::StrFormat("export {same%1$d} from 'inner%1$d'; export const clash%1$d = 2;", i);
    File(absl::StrCat("inner", i)) =
        absl::StrFormat("export const hides%1$d = 'inner', same%1$d = 'same';", i);
  }
  ImportIndex();
  EXPECT_EQ(Text("[...new Set(Object.values(all))].join()"), "outer,same");
  EXPECT_EQ(Run("Object.keys(all).length"), 2 * kGroups);
}

// Visiting every file for every name would take most of a minute.
TEST_F(StarExportsTest, AnIndexOfVeryManyFilesLoads) {
  constexpr int kFiles = 20'000;
  for (int i = 0; i < kFiles; ++i) {
    absl::StrAppendFormat(&File("index"), "export * from '%d';", i);
    File(absl::StrCat(i)) = absl::StrFormat("export const name%1$d = %1$d;", i);
  }
  ImportIndex();
  EXPECT_EQ(Run("Object.keys(all).length"), kFiles);
  EXPECT_EQ(Run("all.name12345"), 12345);
}

}  // namespace
}  // namespace tickvm
