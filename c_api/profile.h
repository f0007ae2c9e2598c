// What a tickvm_profile is.
#pragma once

#include <memory>
#include <utility>

#include "tickvm/profile.h"
#include "tickvm/tickvm.h"

struct tickvm_profile {
  std::shared_ptr<const tickvm::Profile> profile;
};

namespace tickvm::c_api {

inline tickvm_profile* NewProfileHandle(Profile profile) {
  return new tickvm_profile{std::make_shared<const Profile>(std::move(profile))};
}

}  // namespace tickvm::c_api
