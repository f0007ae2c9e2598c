#include "tests/sampler/support/sources.h"

#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include <iterator>

#include "absl/strings/str_replace.h"

namespace toy {

using tickvm::SignalSource;

std::string TestNameOf(SignalSource source) {
  return absl::StrReplaceAll(std::string(SignalSourceName(source)), {{"-", "_"}});
}

SignalSource SourceThatServes(SignalSource asked) {
  if (asked != SignalSource::kTaskClock) return asked;
  if (prctl(PR_GET_SECCOMP, 0, 0, 0, 0) > 0) return SignalSource::kSamplerThread;
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_TASK_CLOCK;
  attributes.exclude_kernel = 1;
  const int clock = static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0));
  if (clock < 0) return SignalSource::kSamplerThread;
  close(clock);
  return asked;
}

bool FilterSystemCall(int number, uint32_t action) {
  sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<uint32_t>(number), 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program = {std::size(rules), rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) == 0;
}

}  // namespace toy
