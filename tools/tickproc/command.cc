#include "tools/tickproc/command.h"

#include <unistd.h>

#include <filesystem>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "log/replay.h"
#include "log/report/original_places.h"
#include "log/report/preprocess.h"
#include "log/report/views.h"
#include "log/text.h"
#include "profiler/io/files.h"
#include "tickvm/export.h"
#include "tools/tickproc/options.h"
#include "tools/tickproc/progress_bar.h"
#include "tools/tickproc/symbol_sources.h"

namespace tickvm {
namespace {

bool HoldsJson(const InputFile& input) {
  const std::string_view start = input.Peek();
  const size_t first = start.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && start[first] == '{';
}

// tickproc writes no logs, so one that is named as the output is a slip, as in `--output *.log`.
bool IsTickLogFile(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  const absl::StatusOr<InputFile> input = InputFile::Open(path);
  return input.ok() && input->Peek().starts_with("v8-version,");
}

bool NeedsTimeline(const TickprocOptions& options) {
  return options.job == TickprocOptions::Job::kConvert &&
         options.convert.format != ProfileFormat::kFolded &&
         options.convert.format != ProfileFormat::kPprof;
}

class TickprocCommand {
 public:
  TickprocCommand(TickprocOptions options, std::ostream& err)
      : options_(std::move(options)), err_(err), progress_(err, ProgressBar::Clock::now()) {
    options_.read.warn = options_.symbols.warn = [this](std::string_view text) { Say(text); };
  }

  absl::Status Run(std::ostream& out);

  void Say(std::string_view message) {
    progress_.Erase();
    err_ << "tickproc: " << Printable(message) << '\n';
  }

 private:
  absl::Status RunJob(std::ostream& out);
  absl::Status CheckOutput() const;
  absl::StatusOr<InputFile> Open(const std::string& path);
  absl::StatusOr<InputFile> OpenLog(const std::string& path);
  absl::StatusOr<Profile> LoadProfile(const std::string& path);
  absl::StatusOr<std::vector<Profile>> LoadProfiles();
  absl::Status Preprocess(std::ostream& out);
  absl::Status Print(std::ostream& out);
  absl::Status PrintLog(const std::string& path, std::ostream& out);
  absl::Status PrintViews(std::ostream& out);

  TickprocOptions options_;
  std::ostream& err_;
  ProgressBar progress_;
};

absl::Status TickprocCommand::Run(std::ostream& out) {
  if (absl::Status status = CheckOutput(); !status.ok()) return status;
  absl::StatusOr<SymbolizerOptions> symbols = LoadSymbolSources(options_);
  if (!symbols.ok()) return symbols.status();
  options_.symbols = *std::move(symbols);
  if (absl::Status status = RunJob(out); !status.ok()) return status;
  for (const ImportedSymbols& import : options_.symbols.imports) {
    if (*import.used) continue;
    Say(absl::StrCat(import.origin,
                     " named no address. For the output of nm, give "
                     "--symbols=LIBRARY=FILE with the file name that the log has."));
  }
  return absl::OkStatus();
}

absl::Status TickprocCommand::RunJob(std::ostream& out) {
  if (options_.job == TickprocOptions::Job::kConvert) {
    absl::StatusOr<std::vector<Profile>> profiles = LoadProfiles();
    return profiles.ok() ? Convert(*std::move(profiles), options_.convert) : profiles.status();
  }
  const bool preprocess = options_.job == TickprocOptions::Job::kPreprocess;
  if (options_.output != "-" && !preprocess) {
    std::ostringstream text;
    const absl::Status status = Print(text);
    return status.ok() ? exporter::WriteWholeFile(options_.output, text.view()) : status;
  }
  const absl::Status status = preprocess ? Preprocess(out) : Print(out);
  return out.flush() ? status : absl::UnavailableError("cannot write to standard output");
}

absl::Status TickprocCommand::CheckOutput() const {
  if (options_.output == "-") return absl::OkStatus();
  for (const std::string& file : options_.files) {
    if (std::error_code ignored; std::filesystem::equivalent(file, options_.output, ignored)) {
      return absl::InvalidArgumentError(absl::StrCat("--output would overwrite the input ", file));
    }
  }
  if (IsTickLogFile(options_.output)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--output would overwrite the tick log ", options_.output));
  }
  return CheckWritable(options_.output);
}

absl::StatusOr<InputFile> TickprocCommand::Open(const std::string& path) {
  if (!isatty(STDERR_FILENO)) return InputFile::Open(path);
  return InputFile::Open(path, [this](uint64_t done, uint64_t total) {
    progress_.Update(done, total, ProgressBar::Clock::now());
  });
}

absl::StatusOr<InputFile> TickprocCommand::OpenLog(const std::string& path) {
  absl::StatusOr<InputFile> input = Open(path);
  if (!input.ok() || !HoldsJson(*input)) return input;
  return absl::InvalidArgumentError(
      absl::StrCat(input->name(),
                   " is not a tick log but JSON. For a .cpuprofile, use --top-down or --format."));
}

absl::StatusOr<Profile> TickprocCommand::LoadProfile(const std::string& path) {
  absl::StatusOr<InputFile> input = Open(path);
  if (!input.ok()) return input.status();
  const std::string title = std::filesystem::path(input->name()).filename();
  if (!HoldsJson(*input)) {
    return ReplayLog(*input, options_.read, options_.symbols,
                     {title, options_.vm_frames, NeedsTimeline(options_)});
  }
  const std::string_view json = input->ReadRest();
  if (!input->status().ok()) return input->status();
  absl::StatusOr<Profile> profile = ParseCpuProfile(json);
  if (!profile.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(input->name(), ": ", profile.status().message()));
  }
  profile->set_title(title);
  return FilterProfile(*profile, options_.read);
}

absl::StatusOr<std::vector<Profile>> TickprocCommand::LoadProfiles() {
  std::vector<Profile> profiles;
  std::set<std::string> said;
  for (const std::string& path : options_.files) {
    absl::StatusOr<Profile> profile = LoadProfile(path);
    progress_.Erase();
    if (!profile.ok()) return profile.status();
    std::vector<std::string> warnings;
    std::optional<Profile> mapped;
    if (options_.source_maps) mapped = ApplySourceMaps(*profile, &warnings);
    for (const std::string& warning : warnings) {
      if (said.insert(warning).second) Say(warning);
    }
    profiles.push_back(std::move(mapped ? *mapped : *profile));
  }
  return profiles;
}

absl::Status TickprocCommand::Print(std::ostream& out) {
  if (options_.job == TickprocOptions::Job::kViews) return PrintViews(out);
  for (const std::string& path : options_.files) {
    if (&path != &options_.files.front()) out << '\n';
    if (absl::Status status = PrintLog(path, out); !status.ok()) return status;
  }
  return absl::OkStatus();
}

absl::Status TickprocCommand::Preprocess(std::ostream& out) {
  absl::StatusOr<InputFile> input = OpenLog(options_.files.front());
  if (!input.ok()) return input.status();
  const absl::StatusOr<exporter::Producer> json =
      PreprocessLog(*input, options_.read, options_.symbols);
  progress_.Erase();
  if (!json.ok()) return json.status();
  if (options_.output != "-") return exporter::WriteWholeFile(options_.output, *json);
  exporter::Output stream([&out](std::string_view bytes) { out << bytes; });
  (*json)(stream);
  return absl::OkStatus();
}

absl::Status TickprocCommand::PrintLog(const std::string& path, std::ostream& out) {
  absl::StatusOr<InputFile> input = OpenLog(path);
  if (!input.ok()) return input.status();
  absl::StatusOr<Tally> tally = TallyLog(*input, options_.read, options_.symbols, options_.tally);
  progress_.Erase();
  if (!tally.ok()) return tally.status();
  for (const std::string& map : options_.report_source_maps) {
    if (absl::Status status = AddOriginalPlaces(map, *tally, options_.read.warn); !status.ok())
      return status;
  }
  PrintReport(*tally, input->name(), options_.report, out);
  if (options_.statistics) PrintStatistics(*tally, out);
  return absl::OkStatus();
}

absl::Status TickprocCommand::PrintViews(std::ostream& out) {
  absl::StatusOr<std::vector<Profile>> profiles = LoadProfiles();
  if (!profiles.ok()) return profiles.status();
  const Profile profile =
      profiles->size() == 1 ? std::move(profiles->front()) : MergeProfiles(*profiles);
  absl::Status status;
  if (options_.top_down) PrintTopDown(profile, out);
  if (options_.function) status.Update(PrintCallersAndCallees(profile, *options_.function, out));
  if (options_.annotate) status.Update(PrintAnnotatedSource(profile, *options_.annotate, out));
  return status;
}

}  // namespace

int RunTickproc(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err) {
  std::variant<TickprocOptions, int> parsed = ParseTickprocOptions(arguments, out, err);
  if (const int* exit_status = std::get_if<int>(&parsed)) return *exit_status;
  TickprocCommand command(std::get<TickprocOptions>(std::move(parsed)), err);
  const absl::Status status = command.Run(out);
  if (status.ok()) return 0;
  command.Say(std::string(status.message()));
  return 1;
}

}  // namespace tickvm
