// Makes a Profile. Each Add returns the same id for the same content, at the price of one
// hash lookup. Ids belong to the builder that gave them. Not thread-safe.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tickvm/profile.h"

namespace tickvm {

class ProfileBuilder {
 public:
  ProfileBuilder();
  ProfileBuilder(ProfileBuilder&&) noexcept;
  ProfileBuilder& operator=(ProfileBuilder&&) noexcept;
  ~ProfileBuilder();

  Profile::Info& info() { return profile_.info_; }

  // The tables so far, with samples in the order they were added.
  const Profile& partial() const { return profile_; }

  // Scripts are told apart by URL and version. A later call may supply the source.
  ScriptId AddScript(const Profile::Script& script);
  ScriptId AddScript(std::string_view url, std::shared_ptr<const std::string> source = nullptr);
  FunctionId AddFunction(Profile::Function function);
  FrameId AddFrame(const Profile::Frame& frame);
  StackId AddStack(StackId caller, FrameId frame);
  TrackId AddTrack(std::string_view name, ThreadId thread);
  LabelSetId AddLabels(std::vector<Label> labels);

  // The frame "(garbage collector)", "(compiler)", "(idle)" or, for kOther, "(program)".
  FrameId AddSpecialFrame(FunctionKind kind);

  // A sample with an empty stack is put in the special frame for its state, and one
  // with no weight gets the interval that the profile ends up with.
  void AddSample(Profile::Sample sample);
  // Like AddSample, but folds the sample into an earlier one that differs only in time. Memory then
  // follows the distinct stacks. The profile has no timeline, so it is fit only for call trees,
  // folded stacks and pprof.
  void SumSample(const Profile::Sample& sample);
  void AddMarker(Profile::Marker marker);
  // Adds to the count of an equal site, if there is one.
  void AddSite(Profile::Site site);

  // Copies the markers and sites of `other` and the samples that `keep` accepts, at their own
  // times. This joins consecutive profiles of one run; info() is left to the caller.
  void AddProfile(const Profile& other,
                  const std::function<bool(const Profile::Sample&)>& keep = nullptr);

  // Sorts the samples, widens start and end to cover them, and adds a track "main" if there
  // is none.
  Profile Build() &&;

 private:
  struct Indexes;

  Profile profile_;
  std::unique_ptr<Indexes> indexes_;
};

}  // namespace tickvm
