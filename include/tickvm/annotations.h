// What a program can add to its profiles: named frames, labels, markers and threads.
//
// All of it is cheap and works whether or not a profile is running. A scope must be a local
// variable, and must not be held across a coroutine's suspension.

#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tickvm/profiler_types.h"
#include "tickvm/thread_state.h"

namespace tickvm {

// Names a live piece of code to the profiler.
enum class CodeHandle : uint32_t {};

// The name of a frame that has no code of its own, such as a host phase, a built-in or a regular
// expression. It reserves an address to stand for the frame. Make it once and keep it.
class FrameName {
 public:
  explicit FrameName(std::string_view name, CodeKind kind = CodeKind::kHostPhase);
  FrameName(const FrameName&) = delete;
  FrameName& operator=(const FrameName&) = delete;
  ~FrameName();

  Address address() const { return AddressOf(reserved_.get()); }

 private:
  std::unique_ptr<char> reserved_;
  CodeHandle handle_;
};

// Puts a frame on the stack of every sample taken in its scope.
class ScopedFrame : public internal::Scope {
 public:
  explicit ScopedFrame(const FrameName& name) : ScopedFrame(name.address()) {}
  explicit ScopedFrame(FrameName&&) = delete;
  // `identity` lies in reported code that does not move during the scope.
  explicit ScopedFrame(Address identity) : Scope(Kind::kFrame), identity_(identity) { Publish(); }

  Address identity() const { return identity_; }

 private:
  Address identity_;
};

// Labels every sample taken in its scope. Of two labels with one key, the inner one counts.
// A promise job has the labels from where it was made, by `then` or `await`, wherever it runs.
class ScopedLabel : public internal::Scope {
 public:
  // Longer text is cut at a character's boundary.
  static constexpr size_t kMaxKeySize = 64;
  static constexpr size_t kMaxValueSize = 240;

  ScopedLabel(std::string_view key, std::string_view value);

  std::string_view key() const { return {key_, key_size_}; }
  std::string_view value() const { return {value_, value_size_}; }

 private:
  uint8_t key_size_;
  uint8_t value_size_;
  char key_[kMaxKeySize];
  char value_[kMaxValueSize];
};

// To carry labels to work that runs later or on another thread, such as a timer's callback.
std::vector<Label> CurrentLabels();
// Calls `body` with these labels in place of the thread's.
void WithLabels(std::span<const Label> labels, absl::FunctionRef<void()> body);

struct MarkerOptions {
  std::string_view detail{};
  bool with_stack = false;
  MarkerKind kind = MarkerKind::kUser;
};

// Marks this instant on the thread's track in every running profile.
void AddMarker(std::string_view name, const MarkerOptions& options = {});

// Marks a span that is already over.
void AddMarker(std::string_view name, std::chrono::steady_clock::time_point start,
               std::chrono::steady_clock::time_point end, const MarkerOptions& options = {});

// Marks the span of its scope. With no profile running at its start, it does nothing.
class ScopedMarker {
 public:
  explicit ScopedMarker(std::string_view name, const MarkerOptions& options = {});
  ScopedMarker(const ScopedMarker&) = delete;
  ScopedMarker& operator=(const ScopedMarker&) = delete;
  ~ScopedMarker();

 private:
  struct Pending;
  std::unique_ptr<Pending> pending_;
};

// Has the calling thread sampled, as a track of this name, until it exits. A thread that enters a
// VM or starts a profile is registered anyway, under its system name. A later call renames it.
void RegisterThread(std::string_view name);

}  // namespace tickvm
