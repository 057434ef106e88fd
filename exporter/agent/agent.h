#pragma once

#include <jni.h>

#include <chrono>

#include "exporter/config/config.h"
#include "exporter/http/subject.h"
#include "exporter/http/web_server.h"
#include "hooks/jvmti/jvm_hooks.h"
#include "metrics/jvm_metrics.h"

namespace jvm_exporter {

/// The exporter inside one JVM: its metrics, the hooks that fill them and the server that tells them.
class Agent final : public Subject {
 public:
  /// Serves at once, and throws if it cannot. Nothing is asked of the JVM until hooks() are loaded or attached.
  Agent(JavaVM* vm, const Config& config);

  JvmHooks& hooks() { return hooks_; }

  void CollectInto(Snapshot& out) const override;
  void VisitEvents(const EventVisitor& visit) const override;
  [[nodiscard]] std::chrono::nanoseconds StalledFor() const override;

 private:
  std::chrono::steady_clock::time_point warm_by_;
  JvmMetrics metrics_;
  JvmHooks hooks_;
  /// Last, because its threads use the rest.
  WebServer server_;
};

}  // namespace jvm_exporter
