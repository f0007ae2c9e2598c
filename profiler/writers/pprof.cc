// pprof's profile.proto, gzipped. A location is one of our frames.

#include <algorithm>
#include <cmath>
#include <protozero/pbf_builder.hpp>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "profiler/io/files.h"
#include "profiler/io/gzip_writer.h"
#include "profiler/io/text.h"
#include "profiler/model/ids.h"
#include "profiler/writers/formats.h"

namespace tickvm::exporter {
namespace {

namespace proto {
using Tag = protozero::pbf_tag_type;
enum class Profile : Tag {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kStringTable = 6,
  kTimeNanos = 9,
  kDurationNanos = 10,
  kPeriodType = 11,
  kPeriod = 12,
  kDefaultSampleType = 14
};
enum class ValueType : Tag { kType = 1, kUnit = 2 };
enum class Sample : Tag { kLocationId = 1, kValue = 2, kLabel = 3 };
enum class Label : Tag { kKey = 1, kStr = 2, kNum = 3 };
enum class Mapping : Tag {
  kId = 1,
  kFilename = 5,
  kHasFunctions = 7,
  kHasFilenames = 8,
  kHasLineNumbers = 9
};
enum class Location : Tag { kId = 1, kMappingId = 2, kLine = 4 };
enum class Line : Tag { kFunctionId = 1, kLine = 2 };
enum class Function : Tag { kId = 1, kName = 2, kFilename = 4, kStartLine = 5 };
}  // namespace proto

class PprofWriter {
 public:
  PprofWriter(const Profile& profile, Output& out) : profile_(profile), gzip_(out) { StringId(""); }

  void Write() {
    const Profile::Info& info = profile_.info();
    info.heap ? WriteHeapTypes(*info.heap) : WriteTimeTypes(info);
    message_.add_int64(proto::Profile::kTimeNanos, info.unix_start.count());
    message_.add_int64(proto::Profile::kDurationNanos, (info.end - info.start).count());
    WriteMapping();
    for (const Group& group : GroupSamples()) {
      WriteSample(group);
      if (bytes_.size() > kBatchSize) {
        gzip_.Write(bytes_);
        bytes_.clear();
      }
    }
    for (size_t i = 0; i < profile_.frames().size(); ++i) WriteLocation(i);
    for (size_t i = 0; i < profile_.functions().size(); ++i) WriteFunction(i);
    for (const std::string& text : strings_) {
      message_.add_string(proto::Profile::kStringTable, text);
    }
    gzip_.Write(bytes_);
    gzip_.Finish();
  }

 private:
  static constexpr uint64_t kMappingId = 1;
  static constexpr size_t kBatchSize = 64 << 10;

  void WriteTimeTypes(const Profile::Info& info) {
    const std::string_view clock = info.clock == SampleClock::kCpu ? "cpu" : "wall";
    WriteValueType(proto::Profile::kSampleType, "samples", "count");
    WriteValueType(proto::Profile::kSampleType, clock, "nanoseconds");
    WriteValueType(proto::Profile::kPeriodType, clock, "nanoseconds");
    message_.add_int64(proto::Profile::kPeriod, info.interval.count());
  }

  // Go's four, less those that the profile cannot tell.
  void WriteHeapTypes(const Profile::HeapInfo& heap) {
    counts_objects_ = std::ranges::all_of(
        profile_.samples(), [](const Profile::Sample& sample) { return sample.object_size != 0; });
    for (const HeapKind kind : {HeapKind::kAllocated, HeapKind::kLive}) {
      if (!heap.has_both_kinds && kind != heap.kind) continue;
      heap_kinds_.push_back(kind);
      const std::string prefix = kind == HeapKind::kLive ? "inuse_" : "alloc_";
      if (counts_objects_) WriteValueType(proto::Profile::kSampleType, prefix + "objects", "count");
      WriteValueType(proto::Profile::kSampleType, prefix + "space", "bytes");
      if (kind == heap.kind) {
        message_.add_int64(proto::Profile::kDefaultSampleType, StringId(prefix + "space"));
      }
    }
    WriteValueType(proto::Profile::kPeriodType, "space", "bytes");
    message_.add_int64(proto::Profile::kPeriod, static_cast<int64_t>(heap.interval));
  }

  // Samples that differ only in time.
  struct Group {
    const Profile::Sample* first;
    int64_t ticks = 0;
    Nanoseconds weight{};
  };

  std::vector<Group> GroupSamples() const {
    absl::flat_hash_map<std::pair<uint64_t, uint64_t>, size_t> index;
    std::vector<Group> groups;
    for (const Profile::Sample& sample : profile_.samples()) {
      // These have no times, so they are summed already.
      if (profile_.info().heap) {
        groups.push_back({&sample, sample.ticks, sample.weight});
        continue;
      }
      const auto [it, added] = index.try_emplace(
          {IdPair(sample.stack, sample.labels), IdPair(sample.track, sample.state)}, groups.size());
      if (added) groups.push_back({&sample});
      groups[it->second].ticks += sample.ticks;
      groups[it->second].weight += sample.weight;
    }
    return groups;
  }

  int64_t StringId(std::string_view text) {
    const auto [it, added] =
        string_ids_.try_emplace(absl::string_view(text.data(), text.size()), strings_.size());
    if (added) strings_.push_back(WellFormedUtf8(text));
    return it->second;
  }

  void WriteValueType(proto::Profile field, std::string_view type, std::string_view unit) {
    protozero::pbf_builder<proto::ValueType> value(message_, field);
    value.add_int64(proto::ValueType::kType, StringId(type));
    value.add_int64(proto::ValueType::kUnit, StringId(unit));
  }

  // Without a mapping that claims to be symbolized, pprof goes looking for a binary.
  void WriteMapping() {
    protozero::pbf_builder<proto::Mapping> mapping(message_, proto::Profile::kMapping);
    mapping.add_uint64(proto::Mapping::kId, kMappingId);
    mapping.add_int64(proto::Mapping::kFilename, StringId("tickvm"));
    mapping.add_bool(proto::Mapping::kHasFunctions, true);
    mapping.add_bool(proto::Mapping::kHasFilenames, true);
    mapping.add_bool(proto::Mapping::kHasLineNumbers, true);
  }

  std::vector<int64_t> ValuesOf(const Group& group) const {
    if (!profile_.info().heap) return {group.ticks, group.weight.count()};
    std::vector<int64_t> values;
    for (const HeapKind kind : heap_kinds_) {
      const int64_t bytes = group.first->Is(kind) ? BytesOfWeight(group.weight) : 0;
      if (counts_objects_) {
        values.push_back(std::llround(static_cast<double>(bytes) /
                                      static_cast<double>(group.first->object_size)));
      }
      values.push_back(bytes);
    }
    return values;
  }

  void WriteSample(const Group& group) {
    const Profile::Sample& first = *group.first;
    protozero::pbf_builder<proto::Sample> sample(message_, proto::Profile::kSample);
    {
      protozero::packed_field_uint64 locations(sample, proto::Tag(proto::Sample::kLocationId));
      for (StackId stack = first.stack; stack != StackId::kEmpty; stack = profile_[stack].caller) {
        locations.add_element(IndexOf(profile_[stack].frame) + 1);
      }
    }
    const std::vector<int64_t> values = ValuesOf(group);
    sample.add_packed_int64(proto::Sample::kValue, values.begin(), values.end());

    const auto write_label = [&](std::string_view key, std::string_view value) {
      protozero::pbf_builder<proto::Label> label(sample, proto::Sample::kLabel);
      label.add_int64(proto::Label::kKey, StringId(key));
      label.add_int64(proto::Label::kStr, StringId(value));
    };
    const Tier tier = profile_[profile_[first.stack].frame].tier;
    if (tier != Tier::kNone) write_label("tier", TierName(tier));
    if (!profile_.info().heap) {
      write_label("state", VmStateName(first.state));
      write_label("thread", profile_[first.track].name);
    } else if (first.object_size != 0) {
      protozero::pbf_builder<proto::Label> label(sample, proto::Sample::kLabel);
      label.add_int64(proto::Label::kKey, StringId("bytes"));
      label.add_int64(proto::Label::kNum, static_cast<int64_t>(first.object_size));
    }
    for (const Label& label : profile_[first.labels]) write_label(label.key, label.value);
  }

  void WriteLocation(size_t index) {
    const Profile::Frame& frame = profile_.frames()[index];
    protozero::pbf_builder<proto::Location> location(message_, proto::Profile::kLocation);
    location.add_uint64(proto::Location::kId, index + 1);
    location.add_uint64(proto::Location::kMappingId, kMappingId);
    protozero::pbf_builder<proto::Line> line(location, proto::Location::kLine);
    line.add_uint64(proto::Line::kFunctionId, IndexOf(frame.function) + 1);
    line.add_int64(proto::Line::kLine, frame.line);
  }

  void WriteFunction(size_t index) {
    const Profile::Function& function = profile_.functions()[index];
    // pprof groups by name alone, which would make one function of all the anonymous ones.
    const std::string name =
        function.name.empty() ? names_with_places_[index] : OneLine(function.name);
    protozero::pbf_builder<proto::Function> entry(message_, proto::Profile::kFunction);
    entry.add_uint64(proto::Function::kId, index + 1);
    entry.add_int64(proto::Function::kName, StringId(name));
    entry.add_int64(proto::Function::kFilename, StringId(PathOfUrl(profile_[function.script].url)));
    entry.add_int64(proto::Function::kStartLine, function.line);
  }

  const Profile& profile_;
  const std::vector<std::string> names_with_places_ = NamesWithPlaces(profile_);
  std::vector<HeapKind> heap_kinds_;
  bool counts_objects_ = false;
  GzipWriter gzip_;
  std::string bytes_;
  protozero::pbf_builder<proto::Profile> message_{bytes_};
  absl::flat_hash_map<std::string, int64_t> string_ids_;
  std::vector<std::string> strings_;
};

}  // namespace

void WritePprof(const Profile& profile, Output& out) { PprofWriter(profile, out).Write(); }

}  // namespace tickvm::exporter
