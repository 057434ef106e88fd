#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

#include "metrics/heap/heap_model.h"
#include "metrics/model/source.h"

namespace jvm_exporter {

/// The collectors that verbose GC output has named so far. Read gives their jvm_gc_collection_seconds.
class VerboseCollectors final : public Source {
 public:
  struct Tally {
    std::string_view name;
    Reach reach;
    CollectorId id;
    std::uint64_t collections = 0;
    std::chrono::duration<double, std::nano> time{};
  };

  explicit VerboseCollectors(HeapModel& heap) : heap_(heap) {}

  /// The collector of a `type` attribute; `other` for one that is unknown. Valid until the next call.
  Tally& OfType(std::string_view type);

  void Read(Snapshot& out) override;
  [[nodiscard]] std::chrono::seconds period() const override { return kOnce; }

 private:
  Tally& Named(std::string_view name, Reach reach);

  HeapModel& heap_;
  std::vector<Tally> tallies_;
};

}  // namespace jvm_exporter
