// Whatever a host does to its libraries and their files, a stack is right or says that it is not.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/unwind/observer.h"

namespace unwind_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

auto IsWholeThrough(const std::string& frames) {
  return AllOf(StartsWith("whole;"), HasSubstr(";" + frames + ";"));
}

// Only the file names the inner function, and only a privileged process can reopen a deleted file.
auto IsWholeThroughOldOrUnnamed() {
  return AnyOf(IsWholeThrough("Run;Old"), IsWholeThrough("Run;plugin.so"));
}

// The parameter picks a plugin that is small enough to be copied, one that is not, or one without a
// build id.
class LibrariesTest : public testing::TestWithParam<std::string> {
 protected:
  LibrariesTest() {
    SampleHere();  // Finds the thread's stack.
    fs::create_directories(folder_ / "empty");
    fs::copy_file(Build("Old"), path_);
  }
  ~LibrariesTest() override {
    if (plugin_) Unload();
    fs::remove_all(folder_);
  }

  static std::string Build(const std::string& age) { return PathOfLibrary(GetParam() + age); }
  static bool IsCopied() { return GetParam() != "large"; }

  void Load() { plugin_ = dlopen(path_.c_str(), RTLD_NOW); }
  void Unload() { dlclose(std::exchange(plugin_, nullptr)); }
  void Overwrite(const std::string& age) const {
    fs::copy_file(Build(age), path_, fs::copy_options::overwrite_existing);
  }
  void Upgrade() const {
    fs::remove(path_);
    fs::copy_file(Build("New"), path_);
  }

  std::vector<Address> SampleInPlugin() {
    static std::vector<Address> sample;
    FunctionOf<void(void (*)())>(plugin_, "Run")([] { sample = SampleHere(); });
    return std::exchange(sample, {});
  }

  // For what cannot be undone. `body` returns false if the system does not allow what it needs.
  static void InChild(const std::function<bool()>& body) {
    constexpr int kNotAllowed = 77;
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
      const bool allowed = body();
      std::fflush(stdout);
      _exit(HasFailure() ? 1 : allowed ? 0 : kNotAllowed);
    }
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == kNotAllowed) GTEST_SKIP() << "not allowed here";
    EXPECT_EQ(status, 0);
  }

  static bool ChangeRoot(const fs::path& root) {
    return chroot(root.c_str()) == 0 || (unshare(CLONE_NEWUSER) == 0 && chroot(root.c_str()) == 0);
  }

  void TruncateWhileLoaded() {
    Load();
    const std::vector<Address> sample = SampleInPlugin();
    observer_.Look();
    fs::resize_file(path_, 0);
    EXPECT_THAT(observer_.Describe(sample), StartsWith(IsCopied() ? "whole;" : "cut;plugin.so;"));
    Observer late;
    late.Look();
    EXPECT_THAT(late.Describe(sample), StartsWith("cut;"));
  }

  const fs::path folder_ = testing::TempDir() + "tickvm-unwind-" + std::to_string(getpid());
  const fs::path path_ = folder_ / "plugin.so";
  void* plugin_ = nullptr;
  Observer observer_;
};

INSTANTIATE_TEST_SUITE_P(, LibrariesTest, testing::Values("small", "large", "anonymous"),
                         [](const auto& info) { return info.param; });

TEST_P(LibrariesTest, UpgradedBeforeTheFirstLook) {
  Load();
  Upgrade();
  observer_.Look();
  EXPECT_THAT(observer_.Describe(SampleInPlugin()), IsWholeThroughOldOrUnnamed());
}

TEST_P(LibrariesTest, DeletedBeforeTheFirstLook) {
  Load();
  fs::remove(path_);
  observer_.Look();
  EXPECT_THAT(observer_.Describe(SampleInPlugin()), IsWholeThroughOldOrUnnamed());
}

TEST_P(LibrariesTest, UpgradedBeforeItsFirstSample) {
  Load();
  observer_.Look();
  Upgrade();
  dlclose(dlopen(PathOfLibrary("shapes").c_str(), RTLD_NOW));  // So that all are checked again.
  observer_.Look();
  EXPECT_THAT(observer_.Describe(SampleInPlugin()), IsWholeThrough("Run;Old"));
}

TEST_P(LibrariesTest, OpenedByARelativePathBeforeAChangeOfDirectory) {
  const fs::path before = fs::current_path();
  fs::current_path(folder_);
  plugin_ = dlopen("./plugin.so", RTLD_NOW);
  // The same relative path now leads to another build.
  fs::copy_file(Build("New"), "empty/plugin.so");
  fs::current_path("empty");
  EXPECT_EQ(observer_.Look().back().path, fs::canonical(path_));
  fs::current_path(before);
  EXPECT_THAT(observer_.Describe(SampleInPlugin()), IsWholeThrough("Run;Old"));
}

TEST_P(LibrariesTest, UnloadedAndDeletedBeforeItsSampleIsProcessed) {
  Load();
  observer_.Look();
  const std::vector<Address> sample = SampleInPlugin();
  Unload();
  fs::remove(path_);
  observer_.Look();
  EXPECT_THAT(observer_.Describe(sample), IsWholeThrough("Run;Old"));
}

TEST_P(LibrariesTest, UnloadedAndOverwrittenBeforeItsSampleIsProcessed) {
  Load();
  observer_.Look();
  const std::vector<Address> sample = SampleInPlugin();
  Unload();
  Overwrite("New");
  observer_.Look();
  if (IsCopied()) {
    EXPECT_THAT(observer_.Describe(sample), IsWholeThrough("Run;Old"));
  } else {
    EXPECT_THAT(observer_.Describe(sample), StartsWith("cut;plugin.so;"));
  }
}

TEST_P(LibrariesTest, ReplacedBetweenALookAndTheProcessing) {
  Load();
  observer_.Look();
  const std::vector<Address> sample = SampleInPlugin();
  Unload();
  Upgrade();
  Load();
  EXPECT_THAT(observer_.Describe(sample), IsWholeThrough("Run;Old"));
}

TEST_P(LibrariesTest, ReloadedAfterARebuild) {
  Load();
  observer_.Look();
  for (const auto& [before, after] : {std::pair("Old", "New"), std::pair("New", "Old")}) {
    const std::vector<Address> earlier = SampleInPlugin();
    EXPECT_THAT(observer_.Describe(earlier), IsWholeThrough(absl::StrCat("Run;", before)));
    Unload();
    Overwrite(after);
    Load();
    const std::vector<Address> later = SampleInPlugin();

    // Both samples are in one batch, and nothing tells which came before the change.
    observer_.Look();
    EXPECT_TRUE(observer_.unwinder().libraries().are_changing());
    EXPECT_THAT(observer_.Describe(earlier), Not(HasSubstr(absl::StrCat(";", after, ";"))));
    EXPECT_THAT(observer_.Describe(later), AnyOf(StartsWith("cut;(unloaded library);"),
                                                 IsWholeThrough(absl::StrCat("Run;", after))));
    observer_.Look();
    EXPECT_THAT(observer_.Describe(later), IsWholeThrough(absl::StrCat("Run;", after)));
  }
}

TEST_P(LibrariesTest, ALibraryThatWasNeverSeenBorrowsNoNames) {
  observer_.Look();
  Load();
  const std::vector<Address> sample = SampleInPlugin();
  Unload();
  Overwrite("New");
  Load();
  observer_.Look();
  EXPECT_THAT(observer_.Describe(sample), AllOf(StartsWith("cut;"), Not(HasSubstr(";New;"))));
}

TEST_P(LibrariesTest, AnUnloadedLibraryIsLetGo) {
  Load();
  const std::weak_ptr<const tickvm::LibraryImage> image = observer_.Look().back().image;
  const std::vector<Address> sample = SampleInPlugin();
  Unload();
  for (int i = 0; i < 10; ++i) observer_.Look();
  EXPECT_TRUE(image.expired());
  EXPECT_THAT(observer_.Describe(sample), StartsWith("cut;"));
}

TEST_P(LibrariesTest, ALogsFileLendsNamesOnlyIfItIsTheSameBuild) {
  Load();
  tickvm::SharedLibrary logged = observer_.Look().back();
  logged.image.reset();
  const std::vector<Address> stack = observer_.Decode(SampleInPlugin()).stack;
  const Address inner =
      *std::ranges::find_if(stack, [&](Address pc) { return logged.range.Contains(pc); });
  Unload();

  std::string warning;
  const auto name_from_file = [&] {
    tickvm::SymbolizerOptions options;
    options.warn = [&](std::string_view text) { warning = text; };
    tickvm::Symbolizer symbolizer(options);
    symbolizer.AddLibrary(logged);
    return symbolizer.Find(inner).code->Name();
  };
  EXPECT_THAT(name_from_file(), StartsWith("Old"));
  EXPECT_EQ(warning, "");
  Overwrite("New");
  EXPECT_EQ(name_from_file(), logged.path);
  EXPECT_THAT(warning, HasSubstr("has changed since it was profiled"));
}

TEST_P(LibrariesTest, TruncatedWhileLoaded) {
  InChild([&] {
    TruncateWhileLoaded();
    return true;
  });
}

TEST_P(LibrariesTest, TruncatedUnderAFilterThatKillsForReadingMemory) {
  InChild([&] {
    sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog filter{std::size(rules), rules};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) return false;
    TruncateWhileLoaded();
    return true;
  });
}

TEST_P(LibrariesTest, TheRootChangesAndDescriptorsCloseAfterTheFirstLook) {
  InChild([&] {
    Load();
    observer_.Look();
    if (!ChangeRoot(folder_ / "empty")) return false;
    closefrom(STDERR_FILENO + 1);
    EXPECT_THAT(observer_.Describe(SampleInPlugin()),
                AllOf(IsWholeThrough("Run;Old"), IsWholeThrough("main")));
    return true;
  });
}

TEST_P(LibrariesTest, TheRootChangesBeforeTheFirstLook) {
  InChild([&] {
    Load();
    if (!ChangeRoot(folder_ / "empty")) return false;
    observer_.Look();
    EXPECT_THAT(observer_.Describe(SampleInPlugin()),
                AllOf(IsWholeThrough("Run;plugin.so"), IsWholeThrough("main")));
    return true;
  });
}

TEST_P(LibrariesTest, LoadedWhereThereIsNoProc) {
  InChild([&] {
    if (!ChangeRoot(folder_)) return false;
    plugin_ = dlopen("/plugin.so", RTLD_NOW);
    Observer confined;
    EXPECT_EQ(confined.Look().back().path, "/plugin.so");
    EXPECT_THAT(confined.Describe(SampleInPlugin()), IsWholeThrough("Run;Old"));
    return true;
  });
}

// Damages the loaded tables of a library, a few random bytes at a time.
TEST_P(LibrariesTest, DamagedTablesAreSafeToRead) {
  InChild([&] {
    Load();
    const std::vector<Address> sample = SampleInPlugin();
    const auto image = observer_.Look().back().image.lock();
    const size_t tables = image->layout().unwind_index.file_offset;
    std::fstream file(path_, std::ios::in | std::ios::out | std::ios::binary);
    std::mt19937 random(1);
    int cut = 0;
    for (int i = 0; i < 60; ++i) {
      for (int j = 0; j < 4; ++j)
        file.seekp(tables + random() % 160).put(static_cast<char>(random()));
      file.flush();
      Observer fresh;
      fresh.Look();
      cut += fresh.Decode(sample).walk_end != WalkEnd::kComplete;
    }
#if !defined(__arm__)  // There the instructions stand in for the tables.
    EXPECT_GT(cut, 0);
#endif
    return true;
  });
}

TEST(ProgramTest, IsUnwoundAndNamed) {
  Observer observer;
  observer.Look();
  EXPECT_THAT(observer.Describe(SampleHere()), IsWholeThrough("main"));
}

#if !defined(UNDER_QEMU)
TEST(ProgramTest, AlsoWhenStartedThroughTheLoader) {
  Dl_info loader;
  ASSERT_TRUE(dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &loader));
  const std::string program = fs::read_symlink("/proc/self/exe");
  EXPECT_EXIT(execl(loader.dli_fname, loader.dli_fname, program.c_str(), "--gtest_brief=1",
                    "--gtest_filter=ProgramTest.IsUnwoundAndNamed", nullptr),
              testing::ExitedWithCode(0), "");
}
#endif

}  // namespace
}  // namespace unwind_test
