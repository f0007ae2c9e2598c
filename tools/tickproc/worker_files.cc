#include "tools/tickproc/worker_files.h"

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "profiler/model/importer.h"
#include "tickvm/profile_builder.h"

namespace tickvm {
namespace {

struct NamedThread {
  uint32_t process;
  Profile::Track track;
};

template <typename Number>
std::optional<Number> WholeNumber(std::string_view text, int base = 10) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

std::optional<NamedThread> ThreadOfFileName(const std::string& name) {
  const std::vector<std::string> parts = absl::StrSplit(name, absl::ByAnyChar(".-"));
  // CPU.DATE.TIME.PROCESS.THREAD.SEQUENCE.cpuprofile
  if (parts.size() >= 7 && parts[0] == "CPU") {
    const auto process = WholeNumber<uint32_t>(parts[3]);
    const auto thread = WholeNumber<ThreadId>(parts[4]);
    if (!process || !thread) return std::nullopt;
    return NamedThread{*process,
                       {*thread == 0 ? "main" : absl::StrCat("worker ", *thread), *thread}};
  }
  // isolate-0xADDRESS-PROCESS-v8.log
  if (parts.size() >= 4 && parts[0] == "isolate") {
    const auto process = WholeNumber<uint32_t>(parts[2]);
    const auto address = WholeNumber<uint64_t>(parts[1].substr(parts[1].find('x') + 1), 16);
    if (!process || !address) return std::nullopt;
    // Isolates are pages apart, so the bits above the lowest tell them apart.
    return NamedThread{*process, {"isolate", static_cast<ThreadId>(*address >> 12)}};
  }
  return std::nullopt;
}

}  // namespace

Profile WithThreadOfFileName(Profile profile, std::string_view file_name) {
  const std::optional<NamedThread> named = ThreadOfFileName(std::string(file_name));
  if (!named || profile.info().process_id != 0 || profile.tracks().size() > 1) return profile;
  ProfileBuilder builder;
  builder.info() = profile.info();
  builder.info().process_id = named->process;
  const TrackId track = builder.AddTrack(named->track.name, named->track.thread);
  ProfileImporter importer(profile, builder);
  importer.set_track_mapper([&](const Profile::Track&) { return track; });
  importer.ImportAll();
  return std::move(builder).Build();
}

}  // namespace tickvm
