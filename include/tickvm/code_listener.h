// Code events of every VM in the process, for outside tools.

#pragma once

#include "tickvm/profiler_types.h"

namespace tickvm {

// Calls come one at a time, on the thread that caused the event, with the profiler's code table
// locked: a listener must not call the VM or the profiler.
class CodeListener {
 public:
  virtual ~CodeListener() = default;

  // The code can be read during the call. Renamed code is created again at the same address.
  virtual void OnCodeCreated(AddressRange, const CodeInfo&) {}
  virtual void OnCodeMoved(Address /*from*/, Address /*to*/) {}
  virtual void OnCodeDeleted(Address /*start*/) {}
};

// Sends events to `listener` for as long as it lives, starting with all the code that exists.
// That code is safe to read only if its VM is not running on another thread.
class CodeSubscription {
 public:
  explicit CodeSubscription(CodeListener& listener);
  CodeSubscription(const CodeSubscription&) = delete;
  CodeSubscription& operator=(const CodeSubscription&) = delete;
  ~CodeSubscription();

 private:
  CodeListener& listener_;
};

}  // namespace tickvm
