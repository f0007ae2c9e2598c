// What a job inherits from the code that made it: the profiler's labels, and a value of the host's.
// A reaction is made by `then` or `await`, not by whoever settles the promise.
#pragma once

#include <vector>

#include "tickvm/profiler_types.h"
#include "vm/heap/allocation.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

// A copy of a thread's labels. Jobs that are made in a row share one.
struct JobLabels : Native<JobLabels> {
  JobLabels(Isolate& vm, std::vector<tickvm::Label> copied);
  ~JobLabels();
  void Trace(Tracer&) {}

  const std::vector<tickvm::Label> labels;
};

class JobContext : public Extension {
 public:
  explicit JobContext(Isolate& vm) : vm_(vm) {}
  void Trace(Tracer& tracer) override;

  // This thread's. Null if it has none.
  JobLabels* labels() {
    if (!labels_are_known_) CopyLabels();
    return labels_;
  }
  // Only the host can change them, so this is called whenever it enters or leaves the VM.
  void ForgetLabels() {
    // On every call's path, where the test is much cheaper than the store.
    if (labels_are_known_) labels_are_known_ = false;
  }
  // The thread has just been given these.
  void KnowLabels(JobLabels* labels) {
    labels_ = labels;
    labels_are_known_ = true;
  }

  Value host_value = Value::Undefined();

 private:
  void CopyLabels();

  Isolate& vm_;
  JobLabels* labels_ = nullptr;
  bool labels_are_known_ = false;
};

}  // namespace tickvm::js
