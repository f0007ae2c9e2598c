#include "tools/tickproc/options.h"

#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "log/text.h"
#include "tickvm/export.h"

namespace tickvm {
namespace {

using Job = TickprocOptions::Job;

// What CLI11 is told that a bare flag means. Its help prints this in braces.
constexpr char kNoValue[] = "(none)";

constexpr char kExamples[] = R"(Examples:
  node --prof app.js && tickproc isolate-*.log    The report of `node --prof-process`
  tickproc --group-by=package CPU.*.cpuprofile    Which packages take the time
  tickproc --function=parse --annotate v8.log     Who calls parse, and the hot lines
  tickproc --output=flame.html v8.log.gz          A flame graph

As in Node, a --separate flag is true only with =true or =1, and false if bare.
Exits with 0 even if a few bad records were skipped, 1 if a file fails, and 2 for a bad option.)";

// Adds options to one group of the help text. Their callbacks run in command-line order, so the
// last of several wins, as in Node.
class OptionGroup {
 public:
  using Callback = std::function<void(const std::string&)>;

  OptionGroup(CLI::App& app, std::string title) : app_(app), title_(std::move(title)) {}

  CLI::Option* Value(const std::string& names, const char* type, const char* help, Callback set) {
    const auto run = [set = std::move(set)](const CLI::results_t& values) {
      set(values.back());
      return true;
    };
    return app_.add_option(names, run, help)->type_name(type)->group(title_)->trigger_on_parse();
  }

  CLI::Option* Text(const std::string& names, const char* type, const char* help, std::string& to) {
    return Value(names, type, help, [&to](const std::string& value) { to = value; });
  }

  // Takes a value only after `=`. Without one, `set` gets "".
  CLI::Option* OptionalValue(const std::string& name, const char* help, Callback set) {
    return app_.add_flag(name + "{" + kNoValue + "}")
        ->description(help)
        ->group(title_)
        ->each(
            [set = std::move(set)](const std::string& text) { set(text == kNoValue ? "" : text); });
  }

  CLI::Option* Action(const std::string& names, const char* help, std::function<void()> act) {
    return app_.add_flag_callback(names, std::move(act), help)->group(title_)->trigger_on_parse();
  }

  CLI::Option* Flag(const std::string& names, const char* help, bool& to) {
    return Action(names, help, [&to] { to = true; });
  }

 private:
  CLI::App& app_;
  std::string title_;
};

// Like JavaScript's parseInt, which ignores whatever follows the digits.
std::optional<double> LeadingInteger(const std::string& text) {
  char* end = nullptr;
  const long long value = std::strtoll(text.c_str(), &end, 10);
  return end == text.c_str() ? std::nullopt : std::optional<double>(value);
}

size_t ParseCount(const char* option, const std::string& text) {
  constexpr size_t kMaxDigits = 9;
  if (text.empty() || text.size() > kMaxDigits ||
      text.find_first_not_of("0123456789") != text.npos) {
    throw CLI::ValidationError(option, "\"" + text + "\" is not a whole number below a billion");
  }
  return std::stoul(text);
}

void AddReportOptions(CLI::App& app, TickprocOptions& options) {
  OptionGroup group(app, "Node's report, of a tick log");
  group.Value("--call-graph-size", "N", "Levels of callers to show (5)", [&](const auto& text) {
    options.tally.call_graph_size = ParseCount("--call-graph-size", text);
  });
  group.Flag("--ignore-unknown", "Take unaccounted ticks out of the percentages",
             options.report.ignore_unknown);
  group.Flag("--only-summary", "Print only the heading and summary", options.report.only_summary);
  group.Flag("--stats", "Add ticks by VM state and tier, and why any were lost",
             options.statistics);
  group.Value("--source-map", "FILE", "Add original places from SCRIPT.map; may repeat",
              [&](const auto& map) { options.report_source_maps.push_back(map); });
  const auto separate = [&](const char* name, const char* help, bool& to) {
    group.OptionalValue(name, help,
                        [&to](const auto& text) { to = text == "true" || text == "1"; });
  };
  separate("--separate-ic", "=false charges inline caches to their callers",
           options.tally.separate_ic);
  separate("--separate-builtins", "The same for built-ins", options.tally.separate_builtins);
  separate("--separate-stubs", "The same for stubs", options.tally.separate_stubs);
  separate("--separate-sparkplug-handlers", "The same for baseline code's built-ins",
           options.tally.separate_baseline_handlers);
  separate("--separate-baseline-handlers", "Node 18's name for that",
           options.tally.separate_baseline_handlers);
  separate("--separate-bytecodes", "=true shows bytecode handlers",
           options.tally.separate_bytecodes);
}

double ParsePercent(const char* option, const std::string& text) {
  double percent = 0;
  if (!absl::SimpleAtod(absl::StripSuffix(text, "%"), &percent) ||
      !(percent >= 0 && percent <= 100)) {
    throw CLI::ValidationError(option, "\"" + text + "\" is not a percentage from 0 to 100");
  }
  return percent;
}

size_t ParsePositiveCount(const char* option, const std::string& text) {
  const size_t count = ParseCount(option, text);
  if (count == 0) throw CLI::ValidationError(option, "must be at least 1");
  return count;
}

void AddViewOptions(CLI::App& app, TickprocOptions& options) {
  OptionGroup group(app, "Views, of any input");
  group.OptionalValue(
      "--top", "Print the top VALUE (20) functions by self and total time", [&](const auto& text) {
        options.top =
            text.empty() ? TickprocOptions::kDefaultTopCount : ParsePositiveCount("--top", text);
      });
  group.Flag("--top-down", "Print the call tree from the root down", options.top_down);
  group.Flag("--bottom-up", "Print the running functions, each over its callers",
             options.bottom_up);
  group.Value("--threshold", "PERCENT", "Leave smaller branches out of the trees (1)",
              [&](const auto& text) {
                options.trees.threshold_percent = ParsePercent("--threshold", text);
              });
  group.Value("--depth", "N", "Levels of the trees to show (all down, 6 up)",
              [&](const auto& text) { options.trees.depth = ParsePositiveCount("--depth", text); });
  group.Value("--function", "NAME", "Print a function's callers and callees",
              [&](const auto& name) { options.function = name; });
  group.OptionalValue("--annotate", "Print source with ticks per line; VALUE is part of a URL",
                      [&](const auto& text) { options.annotate = text; });
  group.Flag("--deopts", "Print where optimized code was left, and why", options.deopts);
}

void AddSelectionOptions(CLI::App& app, TickprocOptions& options) {
  Selection& selection = options.selection;
  OptionGroup group(app, "What views and conversions show");
  group.Value("--group-by", "package|file", "Show packages or files in place of functions",
              [&](const auto& text) {
                if (text != "package" && text != "file") {
                  throw CLI::ValidationError("--group-by",
                                             "\"" + text + "\" is not package or file");
                }
                selection.grouping = text == "file" ? Grouping::kFile : Grouping::kPackage;
              });
  group.Value("--hide", "TEXT", "Charge frames with TEXT in name or URL to callers; may repeat",
              [&](const auto& text) {
                if (text.empty()) throw CLI::ValidationError("--hide", "needs some text");
                selection.hidden.push_back(text);
              });
  group.Value("--label", "KEY=VALUE", "Only samples with this label; may repeat",
              [&](const auto& text) {
                const size_t equals = text.find('=');
                if (equals == text.npos)
                  throw CLI::ValidationError("--label", "\"" + text + "\" is not KEY=VALUE");
                selection.labels.push_back({text.substr(0, equals), text.substr(equals + 1)});
              });
  group.Value("--heap-prof-kind", "live|allocated", "Which bytes of a .heapprofile",
              [&](const auto& text) {
                options.heap_kind = ParseHeapKind(text);
                if (!options.heap_kind) {
                  throw CLI::ValidationError("--heap-prof-kind",
                                             "\"" + text + "\" is not live or allocated");
                }
              });
  group.Value("--thread", "TEXT", "Only threads with TEXT in their name",
              [&](const auto& text) { selection.thread = text; });
}

void AddOutputOptions(CLI::App& app, TickprocOptions& options) {
  OptionGroup group(app, "Other output");
  group.Action("--serialize-vm-symbols", "Write the symbols of the log's libraries as JSON",
               [&] { options.job = Job::kVmSymbols; });
  group.Flag("--show-strings", "Put strings and property names in a heap snapshot's page",
             options.snapshot_strings);
  group.Action("--preprocess", "Write the JSON that V8's web tools read",
               [&] { options.job = Job::kPreprocess; });
  group.Value("--format", "FORMAT",
              "Convert to cpuprofile, pprof, firefox, folded, html or heapprofile",
              [&](const auto& name) {
                const absl::StatusOr<ProfileFormat> format = ParseProfileFormat(name);
                if (!format.ok()) {
                  throw CLI::ValidationError(std::string(format.status().message()));
                }
                options.convert.format = *format;
              });
  group.Flag("--compare", "Show what got slower from the first FILE to the second",
             options.convert.compare);
  group.Action("--no-source-maps", "Keep generated files, lines and names",
               [&] { options.source_maps = false; });
  group.Text("--output", "FILE", "Write to FILE, whose name may imply the format", options.output);
  group.Flag("--vm-frames,--prof-vm-frames", "Keep stubs and the VM's own C++ frames in profiles",
             options.vm_frames);
}

void AddFilterOptions(CLI::App& app, ReadOptions& read) {
  OptionGroup group(app, "Which ticks");
  const auto only = [&](const char* names, const char* help, VmState state) {
    group.Action(names, help, [&read, state] { read.only_state = state; });
  };
  only("-j,--js", "Only those in script code", VmState::kJs);
  only("-g,--gc", "Only those in the garbage collector", VmState::kGc);
  only("-p", "Only those in the parser", VmState::kParser);
  only("-b", "Only those in the bytecode compiler", VmState::kBytecodeCompiler);
  only("-c,--compiler", "Only those in the compiler", VmState::kCompiler);
  only("-o,--other", "Only those elsewhere in the VM", VmState::kOther);
  only("-e,--external", "Only those in the host", VmState::kExternal);
  group.Flag("--no-idle", "All but idle ones; also -ni", read.exclude_idle);
  group.Value("--range", "FROM,TO", "Only those in this span of milliseconds",
              [&](const auto& text) {
                const size_t comma = text.find(',');
                const std::optional<double> from = LeadingInteger(text);
                const auto to = LeadingInteger(comma == text.npos ? "" : text.substr(comma + 1));
                read.from_microseconds = from ? *from * 1000 : ReadOptions().from_microseconds;
                read.to_microseconds = to ? *to * 1000 : ReadOptions().to_microseconds;
              });
  group.Action("--timed-range", "Only those between the first and last current-time record",
               [&] { read.timed_range = std::max(read.timed_range, TimedRange::kFirstToLast); });
  group.Action("--pairwise-timed-range,--ptr", "Only those within pairs of such records",
               [&] { read.timed_range = TimedRange::kPairwise; });
  group.Value("--filter-runtime-timer", "NAME", "Only those under this runtime timer",
              [&](const auto& name) { read.only_runtime_timer = name; });
  group.Value("--distortion", "N", "The cost of logging an event, in thousandths of a microsecond",
              [&](const auto& text) {
                read.distortion_microseconds = ParseCount("--distortion", text) / 1000.0;
              });
}

void AddSymbolOptions(CLI::App& app, TickprocOptions& options) {
  OptionGroup group(app, "Native code");
  group.Text("--target", "PREFIX",
             "Look for libraries under PREFIX instead of in their directories",
             options.symbols.target_prefix);
  group.Text("--debug-dir", "DIR", "Look for debug files in DIR/.build-id (/usr/lib/debug)",
             options.symbols.debug_directory);
  group.Value("--symbols", "[LIBRARY=]FILE",
              "Take names from nm's output or a perf map; may repeat",
              [&](const auto& map) { options.symbol_maps.push_back(map); });
  group.Text("--nm", "PROGRAM", "List symbols with PROGRAM instead of reading them", options.nm);
  group.Text("--apk-embedded-library", "FILE", "Take the symbols of an .apk from FILE",
             options.read.apk_embedded_library);
  group.Action("--mac", "The log is from macOS, so no binary here names it",
               [&] { options.read.platform = LogPlatform::kMac; });
  group.Action("--windows", "The same for Windows",
               [&] { options.read.platform = LogPlatform::kWindows; });

  // Node's, for needs that do not arise here. A group without a title is not shown.
  OptionGroup unneeded(app, "");
  unneeded.Value("--objdump,--readelf", "PROGRAM", "", [](const auto&) {});
  unneeded.OptionalValue("--linux,--use-bigint-addresses,--bigint-addresses", "",
                         [](const auto&) {});
}

void ChooseJob(TickprocOptions& options, bool shapes_trees) {
  const bool writes_json = options.job != Job::kReport;
  if (shapes_trees && !options.top_down && !options.bottom_up) {
    throw CLI::ValidationError("--threshold and --depth are for --top-down and --bottom-up");
  }
  bool views = options.top || options.top_down || options.bottom_up || options.function ||
               options.annotate || options.deopts;
  if (!writes_json && !views && !options.convert.format) {
    options.convert.format = ProfileFormatOfPath(options.output);
  }
  const bool convert = options.convert.format || options.convert.compare;
  // Node's report has no such options, so they ask for a view.
  if ((!options.selection.empty() || options.heap_kind) && !views && !convert) {
    options.top = TickprocOptions::kDefaultTopCount;
    views = true;
  }
  if (writes_json + views + convert + options.statistics > 1) {
    throw CLI::ValidationError(
        "choose one of --stats, --preprocess, --serialize-vm-symbols, --format or --compare, and "
        "the views");
  }
  if (options.selection.grouping && (options.annotate || options.deopts)) {
    throw CLI::ValidationError("--group-by leaves no lines for --annotate or --deopts");
  }
  if (!options.report_source_maps.empty() && (writes_json || views || convert)) {
    throw CLI::ValidationError(
        "--source-map is for the report; views and formats find maps themselves");
  }
  if (writes_json && options.files.size() > 1) {
    throw CLI::ValidationError(options.job == Job::kPreprocess
                                   ? "--preprocess takes one log"
                                   : "--serialize-vm-symbols takes one log");
  }
  if (absl::EndsWithIgnoreCase(options.output, ".gz") &&
      options.convert.format != ProfileFormat::kPprof) {
    throw CLI::ValidationError(
        "--output ends in .gz, but only pprof is compressed; drop the .gz and run gzip afterwards");
  }
  if (views) options.job = Job::kViews;
  if (convert) options.job = Job::kConvert;
  options.convert.output = options.output;
  const absl::Status status = CheckConvertOptions(options.convert, options.files.size());
  if (!status.ok()) throw CLI::ValidationError(std::string(status.message()));
}

// CLI11 takes arguments from the back, has no short option of two letters, and would take the log
// for the value of "--target=".
std::vector<std::string> ArgumentsForCli11(const CLI::App& app,
                                           const std::vector<std::string>& arguments) {
  std::vector<std::string> spelled;
  for (const std::string& argument : arguments) {
    spelled.push_back(argument == "-ni" ? "--no-idle" : argument);
    if (!argument.starts_with("--") || !argument.ends_with('=')) continue;
    const CLI::Option* option = app.get_option_no_throw(argument.substr(0, argument.size() - 1));
    if (option && option->get_items_expected_min() > 0) spelled.emplace_back();
  }
  return {spelled.rbegin(), spelled.rend()};
}

}  // namespace

std::variant<TickprocOptions, int> ParseTickprocOptions(const std::vector<std::string>& arguments,
                                                        std::ostream& out, std::ostream& err) {
  TickprocOptions options;
  CLI::App app("Reports on, or converts, JavaScript's tick logs, profiles and traces.", "tickproc");
  app.get_formatter()->column_width(32);
  app.footer(kExamples);
  app.set_version_flag("--version", "tickproc " TICKVM_VERSION, "Print the version and exit");
  app.add_option("FILE", options.files,
                 "A tick log, profile, trace or heap snapshot, gzipped or not; - or none is "
                 "standard input")
      ->type_name("");
  AddReportOptions(app, options);
  AddViewOptions(app, options);
  AddSelectionOptions(app, options);
  AddOutputOptions(app, options);
  AddFilterOptions(app, options.read);
  AddSymbolOptions(app, options);

  try {
    app.parse(ArgumentsForCli11(app, arguments));
    if (options.files.empty()) {
      if (isatty(STDIN_FILENO)) throw CLI::ValidationError("name a tick log, .cpuprofile or trace");
      options.files = {"-"};
    }
    ChooseJob(options, app.count("--threshold") + app.count("--depth") > 0);
  } catch (const CLI::CallForHelp&) {
    out << absl::StrReplaceAll(
        app.help(), {{absl::StrCat("{", kNoValue, "}"), "[=VALUE]"}, {"\n\n\n", "\n\n"}});
    return 0;
  } catch (const CLI::CallForVersion& version) {
    out << version.what() << '\n';
    return 0;
  } catch (const CLI::ParseError& error) {
    err << "tickproc: " << Printable(error.what())
        << "\nUsage: tickproc [OPTIONS] FILE...; --help lists the options.\n";
    return 2;
  }
  return options;
}

}  // namespace tickvm
