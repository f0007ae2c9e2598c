#include "tools/tickproc/selection.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "profiler/io/text.h"
#include "profiler/model/ids.h"
#include "profiler/model/importer.h"
#include "profiler/model/places.h"
#include "profiler/model/state_work.h"
#include "tickvm/profile_builder.h"

namespace tickvm {
namespace {

bool HasLabels(const std::vector<Label>& labels, const std::vector<Label>& wanted) {
  return std::all_of(wanted.begin(), wanted.end(), [&](const Label& needed) {
    return std::any_of(labels.begin(), labels.end(), [&](const Label& label) {
      return label.key == needed.key &&
             std::find(wanted.begin(), wanted.end(), label) != wanted.end();
    });
  });
}

bool IsHidden(const Profile& profile, const Profile::Function& function,
              const std::vector<std::string>& hidden) {
  return std::any_of(hidden.begin(), hidden.end(), [&](const std::string& text) {
    return exporter::DisplayName(function).find(text) != std::string::npos ||
           profile[function.script].url.find(text) != std::string::npos;
  });
}

// A wait is no caller's work, and "(program)" or the collector may have no caller to take its time.
bool IsHiddenWhole(const Profile& profile, const Profile::Sample& sample,
                   const std::vector<bool>& is_hidden) {
  const auto function_of = [&](StackId stack) { return profile[profile[stack].frame].function; };
  const FunctionId leaf = function_of(sample.stack);
  const FunctionKind work = WorkOfState(sample.state).value_or(FunctionKind::kOther);
  if (!is_hidden[IndexOf(leaf)] || profile[leaf].kind != work) return false;
  if (work == FunctionKind::kIdle) return true;
  StackId stack = sample.stack;
  while (stack != StackId::kEmpty && is_hidden[IndexOf(function_of(stack))]) {
    stack = profile[stack].caller;
  }
  return stack == StackId::kEmpty;
}

// Says what could have been asked for.
absl::Status NothingSelected(const Profile& profile, const Selection& selection) {
  if (!selection.thread && selection.labels.empty()) {
    return absl::NotFoundError(absl::StrCat("--hide leaves no sample of ", profile.info().title));
  }
  constexpr size_t kMaxListed = 20;
  std::set<std::string> known;
  const auto note = [&](std::string text) {
    if (known.size() < kMaxListed) known.insert(std::move(text));
  };
  if (selection.thread) {
    for (const Profile::Track& track : profile.tracks())
      note(absl::StrCat("--thread=", track.name));
  }
  for (const std::vector<Label>& labels : profile.label_sets()) {
    for (const Label& label : labels) note(absl::StrCat("--label=", label.key, "=", label.value));
  }
  return absl::NotFoundError(
      absl::StrCat("no sample of ", profile.info().title, " is selected; ",
                   known.empty() ? "it has no labels" : "it has " + absl::StrJoin(known, ", ")));
}

}  // namespace

bool HasRange(const ReadOptions& options) {
  return std::isfinite(options.from_microseconds) || std::isfinite(options.to_microseconds);
}

absl::StatusOr<Profile> FilterLikeALog(Profile profile, const ReadOptions& options) {
  if (HasRange(options)) {
    if (!profile.info().facts.timeline) {
      return absl::InvalidArgumentError(
          absl::StrCat(profile.info().title,
                       " does not say when its samples were taken, so --range cannot apply"));
    }
    const auto time_at = [&](double microseconds) {
      constexpr double kLimit = 1e15;
      return profile.info().start +
             std::chrono::microseconds(std::llround(std::clamp(microseconds, -kLimit, kLimit)));
    };
    profile = profile.Between(time_at(options.from_microseconds), time_at(options.to_microseconds));
  }
  if (!options.only_state && !options.exclude_idle) return profile;
  ProfileBuilder builder;
  builder.info() = profile.info();
  builder.AddProfile(profile, [&](const Profile::Sample& sample) {
    return options.only_state.value_or(sample.state) == sample.state &&
           !(options.exclude_idle && sample.state == VmState::kIdle);
  });
  return std::move(builder).Build();
}

absl::StatusOr<Profile> Select(Profile profile, const Selection& selection) {
  if (selection.empty()) return profile;
  ProfileBuilder builder;
  builder.info() = profile.info();
  ProfileImporter importer(profile, builder);

  std::vector<bool> is_hidden;
  for (const Profile::Function& function : profile.functions()) {
    is_hidden.push_back(IsHidden(profile, function, selection.hidden));
  }
  importer.set_frame_filter(
      [&](const Profile::Frame& frame) { return !is_hidden[IndexOf(frame.function)]; });

  const std::vector<std::string> files = ShortFileNames(profile);
  if (selection.grouping) {
    importer.FoldRepeats();
    importer.set_frame_mapper([&](const Profile::Frame& frame) {
      const Profile::Function& function = profile[frame.function];
      const bool by_file =
          selection.grouping == Grouping::kFile && function.script != ScriptId::kNone;
      return builder.AddFrame({builder.AddFunction(
          {by_file ? files[IndexOf(function.script)] : PackageOf(profile, function),
           function.kind})});
    });
  }

  if (selection.thread) {
    importer.set_track_filter([&](const Profile::Track& track) {
      return track.name.find(*selection.thread) != std::string::npos;
    });
  }
  importer.ImportAll([&](const Profile::Sample& sample) {
    return HasLabels(profile[sample.labels], selection.labels) &&
           !IsHiddenWhole(profile, sample, is_hidden);
  });
  if (builder.partial().samples().empty() && !profile.samples().empty()) {
    return NothingSelected(profile, selection);
  }
  return std::move(builder).Build();
}

}  // namespace tickvm
