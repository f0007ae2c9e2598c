#include <gmock/gmock.h>

#include "absl/strings/str_replace.h"
#include "profiler/symbols/callable_name.h"
#include "profiler/symbols/elf_file.h"
#include "tests/tickproc/support.h"

namespace tickvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class SymbolsTest : public TickprocTest {
 protected:
  const std::string build_id_ = ElfFile::Open(SAMPLE_LIBRARY)->BuildId();
  const std::string library_ = SampleLibraryRecord();
  const std::string moved_library_ =
      absl::StrReplaceAll(library_, {{SAMPLE_LIBRARY, "/elsewhere/libsample.so"}});
  const std::string tick_ = "tick," + SampleAddress("_ZN4host4DrawEi") + ",1,0,0x0,6\n";
  const std::string named_ = "1 100.0% 100.0% host::Draw(int)";
};

TEST_F(SymbolsTest, NamesCppCodeAndItsEntryPoint) {
  const Outcome outcome = Process(
      library_ + "code-creation,JS,0,0,0x10,8,f a.js:1:1,0x90,~\ntick," +
      SampleAddress("allocate") + ",1,0,0x0,6," + SampleAddress("_ZN4host4DrawEi") + ",0x10\n");
  EXPECT_THAT(Rows(outcome, "C++]"), ElementsAre("1 100.0% 100.0% allocate"));
  EXPECT_THAT(Rows(outcome, "C++ entry points"), ElementsAre(named_));
}

TEST_F(SymbolsTest, AChangedBinaryLendsNoNames) {
  const Outcome same = Process("build-id," + build_id_ + "\n" + library_ + tick_);
  EXPECT_THAT(Rows(same, "C++]"), ElementsAre(named_));
  EXPECT_THAT(same.err, IsEmpty());

  const Outcome changed = Process("build-id,0123abcd\n" + library_ + tick_);
  EXPECT_THAT(Rows(changed, "Shared libraries"), ElementsAre("1 100.0% " SAMPLE_LIBRARY));
  EXPECT_THAT(changed.err, HasSubstr("its build id is " + build_id_ + ", not 0123abcd"));
}

TEST_F(SymbolsTest, FindsADebugFileByBuildId) {
  Write(".build-id/" + build_id_.substr(0, 2) + "/" + build_id_.substr(2) + ".debug",
        Contents(SAMPLE_LIBRARY));
  const std::string log = "build-id," + build_id_ + "\n" + moved_library_ + tick_;
  EXPECT_THAT(Rows(Process(log), "C++]"), IsEmpty());
  EXPECT_THAT(Rows(Process(log, {"--debug-dir=" + Path("")}), "C++]"), ElementsAre(named_));
  EXPECT_THAT(Rows(Process(log, {"--debug-dir=" + Path(""), "--nm=nm"}), "C++]"),
              ElementsAre(named_));
}

TEST_F(SymbolsTest, LooksUnderTheTargetPrefix) {
  Write("root/libsample.so", Contents(SAMPLE_LIBRARY));
  EXPECT_THAT(Rows(Process(moved_library_ + tick_, {"--target=" + Path("root/")}), "C++]"),
              ElementsAre(named_));
}

TEST_F(SymbolsTest, RunsTheGivenNm) {
  EXPECT_THAT(Rows(Process(library_ + tick_, {"--nm=nm"}), "C++]"), ElementsAre(named_));
  EXPECT_THAT(Process(library_ + tick_, {"--nm=" + Path("none")}).err, HasSubstr("cannot run"));
}

TEST_F(SymbolsTest, ImportsNmOutputAndPerfMaps) {
  const std::string nm = Write("gone.nm",
                               "                 U malloc\r\n"
                               "0000000000000100 0000000000000010 T _ZN2ns5SizedEv\r\n"
                               "0000000000000100 0000000000000010 T Alias()\r\n"
                               "0000000000000200 t label\r\n"
                               "0000000000000280 d data\r\n"
                               "0000000000000300 0000000000000010 W last(int, char)\r\n");
  const std::string perf = Write("perf-1.map", "a000 20 JS:*hot a.js:1:1\n");
  std::string log = "shared-library,/lib/gone.so,0x1000,0x2000,0\n";
  for (const char* pc : {"0x1108", "0x1118", "0x12f0", "0x1300", "0xa01f"}) {
    log += "tick," + std::string(pc) + ",1,0,0x0,0\n";
  }
  EXPECT_THAT(Rows(Process(log, {"--symbols=gone.so=" + nm, "--symbols=" + perf}), "Bottom up"),
              ElementsAre("1 20.0% ns::Sized()", "1 20.0% last(int, char)", "1 20.0% label",
                          "1 20.0% JS:*hot a.js:1:1", "1 20.0% /lib/gone.so"));
  EXPECT_THAT(Process(log, {"--symbols=gone.so=" + nm, "--symbols=" + perf}).err, IsEmpty());
  EXPECT_THAT(Process(log, {"--symbols=typo.so=" + nm}).err, HasSubstr("gone.nm named no address"));
  EXPECT_THAT(Process(log, {"--symbols=" + Write("junk", "hello\n")}).err,
              HasSubstr("has no code symbols"));
}

TEST(CallableNameTest, NamesTheInvokerOfAFunctionAfterItsLambda) {
  EXPECT_EQ(NameOfCallable("std::_Function_handler<Pair<int, int> (int, char), Load(int, int)::"
                           "{lambda(int, char)#1}>::_M_invoke(std::_Any_data const&, int&&)"),
            "Load(int, int)::{lambda(int, char)#1}");
  EXPECT_EQ(NameOfCallable("std::_Function_handler<void (), void (*)()>::_M_invoke(Data const&)"),
            "");
  EXPECT_EQ(NameOfCallable("Load(int, int)"), "Load(int, int)");
}

TEST(CallableNameTest, ShortensOnlyTheTemplatesOfLongNames) {
  const std::string type = "Map<Key<" + std::string(120, 'k') + ">, int>";
  EXPECT_EQ(ShortenedName("Sum<int>(List<int>)"), "Sum<int>(List<int>)");
  EXPECT_EQ(ShortenedName(type + "::Find<char>(char) const"), "Map<…>::Find<…>(char) const");
  EXPECT_EQ(ShortenedName("operator<< <int>(" + type + "&)"), "operator<< <…>(Map<…>&)");
  EXPECT_EQ(ShortenedName(type + "::operator->()"), "Map<…>::operator->()");
  EXPECT_EQ(ShortenedName(type + "::If<(1)>(2)>()"), type + "::If<(1)>(2)>()");
}

}  // namespace
}  // namespace tickvm
