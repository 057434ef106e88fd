#pragma once

#include <optional>
#include <vector>

#include "hooks/jvm/beans.h"
#include "hooks/jvm/collector_rules.h"

namespace jvm_exporter {

/// A java.lang.management.MemoryUsage.
struct Usage {
  Level level;
  Limits limits;
};

/// The JVM's memory pools, each with its MXBean and its place in the model. For the sampler thread.
class PoolBeans {
 public:
  struct Pool {
    PoolId id;
    Role role;
    GlobalRef bean;
  };

  /// Adds the pools to `heap`, and tells it how their collector frees memory.
  PoolBeans(Jni& jni, Beans& beans, HeapModel& heap);

  [[nodiscard]] const std::vector<Pool>& all() const { return pools_; }
  /// Null for a collector that we do not know.
  [[nodiscard]] const CollectorRules* rules() const { return rules_; }

  /// Calls a method of an MXBean that returns a MemoryUsage, which allocates one. Nothing if it returns null.
  [[nodiscard]] std::optional<Usage> Ask(jobject bean, const char* method) const;

 private:
  Jni& jni_;
  std::vector<Pool> pools_;
  const CollectorRules* rules_ = nullptr;
  jmethodID used_, committed_, init_, max_;
};

}  // namespace jvm_exporter
