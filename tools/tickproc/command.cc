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
#include "log/report/vm_symbols.h"
#include "log/snapshot/reader.h"
#include "log/text.h"
#include "log/views/views.h"
#include "profiler/io/files.h"
#include "profiler/readers/json_profile.h"
#include "tickvm/export.h"
#include "tickvm/status_macros.h"
#include "tools/tickproc/options.h"
#include "tools/tickproc/progress_bar.h"
#include "tools/tickproc/snapshots.h"
#include "tools/tickproc/symbol_sources.h"
#include "tools/tickproc/worker_files.h"

namespace tickvm {
namespace {

using Job = TickprocOptions::Job;

// tickproc writes no logs, so one that is named as the output is a slip, as in `--output *.log`.
bool IsTickLogFile(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  const absl::StatusOr<InputFile> input = InputFile::Open(path);
  return input.ok() && input->Peek().starts_with("v8-version,");
}

bool NeedsTimeline(const TickprocOptions& options) {
  return options.job == Job::kConvert && options.convert.format != ProfileFormat::kFolded &&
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
  absl::Status RunOnSnapshots(std::ostream& out);
  absl::Status CheckOutput() const;
  absl::StatusOr<InputFile> Open(const std::string& path);
  absl::StatusOr<Profile> ReadProfile(InputFile& input);
  absl::Status LoadProfile(InputFile& input);
  absl::Status LoadAllProfiles();
  absl::Status SettleUnit(Profile& profile);
  absl::Status MergeAndSelect();
  absl::Status ConvertProfiles();
  absl::Status WriteJson(std::ostream& out);
  absl::Status Print(std::ostream& out);
  absl::Status PrintLog(InputFile& input, std::ostream& out);
  absl::Status PrintViews(std::ostream& out);
  void SayOnce(const std::string& message);
  void HintAtNoTicks(const InputFile& input);

  TickprocOptions options_;
  std::ostream& err_;
  ProgressBar progress_;
  std::set<std::string> said_;
  std::optional<InputFile> first_input_;  // Opened to learn its kind, and not yet read.
  std::vector<Profile> profiles_;
  bool replayed_log_ = false;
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

absl::Status TickprocCommand::RunOnSnapshots(std::ostream& out) {
  const std::string text =
      TICKVM_TRY(ProcessSnapshots(options_, [this](const auto& path) { return Open(path); }));
  progress_.Erase();
  if (options_.snapshot_strings) {
    return exporter::WritePrivateFile(options_.output, [&](auto& file) { file.Write(text); });
  }
  if (options_.output != "-") return exporter::WriteWholeFile(options_.output, text);
  return out << text << std::flush ? absl::OkStatus()
                                   : absl::UnavailableError("cannot write to standard output");
}

absl::Status TickprocCommand::RunJob(std::ostream& out) {
  first_input_ = TICKVM_TRY(Open(options_.files.front()));
  if (snapshot::HoldsSnapshot(*first_input_)) return RunOnSnapshots(out);
  if (options_.job == Job::kConvert) return ConvertProfiles();
  const bool writes_json = options_.job == Job::kPreprocess || options_.job == Job::kVmSymbols;
  if (options_.output != "-" && !writes_json) {
    std::ostringstream text;
    const absl::Status status = Print(text);
    return status.ok() ? exporter::WriteWholeFile(options_.output, text.view()) : status;
  }
  const absl::Status status = writes_json ? WriteJson(out) : Print(out);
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
  if (first_input_) return *std::exchange(first_input_, std::nullopt);
  if (!isatty(STDERR_FILENO)) return InputFile::Open(path);
  return InputFile::Open(path, [this](uint64_t done, uint64_t total) {
    progress_.Update(done, total, ProgressBar::Clock::now());
  });
}

void TickprocCommand::SayOnce(const std::string& message) {
  if (said_.insert(message).second) Say(message);
}

void TickprocCommand::HintAtNoTicks(const InputFile& input) {
  const ReadOptions& read = options_.read;
  const bool filters = HasRange(read) || read.timed_range != TimedRange::kOff || read.only_state ||
                       read.only_runtime_timer || read.exclude_idle;
  Say(absl::StrCat(input.name(),
                   filters ? " has no ticks that the options keep"
                           : " has no ticks. Either the program ended before the first, or it ran "
                             "without --prof or its like."));
}

absl::StatusOr<Profile> TickprocCommand::ReadProfile(InputFile& input) {
  const std::string title = std::filesystem::path(input.name()).filename();
  const bool timeline = NeedsTimeline(options_);
  if (!exporter::HoldsJson(input)) {
    replayed_log_ = true;
    return ReplayLog(input, options_.read, options_.symbols, {title, options_.vm_frames, timeline});
  }
  absl::StatusOr<Profile> profile =
      exporter::ReadJsonProfile(input, {timeline || HasRange(options_.read), options_.read.warn});
  if (!profile.ok()) return profile;
  profile->set_title(title);
  return FilterLikeALog(*std::move(profile), options_.read);
}

absl::Status TickprocCommand::LoadProfile(InputFile& input) {
  absl::StatusOr<Profile> profile = ReadProfile(input);
  progress_.Erase();
  if (!profile.ok()) return profile.status();
  if (absl::Status status = SettleUnit(*profile); !status.ok()) return status;
  if (profile->samples().empty() && !options_.deopts && !profile->info().heap) HintAtNoTicks(input);
  profile->set_unix_saved(input.written());
  if (options_.files.size() > 1) {
    const std::string file_name = profile->info().title;
    profile = WithThreadOfFileName(*std::move(profile), file_name);
  }
  std::vector<std::string> warnings;
  std::optional<Profile> mapped;
  if (options_.source_maps) mapped = ApplySourceMaps(*profile, &warnings);
  for (const std::string& warning : warnings) SayOnce(warning);
  profiles_.push_back(std::move(mapped ? *mapped : *profile));
  return absl::OkStatus();
}

// All the inputs must measure the same thing. The first decides, unless an option does.
absl::Status TickprocCommand::SettleUnit(Profile& profile) {
  const Profile::Info& info = profile.info();
  const Profile& first = profiles_.empty() ? profile : profiles_.front();
  if (profile.unit() != first.unit()) {
    return absl::InvalidArgumentError(absl::StrCat("one of ", first.info().title, " and ",
                                                   info.title, " measures time, and one bytes"));
  }
  if (!info.heap && !options_.heap_kind) return absl::OkStatus();
  const HeapKind kind = options_.heap_kind ? *options_.heap_kind : first.info().heap->kind;
  if (profile.SetHeapKind(kind)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(info.title, " does not tell of ", std::string(HeapKindName(kind)), " bytes"));
}

absl::Status TickprocCommand::LoadAllProfiles() {
  for (const std::string& path : options_.files) {
    absl::StatusOr<InputFile> input = Open(path);
    if (absl::Status status = input.ok() ? LoadProfile(*input) : input.status(); !status.ok()) {
      return status;
    }
  }
  return absl::OkStatus();
}

// Leaves one profile, or the two to compare.
absl::Status TickprocCommand::MergeAndSelect() {
  if (profiles_.size() > 1 && !options_.convert.compare) {
    Profile merged = MergeProfiles(profiles_);
    merged.set_title(absl::StrCat(merged.info().title, " and ", profiles_.size() - 1, " more"));
    profiles_.clear();
    profiles_.push_back(std::move(merged));
  }
  for (Profile& profile : profiles_) {
    absl::StatusOr<Profile> selected = Select(std::move(profile), options_.selection);
    if (!selected.ok()) return selected.status();
    profile = *std::move(selected);
  }
  return absl::OkStatus();
}

absl::Status TickprocCommand::ConvertProfiles() {
  absl::Status status = LoadAllProfiles();
  if (status.ok()) status = MergeAndSelect();
  if (!status.ok()) return status;
  for (const Profile& profile : profiles_) {
    for (const std::string& caveat : CaveatsOf(profile)) SayOnce(caveat);
    if (options_.convert.format == ProfileFormat::kFirefox && !profile.info().facts.timeline &&
        !profile.info().heap) {
      Say("The input has hit counts but no times, so the order of the samples means nothing.");
    }
  }
  return Convert(profiles_, options_.convert);
}

absl::Status TickprocCommand::Print(std::ostream& out) {
  if (options_.job == Job::kViews) {
    const absl::Status status = LoadAllProfiles();
    return status.ok() ? PrintViews(out) : status;
  }
  const char* separator = "";
  for (const std::string& path : options_.files) {
    absl::StatusOr<InputFile> input = Open(path);
    if (!input.ok()) return input.status();
    const bool is_log = !exporter::HoldsJson(*input);
    if (is_log) out << std::exchange(separator, "\n");
    if (absl::Status status = is_log ? PrintLog(*input, out) : LoadProfile(*input); !status.ok()) {
      return status;
    }
  }
  if (profiles_.empty()) return absl::OkStatus();
  if (options_.statistics || !options_.report_source_maps.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--stats and --source-map are for tick logs, and ", profiles_[0].info().title,
                     " is not one"));
  }
  out << separator;
  options_.top = TickprocOptions::kDefaultTopCount;
  return PrintViews(out);
}

absl::Status TickprocCommand::WriteJson(std::ostream& out) {
  absl::StatusOr<InputFile> input = Open(options_.files.front());
  if (!input.ok()) return input.status();
  if (exporter::HoldsJson(*input)) {
    return absl::InvalidArgumentError(absl::StrCat(input->name(), " is not a tick log but JSON"));
  }
  const auto read = options_.job == Job::kPreprocess ? PreprocessLog : ListVmSymbols;
  const absl::StatusOr<exporter::Producer> json = read(*input, options_.read, options_.symbols);
  progress_.Erase();
  if (!json.ok()) return json.status();
  if (options_.output != "-") return exporter::WriteWholeFile(options_.output, *json);
  exporter::Output stream([&out](std::string_view bytes) { out << bytes; });
  (*json)(stream);
  return absl::OkStatus();
}

absl::Status TickprocCommand::PrintLog(InputFile& input, std::ostream& out) {
  absl::StatusOr<Tally> tally = TallyLog(input, options_.read, options_.symbols, options_.tally);
  progress_.Erase();
  if (!tally.ok()) return tally.status();
  for (const std::string& map : options_.report_source_maps) {
    if (absl::Status status = AddOriginalPlaces(map, *tally, options_.read.warn); !status.ok())
      return status;
  }
  if (tally->total == 0) HintAtNoTicks(input);
  PrintReport(*tally, input.name(), options_.report, out);
  if (options_.statistics) PrintStatistics(*tally, out);
  return absl::OkStatus();
}

absl::Status TickprocCommand::PrintViews(std::ostream& out) {
  absl::Status status = MergeAndSelect();
  if (!status.ok()) return status;
  Profile& profile = profiles_.front();
  const std::optional<Profile::HeapInfo> heap = profile.info().heap;
  if (heap) profile = profile.OnlyShownBytes();
  PrintHeading(profile, out);
  if (heap && heap->has_both_kinds && !options_.heap_kind) {
    out << (heap->kind == HeapKind::kLive
                ? "--heap-prof-kind=allocated shows all that was allocated.\n"
                : "--heap-prof-kind=live shows what was alive at the end.\n");
  }
  if (heap && (options_.top_down || options_.bottom_up || options_.function)) {
    out << "Where a column counts ticks, a tick is 1 kB.\n";
  }
  if (options_.top) PrintTopFunctions(profile, *options_.top, out);
  if (options_.top_down) PrintTopDown(profile, options_.trees, out);
  if (options_.bottom_up) PrintBottomUp(profile, options_.trees, out);
  if (options_.deopts) PrintDeopts(profile, out, replayed_log_ && HasRange(options_.read));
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
