#include "tools/tickproc/convert.h"

#include <unistd.h>

#include "profiler/io/files.h"
#include "tickvm/profile_comparison.h"

namespace tickvm {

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

absl::Status Convert(const std::vector<Profile>& profiles, const ConvertOptions& options) {
  if (options.compare) {
    const ProfileComparison comparison(profiles[0], profiles[1]);
    return exporter::WriteWholeFile(options.output,
                                    options.format ? comparison.ToHtml() : comparison.ToText());
  }
  return SaveProfile(profiles[0], options.output, {.format = options.format, .source_maps = false});
}

}  // namespace tickvm
