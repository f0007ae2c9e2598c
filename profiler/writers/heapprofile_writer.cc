// V8's .heapprofile: a tree of functions with their own bytes, and a list of samples. Those hold
// one kind of bytes and no lines, so the member "tickvm" has the whole profile, as docs/formats.md
// describes.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "profiler/io/sources.h"
#include "profiler/io/text.h"
#include "profiler/model/ids.h"
#include "profiler/writers/call_frame.h"
#include "profiler/writers/formats.h"
#include "tickvm/call_tree.h"

namespace tickvm::exporter {
namespace {

// Not by JsonWriter, which would recurse as deep as the stacks are.
void WriteHeapTree(const Profile& shown, const CallTree& tree, Output& out) {
  std::vector<std::string> call_frames;
  for (const Profile::Function& function : shown.functions()) {
    call_frames.push_back(CallFrameJson(shown, function));
  }
  const std::string root_frame = CallFrameJson(shown, {.name = "(root)"});
  // Each open node, with how many of its children have been written.
  std::vector<std::pair<CallTree::NodeId, size_t>> open;
  const auto begin_node = [&](CallTree::NodeId id) {
    const CallTree::Node& node = tree[id];
    out.Write(absl::StrCat(R"({"callFrame":)",
                           node.function ? call_frames[IndexOf(*node.function)] : root_frame,
                           R"(,"selfSize":)", BytesOfWeight(node.self_time), R"(,"id":)",
                           IndexOf(id) + 1, R"(,"children":[)"));
    open.emplace_back(id, 0);
  };
  for (begin_node(CallTree::NodeId::kRoot); !open.empty();) {
    const std::vector<CallTree::NodeId>& children = tree[open.back().first].children;
    const size_t next = open.back().second++;
    if (next == children.size()) {
      out.Write("]}");
      open.pop_back();
    } else {
      if (next > 0) out.Put(',');
      begin_node(children[next]);
    }
  }
}

void WriteHeapSamples(const Profile& shown, const CallTree& tree, JsonWriter& json) {
  size_t ordinal = 0;
  for (const Profile::Sample& sample : shown.samples()) {
    json.Object([&] {
      json.Field("size", sample.bytes());
      json.Field("nodeId", IndexOf(tree.NodeOf(sample.stack)) + 1);
      json.Field("ordinal", ++ordinal);
    });
  }
}

void WriteOwnHeapFields(const Profile& profile, JsonWriter& json) {
  const Profile::Info& info = profile.info();
  json.Field("interval", info.heap->interval);
  json.Field("kind", HeapKindName(info.heap->kind));
  json.Field("hasBothKinds", info.heap->has_both_kinds);
  json.Array("scripts", [&] {
    for (const Profile::Script& script : profile.scripts()) {
      json.Row(UrlOfPath(script.url), script.version,
               script.source ? std::optional(SourceChecksum(*script.source)) : script.checksum,
               script.is_original);
    }
  });
  json.Array("functions", [&] {
    for (const Profile::Function& function : profile.functions()) {
      json.Row(function.name, kFunctionKindNames[IndexOf(function.kind)], function.script,
               function.line, function.column);
    }
  });
  json.Array("frames", [&] {
    for (const Profile::Frame& frame : profile.frames()) {
      json.Row(frame.function, frame.tier, frame.line, frame.column);
    }
  });
  json.Array("stacks", [&] {
    for (const Profile::Stack& stack : profile.stacks().subspan(1)) {
      json.Row(stack.caller, stack.frame);
    }
  });
  json.Array("labelSets", [&] {
    for (const std::vector<Label>& labels : profile.label_sets()) {
      json.Array([&] {
        for (const Label& label : labels) json.Row(label.key, label.value);
      });
    }
  });
  json.Array("samples", [&] {
    for (const Profile::Sample& sample : profile.samples()) {
      json.Row(sample.stack, sample.labels, sample.bytes(), sample.ticks,
               uint64_t{sample.object_size}, sample.Is(HeapKind::kLive),
               sample.Is(HeapKind::kAllocated));
    }
  });
}

}  // namespace

void WriteHeapProfile(const Profile& profile, Output& out) {
  const Profile shown = profile.OnlyShownBytes();
  const CallTree tree = CallTree::TopDown(shown);
  JsonWriter json(out);
  json.Object([&] {
    json.Field("head", JsonWriter::Raw{""});
    WriteHeapTree(shown, tree, out);
    json.Array("samples", [&] { WriteHeapSamples(shown, tree, json); });
    // Without lines, the profile came from V8's fields, which hold all of it.
    if (profile.info().facts.caller_lines) {
      json.Object("tickvm", [&] { WriteOwnHeapFields(profile, json); });
    }
  });
}

}  // namespace tickvm::exporter
