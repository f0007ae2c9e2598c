#include "tests/tickproc/support.h"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "log/replay.h"
#include "platform/loaded_images.h"
#include "profiler/symbols/elf_file.h"
#include "tools/tickproc/command.h"

namespace tickvm {

TickprocTest::TickprocTest() {
  std::string pattern = testing::TempDir() + "tickproc-XXXXXX";
  directory_ = mkdtemp(pattern.data());
}

TickprocTest::~TickprocTest() { std::filesystem::remove_all(directory_); }

std::string TickprocTest::Write(const std::string& name, const std::string& contents) const {
  std::filesystem::create_directories((directory_ / name).parent_path());
  std::ofstream(Path(name), std::ios::binary) << contents;
  return Path(name);
}

Outcome TickprocTest::Process(const std::string& log, std::vector<std::string> arguments) const {
  arguments.push_back(Write("test.log", log));
  return RunCommand(arguments);
}

Profile TickprocTest::Replay(const std::string& log, bool vm_frames) const {
  InputFile input = InputFile::Open(Write("test.log", log)).value();
  ReadOptions read;
  read.warn = [](std::string_view message) { ADD_FAILURE() << message; };
  return ReplayLog(input, read, {}, {"", vm_frames}).value();
}

Outcome RunCommand(const std::vector<std::string>& arguments) {
  std::ostringstream out, err;
  const int status = RunTickproc(arguments, out, err);
  return {status, out.str(), err.str()};
}

std::string Contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<std::string> Rows(const Outcome& outcome, const std::string& section) {
  std::istringstream lines(outcome.out);
  std::vector<std::string> rows;
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(" [")) inside = line.starts_with(" [" + section);
    absl::RemoveExtraAsciiWhitespace(&line);
    if (inside && !line.empty() && absl::ascii_isdigit(line[0])) rows.push_back(line);
  }
  return rows;
}

std::vector<std::string> Stacks(const Profile& profile) {
  std::vector<std::string> stacks;
  for (const Profile::Sample& sample : profile.samples()) {
    std::string& text = stacks.emplace_back();
    for (StackId id = sample.stack; id != StackId::kEmpty; id = profile[id].caller) {
      const std::string& name = profile[profile[profile[id].frame].function].name;
      text = (name.empty() ? "<anonymous>" : name) + (text.empty() ? "" : " > " + text);
    }
  }
  return stacks;
}

std::string Repeat(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

namespace {

constexpr Address kSampleLibraryStart = 0x7f0000000000;

}  // namespace

std::string SampleLibraryRecord() {
  return absl::StrCat("shared-library," SAMPLE_LIBRARY ",0x", absl::Hex(kSampleLibraryStart), ",0x",
                      absl::Hex(kSampleLibraryStart + 0x100000), ",0\n");
}

// Asks the dynamic loader and the kernel, so that the answer owes nothing to the symbolizer.
std::string SampleAddress(const char* symbol) {
  const Address address =
      StartOfFunction(AddressOf(dlsym(dlopen(SAMPLE_LIBRARY, RTLD_NOW), symbol)),
                      platform::ElfMachineOfThisProcess());
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    Address start, end, offset;
    char dash;
    std::string permissions;
    std::istringstream(line) >> std::hex >> start >> dash >> end >> permissions >> offset;
    if (address < start || address >= end) continue;
    return absl::StrCat("0x", absl::Hex(kSampleLibraryStart + address - start + offset + 1));
  }
  ADD_FAILURE() << "no symbol " << symbol;
  return "";
}

}  // namespace tickvm
