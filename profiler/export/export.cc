#include "tickvm/export.h"

#include <utility>

#include <fcntl.h>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "profiler/export/save.h"
#include "profiler/io/files.h"
#include "profiler/io/gzip_writer.h"
#include "profiler/page/html.h"
#include "profiler/writers/formats.h"
#include "tickvm/status_macros.h"

namespace tickvm {
namespace {

exporter::Producer ProducerOf(const Profile& profile, ProfileFormat format) {
  return [&profile, format](exporter::Output& out) {
    switch (format) {
      case ProfileFormat::kCpuProfile:
        return exporter::WriteCpuProfile(profile, out);
      case ProfileFormat::kPprof:
        return exporter::WritePprof(profile, out);
      case ProfileFormat::kFirefox:
        return exporter::WriteFirefox(profile, out);
      case ProfileFormat::kFolded:
        return exporter::WriteFolded(profile, out);
      case ProfileFormat::kHtml:
        return exporter::WriteHtml(profile, out);
      case ProfileFormat::kHeapProfile:
        return exporter::WriteHeapProfile(profile, out);
    }
  };
}

}  // namespace

absl::StatusOr<ProfileFormat> ParseProfileFormat(std::string_view name) {
  if (name == "cpuprofile") return ProfileFormat::kCpuProfile;
  if (name == "pprof") return ProfileFormat::kPprof;
  if (name == "firefox") return ProfileFormat::kFirefox;
  if (name == "folded") return ProfileFormat::kFolded;
  if (name == "html") return ProfileFormat::kHtml;
  if (name == "heapprofile") return ProfileFormat::kHeapProfile;
  return absl::InvalidArgumentError(
      absl::StrCat("unknown format \"", std::string(name),
                   "\"; the formats are cpuprofile, pprof, firefox, folded, html and heapprofile"));
}

std::optional<ProfileFormat> ProfileFormatOfPath(std::string_view path) {
  constexpr std::pair<std::string_view, ProfileFormat> kEndings[] = {
      {".cpuprofile", ProfileFormat::kCpuProfile},
      {".pprof", ProfileFormat::kPprof},
      {".pb.gz", ProfileFormat::kPprof},
      {".firefox.json", ProfileFormat::kFirefox},
      {".gecko.json", ProfileFormat::kFirefox},
      {".folded", ProfileFormat::kFolded},
      {".collapsed", ProfileFormat::kFolded},
      {".html", ProfileFormat::kHtml},
      {".heapprofile", ProfileFormat::kHeapProfile},
  };
  const std::string name = absl::AsciiStrToLower(std::string(path));
  for (const auto& [ending, format] : kEndings) {
    if (name.ends_with(ending) || name.ends_with(std::string(ending) + ".gz")) return format;
  }
  return std::nullopt;
}

absl::Status CheckFormatHolds(ProfileFormat format, ProfileUnit unit) {
  if (unit == ProfileUnit::kTime && format == ProfileFormat::kHeapProfile) {
    return absl::InvalidArgumentError(
        "a .heapprofile cannot hold a CPU profile; use cpuprofile, pprof, firefox, folded or html");
  }
  if (unit == ProfileUnit::kBytes &&
      (format == ProfileFormat::kCpuProfile || format == ProfileFormat::kFirefox)) {
    return absl::InvalidArgumentError(
        "that format cannot hold an allocation profile; use heapprofile, pprof, folded or html");
  }
  return absl::OkStatus();
}

absl::StatusOr<ProfileFormat> FormatToSave(ProfileUnit unit, std::string_view path,
                                           const SaveOptions& options) {
  const ProfileFormat usual =
      unit == ProfileUnit::kBytes ? ProfileFormat::kHeapProfile : ProfileFormat::kCpuProfile;
  const ProfileFormat format = options.format.value_or(ProfileFormatOfPath(path).value_or(usual));
  TICKVM_TRY(CheckFormatHolds(format, unit));
  return format;
}

std::string ExportProfile(const Profile& profile, ProfileFormat format) {
  if (!CheckFormatHolds(format, profile.unit()).ok()) return "";
  return exporter::ProduceString(ProducerOf(profile, format));
}

absl::Status SaveProfile(const Profile& profile, const std::string& path,
                         const SaveOptions& options) {
  return SaveProfileAt(profile, {AT_FDCWD, path, path}, options);
}

absl::Status SaveProfileAt(const Profile& profile, const exporter::FilePlace& place,
                           const SaveOptions& options) {
  const ProfileFormat format = TICKVM_TRY(FormatToSave(profile.unit(), place.name, options));
  std::optional<Profile> mapped;
  if (options.source_maps) mapped = ApplySourceMaps(profile, options.warnings);
  const exporter::Producer produce = ProducerOf(mapped ? *mapped : profile, format);
  // pprof's files are gzipped whatever their name.
  const bool needs_gzip =
      format != ProfileFormat::kPprof && absl::EndsWithIgnoreCase(place.name, ".gz");
  return exporter::WriteWholeFile(place, needs_gzip ? exporter::Gzipped(produce) : produce);
}

}  // namespace tickvm
