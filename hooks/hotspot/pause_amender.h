#pragma once

#include <memory>

#include "hooks/hotspot/hotspot.h"
#include "hooks/hotspot/pool_probes.h"

namespace jvm_exporter {

/// Makes up for what one collector's own counts of its pools leave out at a pause. Only the GC hook calls it.
class PauseAmender {
 public:
  /// All of it must outlive the amender.
  struct Parts {
    const HotSpot& hotspot;
    /// As in 8 or 21.
    int jdk;
    HeapModel& heap;
    const PoolProbes& probes;
    bool pauses_are_named;
  };

  virtual ~PauseAmender() = default;

  /// Each takes what the probes, and the namer, have made of the pause.
  virtual void AtStart(PoolLevels& before) noexcept = 0;
  virtual void AtFinish(Pause& pause) noexcept = 0;
};

/// Null if this JVM's collector needs none. Throws std::runtime_error if it does, but the JVM lacks a field.
std::unique_ptr<PauseAmender> MakePauseAmender(const PauseAmender::Parts& parts);

// The same for each kind of collector.
std::unique_ptr<PauseAmender> AmendTwoGenerations(const PauseAmender::Parts& parts);
std::unique_ptr<PauseAmender> AmendG1(const PauseAmender::Parts& parts);
std::unique_ptr<PauseAmender> AmendZgc(const PauseAmender::Parts& parts);
std::unique_ptr<PauseAmender> AmendShenandoah(const PauseAmender::Parts& parts);

}  // namespace jvm_exporter
