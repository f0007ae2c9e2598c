// A profiler, a toy VM and a folder to write in. Tests live outside the namespace tickvm, whose C++
// frames a profile hides.

#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/sampler/support/stacks.h"
#include "tests/sampler/support/toy_vm.h"
#include "tickvm/cpu_profiler.h"

namespace toy {

using namespace std::chrono_literals;
using tickvm::Profile;
using tickvm::ProfileId;
using tickvm::ProfileOptions;
using tickvm::SampleClock;
using tickvm::SignalSource;

// The CPU timer helps the first two, and the sampler thread stands in while a task clock opens.
inline void ExpectSampledBy(const Profile& profile, SignalSource source) {
  std::set<SignalSource> others = profile.info().sources;
  EXPECT_EQ(others.erase(source), 1u) << "no tick came from " << SignalSourceName(source);
  if (source != SignalSource::kPosixThread) others.erase(SignalSource::kCpuTimer);
  if (source == SignalSource::kTaskClock) others.erase(SignalSource::kSamplerThread);
  EXPECT_THAT(others, testing::IsEmpty());
}

class ProfilerTest : public testing::Test {
 protected:
  ProfilerTest() { std::filesystem::create_directories(folder_); }
  ~ProfilerTest() override { std::filesystem::remove_all(folder_); }

  ProfileId Start(ProfileOptions options = {}) {
    return profiler_.Start(std::move(options)).value();
  }
  Profile Stop(ProfileId id) { return *profiler_.Stop(id).value(); }
  Profile Record(ProfileOptions options, const std::function<void()>& work) {
    const ProfileId id = Start(std::move(options));
    work();
    return Stop(id);
  }

  std::string PathOf(const std::string& name) const { return folder_ / name; }
  static std::string ReadFile(const std::string& path) {
    return (std::stringstream() << std::ifstream(path).rdbuf()).str();
  }

  const std::filesystem::path folder_ =
      testing::TempDir() + "tickvm-sampler-" + std::to_string(getpid());
  Vm vm_;
  Vm::Function first_ = vm_.Compile("first");
  Vm::Function second_ = vm_.Compile("second");
  tickvm::CpuProfiler profiler_;
};

}  // namespace toy
