// Gives each pause of ZGC and Shenandoah its place in the concurrent cycle, of which PerfData tells nothing.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "hooks/hotspot/heap_fields.h"
#include "hooks/hotspot/pause_amender.h"
#include "hooks/hotspot/vm_operation.h"

namespace jvm_exporter {
namespace {

/// Before, some 36 MiB were kept from the application, and a higher limit could be out of reach.
constexpr int kFirstJdkWithNoZgcReserve = 16;
constexpr int kFirstJdkWithOnlyGenerationalZgc = 24;

/// The collection is counted in a cycle's first pause. Nothing is moved until after its last.
class ZgcPauses final : public PauseAmender {
 public:
  explicit ZgcPauses(const HeapFields& fields) : count_(fields.InHeap("CollectedHeap::_total_collections")) {}

  [[gnu::hot]] void AtStart(PoolLevels& /*before*/) noexcept override {
    at_start_ = memory_.Read<std::uint32_t>(count_);
  }
  [[gnu::hot]] void AtFinish(Pause& pause) noexcept override {
    pause.phase = memory_.Read<std::uint32_t>(count_) != at_start_ ? Phase::kOpens : Phase::kFollows;
  }

 private:
  std::uintptr_t count_;
  VmMemory memory_;
  std::optional<std::uint32_t> at_start_;
};

struct Operation {
  /// How its name begins.
  std::string_view name;
  Phase phase;
};

constexpr Operation kShenandoahOperations[] = {
    {"Shenandoah Init Mark", Phase::kOpens},     {"Shenandoah Final Mark", Phase::kEvacuates},
    {"Shenandoah Init Update", Phase::kFollows}, {"Shenandoah Final Update", Phase::kCloses},
    {"Shenandoah Final Roots", Phase::kCloses},  {"Shenandoah Degenerated", Phase::kTakesOver},
    {"Shenandoah Full", Phase::kStartsOver},
};

class ShenandoahPauses final : public PauseAmender {
 public:
  [[gnu::hot]] void AtStart(PoolLevels& /*before*/) noexcept override {}
  [[gnu::hot]] void AtFinish(Pause& pause) noexcept override {
    const std::string_view name = operation_.Name();
    const auto* known =
        std::ranges::find_if(kShenandoahOperations, [&](const Operation& one) { return name.starts_with(one.name); });
    if (known == std::end(kShenandoahOperations)) return;
    pause.phase = known->phase;
    pause.compactions = known->phase == Phase::kStartsOver ? 1 : 0;
  }

 private:
  VmOperation operation_;
};

}  // namespace

std::unique_ptr<PauseAmender> AmendZgc(const PauseAmender::Parts& parts) {
  // Its cycles overlap, and no field has the usage of a generation.
  const VmStructs& structs = parts.hotspot.structs();
  if (parts.jdk >= kFirstJdkWithOnlyGenerationalZgc || parts.hotspot.flags().IsOn("ZGenerational")) return nullptr;
  if (parts.jdk >= kFirstJdkWithNoZgcReserve) parts.heap.SetKeepsGarbage();
  return std::make_unique<ZgcPauses>(HeapFields(structs));
}

std::unique_ptr<PauseAmender> AmendShenandoah(const PauseAmender::Parts& /*parts*/) {
  return std::make_unique<ShenandoahPauses>();
}

}  // namespace jvm_exporter
