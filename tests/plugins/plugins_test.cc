// Two copies of tickvm in one process, loaded in the way that most invites them to mix.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <signal.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

#include "tests/plugins/plugin/plugin.h"

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::unique_ptr<VmPlugin> LoadPlugin(const std::string& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  std::unique_ptr<VmPlugin> plugin(
      reinterpret_cast<decltype(&NewVmPlugin)>(dlsym(library, "NewVmPlugin"))());
  // The link options that come with the libraries keep it loaded all the same.
  dlclose(library);
  return plugin;
}

// Spends 50 ms of CPU time in a script function of this name.
void Spin(VmPlugin& plugin, const std::string& name) {
  for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 20;) {
    plugin.Run("(function " + name + "() { for (let i = 0; i < 5e6; i++); })()");
  }
}

volatile sig_atomic_t urgent_signals = 0;

class PluginsTest : public testing::Test {
 protected:
  std::unique_ptr<VmPlugin> first_ = LoadPlugin(PLUGIN_PATH);
  std::unique_ptr<VmPlugin> second_ = LoadPlugin(PLUGIN_PATH ".copy");
};

TEST_F(PluginsTest, EachProfilesItsOwnScriptsEvenInsideTheOthers) {
  first_->StartProfile();
  second_->StartProfile();
  Spin(*first_, "apple");
  EXPECT_EQ(first_->Run("(function outer() { host(); return 2n ** 70n })()",
                        [&] { Spin(*second_, "banana"); }),
            "1180591620717411303424");
  const std::string first = first_->StopProfile();
  Spin(*second_, "cherry");
  const std::string second = second_->StopProfile();

  EXPECT_THAT(first, ContainsRegex("in plugin;[^\n]*apple"));
  EXPECT_THAT(first, ContainsRegex("outer[^\n]*;host"));
  EXPECT_THAT(first, Not(HasSubstr("banana")));
  EXPECT_THAT(second, ContainsRegex("in plugin;[^\n]*banana"));
  EXPECT_THAT(second, HasSubstr("cherry"));
  EXPECT_THAT(second, Not(HasSubstr("apple")));
}

TEST_F(PluginsTest, TheHostKeepsItsSignalHoweverProfilesOverlap) {
  signal(SIGURG, [](int) { urgent_signals = urgent_signals + 1; });
  first_->StartProfile();
  second_->StartProfile();
  // More often than a copy has slots for the actions that it wraps.
  for (int round = 0; round < 66; ++round) {
    for (VmPlugin* plugin : {first_.get(), second_.get()}) {
      plugin->StopProfile();
      plugin->StartProfile();
    }
  }
  Spin(*first_, "apple");
  Spin(*second_, "banana");
  const sig_atomic_t before = urgent_signals;
  // From a thread that is not sampled, since a tick that is pending would absorb it.
  std::thread([] { raise(SIGURG); }).join();
  EXPECT_GT(urgent_signals, before);
  EXPECT_THAT(second_->StopProfile(), HasSubstr("banana"));
  EXPECT_THAT(first_->StopProfile(), HasSubstr("apple"));
}

TEST_F(PluginsTest, BothSaveTheirProfilesBeforeASignalEndsTheProcess) {
  const std::string paths[] = {testing::TempDir() + std::to_string(getpid()) + "first.folded",
                               testing::TempDir() + std::to_string(getpid()) + "second.folded"};
  const auto run_until_terminated = [&] {
    first_->StartProfile(paths[0]);
    second_->StartProfile(paths[1]);
    Spin(*first_, "apple");
    raise(SIGTERM);
  };
  EXPECT_EXIT(run_until_terminated(), testing::KilledBySignal(SIGTERM), "");
  for (const std::string& path : paths) EXPECT_TRUE(std::filesystem::remove(path)) << path;
}

}  // namespace
