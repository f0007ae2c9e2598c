// A Proxy object. Its internal methods are kProxyMethods, CallProxy() and ConstructProxy().
#pragma once

#include "vm/objects/object.h"

namespace tickvm::js {

struct JSProxy : ObjectOfType<CellType::kProxy> {
  // Both are null once the proxy is revoked.
  Field<JSObject> target;
  Field<JSObject> handler;
};

}  // namespace tickvm::js
