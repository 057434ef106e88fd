#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "hooks/openj9/log_follower.h"
#include "metrics/snapshot.h"
#include "metrics/text.h"

namespace jvm_exporter {

/// What tells a JVM from others when a file is all that is known of it.
inline std::vector<prometheus::ClientMetric::Label> FileLabel(std::string_view path) {
  return {{"file", ValidText(path)}};
}

inline void AddLoggedJvms(std::span<const LoggedJvm> jvms, Snapshot& out) {
  for (const LoggedJvm& jvm : jvms) {
    Snapshot own;
    jvm.metrics->CollectInto(own);
    out.Merge(std::move(own), FileLabel(jvm.name));
  }
}

}  // namespace jvm_exporter
