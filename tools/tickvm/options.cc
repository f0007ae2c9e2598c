#include "tools/tickvm/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <iostream>
#include <map>
#include <span>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace shell {
namespace {

constexpr char kFooter[] = R"(
SCRIPT is CommonJS or an ES module, by Node's rules, or - for standard input.
The arguments after it are the script's: see process.argv.

Examples:
  tickvm --cpu-prof app.js                           a profile for Chrome DevTools
  tickvm --cpu-prof --cpu-prof-name=app.html app.js  a flame graph
  tickvm --heap-prof --heap-prof-name=m.html app.js  who allocates, and what leaks
  tickvm --prof --logfile=app.log app.js             a tick log
  tickvm --prof-process app.log                      its report; this is tickproc)";

// Adds an option whose value is a whole number from `lowest` to `highest`.
CLI::Option* AddNumber(CLI::App& app, const std::string& name, const std::string& help,
                       uint64_t lowest, uint64_t highest, std::function<void(uint64_t)> set) {
  const auto parse = [=](const std::string& text) {
    uint64_t number = 0;
    if (!absl::SimpleAtoi(text, &number) || number < lowest || number > highest) {
      throw CLI::ValidationError(
          name, absl::StrCat("'", text, "' is not a whole number from ", lowest, " to ", highest));
    }
    set(number);
  };
  return app.add_option_function<std::string>(name, parse, help);
}

CLI::Option* AddInterval(CLI::App& app, const std::string& name, Nanoseconds& interval) {
  constexpr std::chrono::microseconds kUnit(1);
  return AddNumber(app, name, "Microseconds between samples (default 1000)",
                   ProfileOptions::kMinInterval / kUnit, std::chrono::minutes(1) / kUnit,
                   [&interval, kUnit](uint64_t count) { interval = count * kUnit; })
      ->type_name("US");
}

void AddProfileOptions(CLI::App& app, ProfilingOptions& options) {
  app.option_defaults()->group("Profiles");
  CLI::Option* const cpu_prof =
      app.add_flag("--cpu-prof", options.cpu_profile, "Write a profile, however the run ends");
  app.add_option("--cpu-prof-dir", options.directory, "Its directory, which is made if need be")
      ->type_name("DIR")
      ->needs(cpu_prof);
  app.add_option("--cpu-prof-name", options.name,
                 "Its name; ${pid} is expanded. The ending picks the format:\n"
                 ".cpuprofile, .html, .pprof, .firefox.json or .folded")
      ->type_name("NAME")
      ->needs(cpu_prof);
  const auto set_format = [&options](const std::string& name) {
    const absl::StatusOr<ProfileFormat> format = ParseProfileFormat(name);
    if (!format.ok()) throw CLI::ValidationError(std::string(format.status().message()));
    options.sampling.save.format = *format;
  };
  app.add_option_function<std::string>("--cpu-prof-format", set_format,
                                       "cpuprofile, html, pprof, firefox or folded")
      ->type_name("FORMAT")
      ->needs(cpu_prof);
  AddInterval(app, "--cpu-prof-interval", options.cpu_profile_interval)->needs(cpu_prof);
  app.add_flag_callback(
      "--no-source-maps", [&options] { options.sampling.save.source_maps = false; },
      "Keep the positions and names of generated files");

  CLI::Option* const prof =
      app.add_flag("--prof", options.tick_log, "Write a tick log, as V8 does");
  app.add_option("--logfile", options.log_path, "Its path; ${pid} is expanded")
      ->type_name("FILE")
      ->needs(prof);
  AddInterval(app, "--prof-sampling-interval", options.tick_log_interval)->needs(prof);
  // Node needs this for --logfile to be taken as it stands, as it always is here.
  app.add_flag("--no-logfile-per-isolate")->group("");

  app.add_flag("--perf-prof", options.perf_jit_dump, "Write jit-PID.dump for Linux perf");
  app.add_flag("--inspect{default}")
      ->description("Serve DevTools and pprof; --inspect=[HOST:]PORT (127.0.0.1:9229)")
      ->each([&options](const std::string& address) {
        options.server_address = address == "default" ? "" : address;
      });
  app.add_option("--inspect-allow-host", options.server_allowed_hosts,
                 "Also answer requests made to this DNS name; may repeat")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void AddHeapProfileOptions(CLI::App& app, ProfilingOptions& options) {
  app.option_defaults()->group("Allocation profiles");
  CLI::Option* const heap_prof = app.add_flag(
      "--heap-prof", options.heap_profile, "Write who allocates and what stays alive, at any end");
  app.add_option("--heap-prof-dir", options.heap_directory,
                 "Its directory, which is made if need be")
      ->type_name("DIR")
      ->needs(heap_prof);
  app.add_option("--heap-prof-name", options.heap_name,
                 "Its name; ${pid} is expanded. The ending picks the format:\n"
                 ".heapprofile, .html, .pprof or .folded")
      ->type_name("NAME")
      ->needs(heap_prof);
  AddNumber(app, "--heap-prof-interval", "Mean bytes between samples (default 524288)", 1,
            HeapProfileOptions::kMaxInterval,
            [&options](uint64_t bytes) { options.heap.interval = bytes; })
      ->type_name("BYTES")
      ->needs(heap_prof);
  const auto set_kind = [&options](const std::string& name) {
    const std::optional<HeapKind> kind = ParseHeapKind(name);
    if (!kind) {
      throw CLI::ValidationError("--heap-prof-kind",
                                 "'" + name + "' is neither live nor allocated");
    }
    options.heap.kind = *kind;
  };
  app.add_option_function<std::string>("--heap-prof-kind", set_kind,
                                       "Which bytes a format with one value holds (default live)")
      ->type_name("KIND")
      ->needs(heap_prof);
}

void AddSamplingOptions(CLI::App& app, Options& options) {
  app.option_defaults()->group("What is sampled");
  ProfileOptions& sampling = options.profiling.sampling;
  const auto set_clock = [&sampling](const std::string& name) {
    if (name != "cpu" && name != "wall") {
      throw CLI::ValidationError("--prof-clock", "'" + name + "' is neither cpu nor wall");
    }
    sampling.clock = name == "cpu" ? SampleClock::kCpu : SampleClock::kWall;
  };
  app.add_option_function<std::string>("--prof-clock", set_clock,
                                       "CPU time (the default), or waits as well")
      ->type_name("cpu|wall");
  app.add_flag("--prof-async-stacks", options.vm.async_stacks,
               "Show the functions that await a job as its callers");
  app.add_flag_callback(
      "--prof-vm-frames",
      [&sampling] { sampling.vm_frames = sampling.outer_frames = sampling.native_lines = true; },
      "Show the VM's own C++ frames");
  app.add_flag_callback(
      "--prof-sampler-thread", [&sampling] { sampling.source = SignalSource::kSamplerThread; },
      "Sample from a thread even where perf events are allowed");
  const auto set_source = [&sampling](const std::string& name) {
    sampling.source = ParseSignalSource(name).value_or(SignalSource::kAutomatic);
  };
  app.add_option_function<std::string>("--prof-source", set_source,
                                       "What interrupts the script for a sample")
      ->check(CLI::IsMember(
          std::vector<std::string>(kSignalSourceNames.begin(), kSignalSourceNames.end())));
}

void AddSnapshotOptions(CLI::App& app, SnapshotOptions& options) {
  app.option_defaults()->group("Heap snapshots");
  // Not those that faults raise, nor the profiler's own.
  static const std::map<std::string, int> kSignals = {
      {"SIGALRM", SIGALRM}, {"SIGHUP", SIGHUP},   {"SIGINT", SIGINT},   {"SIGQUIT", SIGQUIT},
      {"SIGTERM", SIGTERM}, {"SIGUSR1", SIGUSR1}, {"SIGUSR2", SIGUSR2}, {"SIGWINCH", SIGWINCH}};
  app.add_option_function<std::string>(
         "--heapsnapshot-signal",
         [&options](const std::string& name) { options.signal = kSignals.at(name); },
         "Write one whenever this signal comes, such as SIGUSR2")
      ->check(CLI::IsMember(kSignals).description(""))
      ->type_name("SIGNAL");
  AddNumber(app, "--heapsnapshot-near-heap-limit", "Write up to N as the heap nears its limit", 0,
            UINT32_MAX, [&options](uint64_t count) { options.near_limit_count = count; })
      ->type_name("N");
  app.add_flag("--inspect-allow-heapsnapshot", options.is_served,
               "Give one, secrets and all, to whoever asks --inspect's port")
      ->needs("--inspect");
}

void AddScriptOptions(CLI::App& app, Options& options) {
  app.option_defaults()->group("The script");
  const auto set_code = [&options](const std::string& code) { options.code = code; };
  app.add_option_function<std::string>("-e,--eval", set_code, "Run CODE in place of a script")
      ->type_name("CODE");
  const auto print_code = [&options](const std::string& code) {
    options.code = code;
    options.prints_result = true;
  };
  app.add_option_function<std::string>("-p,--print", print_code, "The same, and print its value")
      ->type_name("CODE");
  const auto add_list = [&app](const char* name, std::vector<std::string>& list, const char* help) {
    return app.add_option(name, list, help)->allow_extra_args(false)->take_all();
  };
  add_list("-C,--conditions", options.conditions, "Also match NAME in packages' exports")
      ->type_name("NAME");
  add_list("-r,--require", options.preloads, "Require MODULE first")->type_name("MODULE");
  const auto set_input_type = [&options](const std::string& type) {
    if (type != "module" && type != "commonjs") {
      throw CLI::ValidationError("--input-type", "'" + type + "' is neither module nor commonjs");
    }
    options.is_module = type == "module";
  };
  app.add_option_function<std::string>("--input-type", set_input_type)->group("");
  CLI::Option* const as_module =
      app.add_flag("--module", options.is_module, "Run SCRIPT as a module, whatever its name");
  app.add_flag("--script", options.is_classic_script,
               "Run SCRIPT as a classic script, whose variables are globals")
      ->excludes(as_module);
}

void AddVmOptions(CLI::App& app, Options& options) {
  app.option_defaults()->group("The VM");
  VmOptions& vm = options.vm;
  CLI::Option* const no_jit = app.add_flag_callback(
      "--no-jit", [&vm] { vm.jit = JitMode::kNever; }, "Only interpret");
  app.add_flag_callback(
         "--always-jit", [&vm] { vm.jit = JitMode::kAlways; }, "Compile each function at once")
      ->excludes(no_jit);
  app.add_flag_callback(
         "--eager-jit", [&vm] { vm.jit = JitMode::kEager; }, "Optimize each function very soon")
      ->excludes(no_jit, "--always-jit");
  app.add_flag_callback(
      "--no-inlining", [&vm] { vm.inlining = false; }, "Compile no function into its callers");
  const auto add_listing = [&app](const std::string& flag, std::optional<std::string>& name,
                                  const std::string& description) {
    // A flag, and not an option, so that it takes a value only after `=`.
    app.add_flag(flag + "{*}")->description(description)->each([&name](const std::string& given) {
      name = given == "*" ? "" : given;
    });
  };
  add_listing("--print-bytecode", vm.tracing.bytecode,
              "List each function's bytecode; with =NAME, only that function's");
  add_listing("--print-code", vm.tracing.machine_code,
              "List JIT code under its bytecodes; with =NAME, only that function's");
  app.add_flag("--trace-deopt", vm.tracing.exits, "Print each exit from JIT code, and its reason");
  app.add_flag("--gc-stress", vm.gc_stress, "Collect and move everything constantly");
  AddNumber(app, "--max-heap-size", "The heap's limit (default 4096)",
            VmOptions::kMinHeapBytes >> 20, VmOptions::kMaxHeapBytes >> 20,
            [&vm](uint64_t megabytes) { vm.max_heap_bytes = megabytes << 20; })
      ->type_name("MB");
}

// Those that people's commands for Node often have.
void AddNodeOptions(CLI::App& app, Options& options) {
  app.option_defaults()->group("As in Node");
  AddNumber(app, "--max-old-space-size,--max_old_space_size",
            "--max-heap-size, brought into its range", 1, UINT32_MAX,
            [&options](uint64_t megabytes) {
              options.vm.max_heap_bytes = std::clamp<uint64_t>(
                  megabytes << 20, VmOptions::kMinHeapBytes, VmOptions::kMaxHeapBytes);
            })
      ->type_name("MB");
  app.add_flag("--expose-gc,--expose_gc", options.exposes_gc, "Define the global function gc");
  app.add_flag("--no-warnings", options.hides_warnings, "Do not print process warnings");
  app.add_flag_callback(
      "--enable-source-maps",
      [] { std::cerr << "tickvm: source maps apply to profiles, but not to error stacks\n"; },
      "Only says that error stacks are not mapped");
}

// CLI11 would take the script for the value, and `--logfile=$UNSET app.js data` would overwrite it.
void RefuseEmptyValues(std::span<const std::string> options) {
  for (const std::string& option : options) {
    if (option.starts_with("--") && option.find('=') == option.size() - 1) {
      throw CLI::ValidationError(option + " needs a value");
    }
  }
}

// The script and its arguments are what the parser left over.
void TakeScript(std::vector<std::string> rest, Options& options) {
  if (!rest.empty() && rest[0] == "--") {
    rest.erase(rest.begin());
  } else if (!rest.empty() && rest[0] == "--prof-process") {
    throw CLI::ValidationError("--prof-process must come first");
  } else if (!rest.empty() && rest[0].starts_with('-') && rest[0] != "-") {
    throw CLI::ValidationError("unknown option " + rest[0]);
  }
  if (!options.code) {
    if (rest.empty()) throw CLI::ValidationError("name a script, or - for standard input");
    options.script = rest[0];
    rest.erase(rest.begin());
  }
  options.script_arguments = std::move(rest);
}

class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(32); }

  std::string make_usage(const CLI::App*, std::string) const override {
    return "Usage: tickvm [options] SCRIPT [arguments]\n";
  }
  std::string make_option_name(const CLI::Option* option, bool) const override {
    const std::vector<std::string>& letters = option->get_snames();
    return (letters.empty() ? "" : "-" + letters[0] + ", ") + option->get_name();
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_items_expected_max() > 0 ? "=" + option->get_type_name() : "";
  }
};

}  // namespace

std::variant<Options, int> ParseOptions(std::vector<std::string> arguments) {
  Options options;
  // With no option to parse, describing them all would be a good part of a short run.
  if (!arguments.empty() && !arguments[0].starts_with('-')) {
    TakeScript(std::move(arguments), options);
    return options;
  }
  CLI::App app("Runs JavaScript, and profiles it.", "tickvm");
  app.formatter(std::make_shared<HelpFormatter>());
  app.footer(kFooter);
  app.prefix_command();
  app.set_version_flag("-v,--version", "tickvm " TICKVM_VERSION, "Print the version and exit");
  app.option_defaults()->take_last();
  AddScriptOptions(app, options);
  AddNodeOptions(app, options);
  AddProfileOptions(app, options.profiling);
  AddHeapProfileOptions(app, options.profiling);
  AddSamplingOptions(app, options);
  AddSnapshotOptions(app, options.snapshots);
  AddVmOptions(app, options);

  try {
    // CLI11 takes them from the back.
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    arguments.resize(arguments.size() - app.remaining().size());
    RefuseEmptyValues(arguments);
    options.own_arguments = std::move(arguments);
    TakeScript(app.remaining(), options);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::cerr << "tickvm: " << error.what() << "\nSee tickvm --help.\n";
    return kUsageExitStatus;
  }
  return options;
}

}  // namespace shell
