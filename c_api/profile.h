// What a tickvm_profile is.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "tickvm/profile.h"
#include "tickvm/tickvm.h"

struct tickvm_profile {
  const tickvm::Profile& shown() const { return shown_bytes ? *shown_bytes : *profile; }

  std::shared_ptr<const tickvm::Profile> profile;
  std::optional<tickvm::Profile> shown_bytes{};  // Set for an allocation profile.
};

namespace tickvm::c_api {

inline tickvm_profile* NewProfileHandle(Profile profile) {
  std::optional<Profile> shown_bytes;
  if (profile.info().heap) shown_bytes = profile.OnlyShownBytes();
  return new tickvm_profile{std::make_shared<const Profile>(std::move(profile)),
                            std::move(shown_bytes)};
}

}  // namespace tickvm::c_api
