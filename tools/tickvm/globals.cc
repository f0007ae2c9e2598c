#include "tools/tickvm/globals.h"

#include <string_view>

namespace shell {
namespace {

struct LazyGlobal {
  std::string_view name;
  // The library's file that exports it. If the two names are the same, it is all of the exports.
  std::string_view file;
  bool is_enumerable = false;
};

constexpr LazyGlobal kLazyGlobals[] = {
    {"console", "console"},
    {"process", "process"},
    {"Buffer", "buffer"},
    {"atob", "buffer", true},
    {"btoa", "buffer", true},
    {"setTimeout", "timers", true},
    {"setInterval", "timers", true},
    {"setImmediate", "timers", true},
    {"clearTimeout", "timers", true},
    {"clearInterval", "timers", true},
    {"clearImmediate", "timers", true},
    {"performance", "perf_hooks", true},
    {"PerformanceEntry", "perf_hooks"},
    {"PerformanceMark", "perf_hooks"},
    {"PerformanceMeasure", "perf_hooks"},
    {"PerformanceObserver", "perf_hooks"},
    {"URL", "internal/web/url"},
    {"URLSearchParams", "internal/web/search_params"},
    {"TextEncoder", "internal/web/encoding"},
    {"TextDecoder", "internal/web/encoding"},
    {"DOMException", "internal/web/dom_exception"},
    {"Event", "internal/web/events"},
    {"CustomEvent", "internal/web/events"},
    {"EventTarget", "internal/web/events"},
    {"AbortController", "internal/web/abort"},
    {"AbortSignal", "internal/web/abort"},
    {"MessageChannel", "internal/web/messaging"},
    {"MessageEvent", "internal/web/messaging"},
    {"MessagePort", "internal/web/messaging"},
    {"Blob", "internal/web/blob"},
    {"File", "internal/web/blob"},
    {"ReadableStream", "internal/web/streams"},
    {"structuredClone", "internal/web/clone", true},
    {"crypto", "internal/web/crypto", true},
    {"queueMicrotask", "internal/globals", true},
    {"navigator", "internal/globals", true},
    {"fetch", "internal/globals", true},
    {"Headers", "internal/globals"},
    {"Request", "internal/globals"},
    {"Response", "internal/globals"},
    {"FormData", "internal/globals"},
    {"WritableStream", "internal/globals"},
    {"TransformStream", "internal/globals"},
    {"readFile", "internal/globals"},
    {"writeFile", "internal/globals"},
};

// One function serves as both the getter and the setter, which halves the work at each start.
absl::StatusOr<Value> AccessGlobal(Library& library, const LazyGlobal& global,
                                   const HostCall& call) {
  Vm& vm = call.vm();
  if (call.size() > 0) {
    const Value owner = call.receiver().IsObject() ? call.receiver() : vm.global();
    TICKVM_TRY(library.Define(owner, global.name, call[0], global.is_enumerable));
    return Value();
  }
  Value value = TICKVM_TRY(library.Require(global.file));
  if (global.name != global.file) value = TICKVM_TRY(vm.Get(value, global.name));
  TICKVM_TRY(library.Define(vm.global(), global.name, value, global.is_enumerable));
  return value;
}

}  // namespace

absl::Status InstallGc(Vm& vm) {
  const auto collect = [](const HostCall& call) -> absl::StatusOr<Value> {
    call.vm().CollectGarbage();
    return Value();
  };
  return vm.Set(vm.global(), "gc", vm.NewFunction("gc", collect));
}

absl::Status InstallGlobals(Library& library) {
  Vm& vm = library.vm();
  for (const LazyGlobal& global : kLazyGlobals) {
    const Value access = vm.NewFunction(global.name, [&library, &global](const HostCall& call) {
      return AccessGlobal(library, global, call);
    });
    TICKVM_TRY(vm.DefineAccessor(vm.global(), global.name, access, access));
  }
  return vm.Set(vm.global(), "global", vm.global());
}

}  // namespace shell
