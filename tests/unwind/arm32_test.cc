// What is particular to EXIDX.

#if defined(__arm__)

#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/unwind/observer.h"

namespace unwind_test {
namespace {

// The parameter says whether the index is in order.
class ExidxTest : public testing::TestWithParam<bool> {
 protected:
  ExidxTest() {
    std::filesystem::copy_file(PathOfLibrary("exidx"), path_);
    if (!GetParam()) ShuffleIndex();
    library_ = dlopen(path_.c_str(), RTLD_NOW);
    code_ = observer_.Look().back().range;
  }
  ~ExidxTest() override {
    dlclose(library_);
    std::filesystem::remove(path_);
  }

  void ShuffleIndex() const {
    void* const library = dlopen(path_.c_str(), RTLD_NOW);
    const tickvm::platform::ImageSegment index = IndexOfLastLibrary();
    dlclose(library);

    // An offset counts from the word that holds it, so it must change when its entry moves.
    using Entry = std::array<uint32_t, 2>;
    std::vector<Entry> entries(index.size / sizeof(Entry));
    const auto rebase = [&](int sign) {
      for (size_t i = 0; i < entries.size(); ++i) {
        for (uint32_t& word : entries[i]) {
          const bool is_offset = &word == entries[i].data() || (word != 1 && word >> 31 == 0);
          if (is_offset) word = (word + sign * i * sizeof(Entry)) & 0x7fffffff;
        }
      }
    };
    std::fstream file(path_, std::ios::in | std::ios::out | std::ios::binary);
    file.seekg(index.file_offset).read(reinterpret_cast<char*>(entries.data()), index.size);
    rebase(+1);
    std::ranges::shuffle(entries, std::mt19937(1));
    rebase(-1);
    file.seekp(index.file_offset).write(reinterpret_cast<char*>(entries.data()), index.size);
  }

  static tickvm::platform::ImageSegment IndexOfLastLibrary() {
    Observer observer;
    return observer.Look().back().image.lock()->layout().unwind_index;
  }

  std::string StackThrough(const char* function) {
    static std::vector<Address> sample;
    FunctionOf<void(void (*)())>(library_, function)([] { sample = SampleHere(); });
    return observer_.Describe(sample);
  }

  const std::string path_ = testing::TempDir() + "tickvm-exidx-" + std::to_string(getpid()) + ".so";
  void* library_;
  tickvm::AddressRange code_;
  Observer observer_;
};

INSTANTIATE_TEST_SUITE_P(, ExidxTest, testing::Bool(),
                         [](const auto& info) { return info.param ? "Sorted" : "Shuffled"; });

TEST_P(ExidxTest, ReadsEveryModel) {
  for (const char* function :
       {"ShortModel", "LongModel1", "LongModel2", "GenericModel", "RareOpcodes", "CannotUnwind"}) {
    const std::string stack = StackThrough(function);
    EXPECT_THAT(stack, testing::StartsWith("whole;"));
    EXPECT_THAT(stack, testing::HasSubstr(absl::StrCat(";", function, ";")));
  }
}

TEST_P(ExidxTest, MarksAFrameThatHasNoWayOut) {
  EXPECT_THAT(StackThrough("Refuses"), testing::StartsWith("cut;Refuses;"));
  EXPECT_THAT(StackThrough("Inscrutable"), testing::StartsWith("cut;Inscrutable;"));
}

class SortedExidxTest : public ExidxTest {};
INSTANTIATE_TEST_SUITE_P(, SortedExidxTest, testing::Values(true));

TEST_P(SortedExidxTest, RulesForAHundredThousandFunctionsFitIn350KB) {
  const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const size_t before = in_use();
  size_t most = before;
  tickvm::NativeUnwinder unwinder;
  unwinder.RefreshLibraries();
  std::mt19937 random(1);
  std::vector<Address> frames;
  for (int i = 0; i < 5000; ++i) {
    // More than the cache of rules holds, each in a call in Thumb code.
    tickvm::UnwindFrame frame{static_cast<tickvm::Word>(code_.start + random() % 1'000'000) | 1,
                              16};
    frames.clear();
    unwinder.Unwind({16, {}}, tickvm::NativeUnwinder::kNoLimit, frame, frames);
    if (i % 100 == 0) most = std::max(most, in_use());
  }
  std::printf("The unwinder held at most %zu KB\n", (most - before) / 1000);
  EXPECT_LT(most - before, 350'000u);
}

}  // namespace
}  // namespace unwind_test

#endif
