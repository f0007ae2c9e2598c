#include "tickvm/backtrace.h"

#include <algorithm>

#include "profiler/api/native_names.h"
#include "profiler/events/capture.h"
#include "profiler/events/code_table.h"
#include "profiler/events/locks.h"
#include "profiler/recorder/profile_recorder.h"
#include "profiler/session/session.h"
#include "profiler/unwind/sample_decoder.h"

namespace tickvm {
namespace {

// Kept between backtraces, because symbols and unwind rules are costly to read.
struct BacktraceTables {
  NativeUnwinder unwinder;
  CodeIndex index;
};

// With the libraries that are loaded now. The caller holds ProfilerLocks::backtraces.
BacktraceTables& CurrentTables() {
  static BacktraceTables* const tables = new BacktraceTables;
  const std::lock_guard loader(profiler_locks.loader);
  // A library that has taken another's place is in doubt until the second look.
  for (int look = 0; look < 2; ++look) {
    for (const SharedLibrary& library : tables->unwinder.RefreshLibraries()) {
      tables->index.OnLibraryLoaded(library);
    }
  }
  return *tables;
}

// Returns the starts of the code that it added.
std::vector<Address> AddCodeOnStack(const internal::CodeSnapshot& snapshot,
                                    std::vector<Address> stack, CodeIndex& index) {
  std::ranges::sort(stack);
  std::vector<Address> added;
  snapshot.ForEach([&](const LiveCode& code) {
    const auto frame = std::ranges::lower_bound(stack, code.range.start);
    if (frame == stack.end() || !code.range.Contains(*frame)) return;
    index.OnCodeCreated(code.range, code.info);
    added.push_back(code.range.start);
  });
  return added;
}

}  // namespace

std::optional<std::string> NameOfNativeFunction(Address address) {
  const std::lock_guard lock(profiler_locks.backtraces);
  const NativeCode* const code = CurrentTables().index.space().Find(address).native;
  if (code == nullptr || code->symbol == nullptr) return std::nullopt;
  return code->Name();
}

Backtrace Backtrace::Capture(Frames frames) {
  using signal_safe::NativeFrames;
  Backtrace backtrace;
  backtrace.sample_ =
      CaptureThisThread(frames == Frames::kScript ? NativeFrames::kNone : NativeFrames::kHost)
          .words;
  const std::lock_guard lock(profiler_locks.code);
  backtrace.code_ = CodeTable::Get().Snapshot();
  return backtrace;
}

std::vector<Backtrace::Frame> Backtrace::Resolve() const {
  if (!code_) return {};
  const std::lock_guard lock(profiler_locks.backtraces);
  BacktraceTables& tables = CurrentTables();
  CodeIndex& index = tables.index;
  DecodedSample sample;
  SampleDecoder(tables.unwinder).Decode(sample_, sample);

  const std::vector<Address> added = AddCodeOnStack(*code_, sample.stack, index);
  ProfileRecorder recorder(index);
  recorder.OnStart({.vm_namespace = kVmNamespace});
  StackId stack = recorder.AddStack(sample.stack);
  for (const Address start : added) index.OnCodeDeleted(start);

  const Profile& names = recorder.partial();
  std::vector<Frame> frames;
  for (; stack != StackId::kEmpty; stack = names[stack].caller) {
    const Profile::Frame& frame = names[names[stack].frame];
    const Profile::Function& function = names[frame.function];
    frames.push_back({function.name, names[function.script].url, frame.line});
  }
  return frames;
}

}  // namespace tickvm
