// What the test's plugin gives its host.
#pragma once

#include <functional>
#include <string>

class VmPlugin {
 public:
  virtual ~VmPlugin() = default;

  // An empty `path` writes no file.
  virtual void StartProfile(const std::string& path = "") = 0;
  // Gives folded stacks.
  virtual std::string StopProfile() = 0;
  // The script may call `host()`. Gives its result as text.
  virtual std::string Run(const std::string& source, const std::function<void()>& host = {}) = 0;
};

extern "C" VmPlugin* NewVmPlugin();
