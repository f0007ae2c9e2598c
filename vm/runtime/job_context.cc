#include "vm/runtime/job_context.h"

#include <cstddef>
#include <utility>

#include "tickvm/annotations.h"

namespace tickvm::js {
namespace {

ptrdiff_t BytesOfLabels(const std::vector<tickvm::Label>& labels) {
  size_t bytes = 0;
  for (const tickvm::Label& label : labels)
    bytes += sizeof label + label.key.size() + label.value.size();
  return static_cast<ptrdiff_t>(bytes);
}

}  // namespace

JobLabels::JobLabels(Isolate& vm, std::vector<tickvm::Label> copied) : labels(std::move(copied)) {
  AddExternalMemory(vm, this, kInternalMemory, BytesOfLabels(labels));
}

JobLabels::~JobLabels() { RemoveExternalMemory(isolate(), this, BytesOfLabels(labels)); }

void JobContext::Trace(Tracer& tracer) {
  tracer.VisitPinned(labels_);
  tracer.Visit(host_value);
}

void JobContext::CopyLabels() {
  labels_are_known_ = true;
  std::vector<tickvm::Label> current = CurrentLabels();
  if (current.empty()) {
    labels_ = nullptr;
  } else if (labels_ == nullptr || labels_->labels != current) {
    labels_ = NewNative<JobLabels>(vm_, vm_, std::move(current));
  }
}

}  // namespace tickvm::js
