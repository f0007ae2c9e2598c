// The processing thread's part in unwinding and naming, run by hand, so that a test decides what
// happens between a sample, a look at the libraries, and the naming.

#pragma once

#include <dlfcn.h>

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "profiler/events/capture.h"
#include "profiler/symbols/symbolizer.h"
#include "profiler/unwind/sample_decoder.h"

namespace unwind_test {

using tickvm::Address;
using tickvm::DecodedSample;
using tickvm::WalkEnd;

inline std::string PathOfLibrary(const std::string& name) {
  return absl::StrCat(LIBRARIES, "/", name, ".so");
}

template <typename Function>
Function* FunctionOf(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

inline std::vector<Address> SampleHere() {
  return tickvm::CaptureThisThread(tickvm::signal_safe::NativeFrames::kAll).words;
}

class Observer {
 public:
  std::vector<tickvm::SharedLibrary> Look() {
    std::vector<tickvm::SharedLibrary> news = unwinder_.RefreshLibraries();
    for (const tickvm::SharedLibrary& library : news) symbolizer_.AddLibrary(library);
    return news;
  }

  DecodedSample Decode(tickvm::signal_safe::SampleWords words) {
    DecodedSample sample;
    tickvm::SampleDecoder(unwinder_).Decode(words, sample);
    return sample;
  }

  // The symbol without its parameters or a suffix such as ".cold", or else the library's file name.
  std::string NameOf(Address pc) {
    const tickvm::NativeCode* const code = symbolizer_.Find(pc).code;
    if (!code) return "?";
    if (!code->symbol || !code->symbol->sized) {
      return std::string(code->library.substr(code->library.rfind('/') + 1));
    }
    const std::string name = code->Name();
    return name.substr(0, name.find_first_of(".(", 1));
  }

  // From the root: "whole;outer;inner;", or "cut;..." if the walk was not complete.
  std::string Describe(tickvm::signal_safe::SampleWords words) {
    const DecodedSample sample = Decode(words);
    std::string text = sample.walk_end == WalkEnd::kComplete ? "whole;" : "cut;";
    for (size_t i = sample.stack.size(); i-- > 0;) text += NameOf(sample.stack[i]) + ";";
    return text;
  }

  tickvm::NativeUnwinder& unwinder() { return unwinder_; }

 private:
  tickvm::NativeUnwinder unwinder_;
  tickvm::Symbolizer symbolizer_;
};

}  // namespace unwind_test
