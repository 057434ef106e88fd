#pragma once

#include "hooks/hotspot/perf_data.h"
#include "metrics/source.h"

namespace jvm_exporter {

/// A source that is one function of PerfData.
class PerfSource final : public Source {
 public:
  using Add = void (*)(const PerfData&, Snapshot&);

  PerfSource(const PerfData& perf, Add add) : perf_(perf), add_(add) {}
  void Read(Snapshot& out) override { add_(perf_, out); }

 private:
  const PerfData& perf_;
  Add add_;
};

}  // namespace jvm_exporter
