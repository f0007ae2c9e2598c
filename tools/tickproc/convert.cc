#include "tools/tickproc/convert.h"

#include <unistd.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"
#include "tickvm/profile_builder.h"
#include "tickvm/profile_comparison.h"

namespace tickvm {

Profile FilterProfile(const Profile& profile, const ReadOptions& options) {
  ProfileBuilder builder;
  builder.info() = profile.info();
  builder.AddProfile(profile, [&](const Profile::Sample& sample) {
    const double time =
        std::chrono::duration<double, std::micro>(sample.time - profile.info().start).count();
    return time >= options.from_microseconds && time <= options.to_microseconds &&
           options.only_state.value_or(sample.state) == sample.state &&
           !(options.exclude_idle && sample.state == VmState::kIdle);
  });
  return std::move(builder).Build();
}

absl::Status CheckConvertOptions(const ConvertOptions& options, size_t file_count) {
  if (options.compare && file_count != 2) {
    return absl::InvalidArgumentError(
        "--compare takes two files: the one before and the one after");
  }
  if (options.compare && options.format && options.format != ProfileFormat::kHtml) {
    return absl::InvalidArgumentError("--compare prints a table, or a page with --format=html");
  }
  if (options.format == ProfileFormat::kPprof && options.output == "-" && isatty(STDOUT_FILENO)) {
    return absl::InvalidArgumentError("pprof is a binary format; name a file with --output");
  }
  return absl::OkStatus();
}

absl::Status Convert(std::vector<Profile> profiles, const ConvertOptions& options) {
  if (options.compare) {
    const ProfileComparison comparison(profiles[0], profiles[1]);
    return exporter::WriteWholeFile(options.output,
                                    options.format ? comparison.ToHtml() : comparison.ToText());
  }
  Profile profile = profiles.size() == 1 ? std::move(profiles[0]) : MergeProfiles(profiles);
  if (profiles.size() > 1) {
    profile.set_title(absl::StrCat(profile.info().title, " and ", profiles.size() - 1, " more"));
  }
  return SaveProfile(profile, options.output, {.format = options.format, .source_maps = false});
}

}  // namespace tickvm
