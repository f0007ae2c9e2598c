// Rewrites a profile in terms of the sources that its scripts were generated from.

#include <memory>
#include <utility>
#include <vector>

#include "profiler/io/sources.h"
#include "profiler/io/text.h"
#include "profiler/model/ids.h"
#include "profiler/model/importer.h"
#include "profiler/source_maps/mapped_script.h"
#include "tickvm/export.h"

namespace tickvm::exporter {
namespace {

class SourceMapper {
 public:
  SourceMapper(const Profile& profile, std::vector<std::unique_ptr<MappedScript>> scripts)
      : profile_(profile), scripts_(std::move(scripts)), importer_(profile, builder_) {}

  Profile Map() && {
    builder_.info() = profile_.info();
    importer_.set_frame_mapper([&](const Profile::Frame& frame) { return MapFrame(frame); });
    importer_.ImportAll();
    return std::move(builder_).Build();
  }

 private:
  FrameId MapFrame(Profile::Frame frame) {
    const Profile::Function& function = profile_[frame.function];
    MappedScript* script = scripts_[IndexOf(function.script)].get();
    const std::optional<MappedScript::Origin> origin =
        script ? script->MapFunction(function.name, {function.line, function.column})
               : std::nullopt;
    if (!origin) {
      frame.function = importer_.Import(frame.function);
      return builder_.AddFrame(frame);
    }
    const FunctionId original = builder_.AddFunction({.name = origin->name,
                                                      .kind = function.kind,
                                                      .script = builder_.AddScript(*origin->script),
                                                      .line = origin->place.line,
                                                      .column = origin->place.column});
    // A line alone says nothing in minified code, so it maps to where the function starts.
    const MappedScript::Place place = frame.column == kNoPosition && frame.line == function.line
                                          ? origin->place
                                          : script->MapPlace(*origin, {frame.line, frame.column});
    return builder_.AddFrame({original, frame.tier, place.line, place.column});
  }

  const Profile& profile_;
  const std::vector<std::unique_ptr<MappedScript>> scripts_;  // By ScriptId; null if it has no map.
  ProfileBuilder builder_;
  ProfileImporter importer_;
};

}  // namespace
}  // namespace tickvm::exporter

std::optional<tickvm::Profile> tickvm::ApplySourceMaps(const Profile& profile,
                                                       std::vector<std::string>* warnings) {
  std::vector<std::unique_ptr<exporter::MappedScript>> scripts;
  bool any = false;
  const exporter::SourceFinder sources(profile);
  for (const Profile::Script& script : profile.scripts()) {
    const auto id = static_cast<ScriptId>(scripts.size());
    auto& map = scripts.emplace_back(exporter::MappedScript::Find(script, warnings));
    if (map && sources.Find(id).state == exporter::SourceState::kChanged) {
      map = nullptr;
      if (warnings) {
        warnings->push_back(exporter::OneLine("ignoring the source map of " + script.url +
                                              ": the script has changed since the run"));
      }
    }
    any |= map != nullptr;
  }
  if (!any) return std::nullopt;
  return exporter::SourceMapper(profile, std::move(scripts)).Map();
}
