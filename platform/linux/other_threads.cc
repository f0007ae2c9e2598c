#include "platform/other_threads.h"

#include <dirent.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <memory>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "platform/threads.h"

namespace tickvm::platform {
namespace {

using ProcFile = std::unique_ptr<FILE, int (*)(FILE*)>;

ProcFile OpenProcFile(const std::string& path) {
  return {std::fopen(path.c_str(), "re"), std::fclose};
}

bool IsMainThreadId(ThreadId thread) { return thread == static_cast<ThreadId>(getpid()); }

}  // namespace

std::vector<ThreadId> ListThreads() {
  std::vector<ThreadId> threads;
  const std::unique_ptr<DIR, int (*)(DIR*)> tasks(opendir("/proc/self/task"), closedir);
  while (const dirent* const entry = tasks ? readdir(tasks.get()) : nullptr) {
    if (ThreadId id; absl::SimpleAtoi(entry->d_name, &id)) threads.push_back(id);
  }
  return threads;
}

clockid_t CpuClockOfThread(ThreadId thread) {
  // The kernel's encoding, as in pthread_getcpuclockid.
  constexpr ThreadId kSchedulerClockOfThread = 6;
  return static_cast<clockid_t>(~thread << 3 | kSchedulerClockOfThread);
}

std::string NameOfThread(ThreadId thread) {
  if (IsMainThreadId(thread)) return "main";
  const ProcFile file = OpenProcFile(absl::StrCat("/proc/self/task/", thread, "/comm"));
  char name[16] = {};
  return file && std::fscanf(file.get(), "%15[^\n]", name) == 1 ? name : "";
}

AddressRange StackOfThread(ThreadId thread, Address anchor) {
  if (IsMainThreadId(thread)) return StackOfMainThread();
  // The C library keeps a thread's descriptor, which is the anchor, at the top of its stack.
  // pthread_getattr_np would crash if the thread had just exited.
  const ProcFile maps = OpenProcFile("/proc/self/maps");
  AddressRange mapping;
  while (maps && std::fscanf(maps.get(), "%" SCNx64 "-%" SCNx64 "%*[^\n]", &mapping.start,
                             &mapping.end) == 2) {
    if (mapping.Contains(anchor)) return {mapping.start, anchor};
  }
  return {};
}

}  // namespace tickvm::platform
