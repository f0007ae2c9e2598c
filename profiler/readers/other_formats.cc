#include "profiler/readers/other_formats.h"

#include <algorithm>
#include <protozero/pbf_reader.hpp>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace tickvm::exporter {
namespace {

using namespace std::string_view_literals;

// Both formats are protocol buffers without a signature. A Perfetto trace repeats field 1 alone.
std::string_view NameOfProtobuf(std::string_view bytes) {
  constexpr uint32_t kLastPprofField = 15;
  constexpr int kEnoughFields = 3;
  int fields = 0;
  bool only_first = true;
  try {
    for (protozero::pbf_reader message(bytes.data(), bytes.size()); message.next(); ++fields) {
      if (message.tag() > kLastPprofField) return "";
      only_first &= message.tag() == 1;
      message.skip();
    }
  } catch (const protozero::end_of_buffer_exception&) {
    // Only the start of the file is at hand.
  } catch (const protozero::exception&) {
    return "";
  }
  if (fields < kEnoughFields) return "";
  return only_first ? "a Perfetto trace (its traceconv tool makes JSON of it)" : "a pprof profile";
}

bool IsFoldedStack(std::string_view line) {
  const size_t space = line.find_last_not_of("0123456789");
  return space != line.npos && space + 1 < line.size() && line[space] == ' ' &&
         line.find(';') < space;
}

}  // namespace

std::string_view NameOfFormat(std::string_view file_start) {
  constexpr std::pair<std::string_view, std::string_view> kSignatures[] = {
      {"PK\3\4", "a zip archive"},
      {"\x28\xB5\x2F\xFD", "a zstd archive"},
      {"\xFD"
       "7zXZ",
       "an xz archive"},
      {"BZh", "a bzip2 archive"},
      {"\177ELF", "an executable or a core file"},
      {"PERFILE2", "a perf.data file"},
      {"DTiJ", "a jitdump file"},
      {"FLR\0"sv, "a Java Flight Recorder file"},
      {"\x89PNG", "a PNG image"},
      {"\xFF\xFE", "a UTF-16 text file (save it as UTF-8)"},
      {"\xFE\xFF", "a UTF-16 text file (save it as UTF-8)"},
      {"<!DOCTYPE html", "a web page"},
      {"<!doctype html", "a web page"},
      {"<html", "a web page"},
      {"<?xml", "an XML or SVG file"},
      {"<svg", "an SVG image"},
      {"#!", "a script"},
      {"Statistical profiling result", "a report that was made from a tick log"},
  };
  for (const auto& [signature, name] : kSignatures) {
    if (file_start.starts_with(signature)) return name;
  }
  constexpr size_t kTarSignatureOffset = 257;
  if (file_start.substr(std::min(kTarSignatureOffset, file_start.size())).starts_with("ustar")) {
    return "a tar archive";
  }
  const std::string_view head = file_start.substr(0, 4096);
  if (std::any_of(head.begin(), head.end(),
                  [](char c) { return absl::ascii_iscntrl(c) && !absl::ascii_isspace(c); })) {
    return NameOfProtobuf(file_start);
  }
  // A stack of one frame has no semicolon, so any of the first lines will do.
  for (std::string_view rest = file_start; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    if (IsFoldedStack(line)) return "a file of folded stacks";
    if (!line.empty() && !absl::ascii_isdigit(line.back())) break;
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return "";
}

std::string_view NameOfJsonFormat(const std::vector<std::string>& top_level_keys) {
  struct Format {
    std::string_view key;
    std::string_view other_key;
    std::string_view name;
  };
  constexpr Format kFormats[] = {
      {"snapshot", "snapshot", "a heap snapshot among profiles, or one whose header is not first"},
      {"meta", "threads", "a Firefox Profiler profile"},
      {"profile", "ticks", "a recording of Firefox's developer tools"},
      {"shared", "profiles", "a speedscope profile"},
      {"recording", "overview", "a Safari timeline"},
      {"code", "functions", "a preprocessed tick log (give the log itself)"},
      {"version", "mappings", "a source map"},
      {"version", "sections", "a source map"},
      {"dataForRoots", "version", "a React DevTools profile"},
      {"lighthouseVersion", "lighthouseVersion", "a Lighthouse report"},
      {"log", "log", "a HAR file of network requests"},
      {"resources", "stacks", "a JS Self-Profiling trace"},
      {"result", "timestamp", "a V8 coverage report"},
  };
  const auto has = [&](std::string_view key) {
    return std::find(top_level_keys.begin(), top_level_keys.end(), key) != top_level_keys.end();
  };
  for (const Format& format : kFormats) {
    if (has(format.key) && has(format.other_key)) return format.name;
  }
  return "";
}

absl::Status RefuseFormat(std::string_view what) {
  return absl::InvalidArgumentError(
      absl::StrCat("this is ", std::string(what),
                   "; tickproc reads tick logs, .cpuprofiles, .heapprofiles, heap snapshots, "
                   "and Chrome's and Hermes's traces"));
}

}  // namespace tickvm::exporter
