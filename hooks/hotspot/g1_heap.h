#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hooks/hotspot/heap_fields.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

/// G1's own counts of its regions. The constructor throws like HeapFields. For one thread at a time; what is `noexcept`
/// is safe inside a GC pause.
class G1Sets {
 public:
  struct Counts {
    std::int64_t eden, survivor, old, humongous;
  };

  explicit G1Sets(const HeapFields& fields);

  [[nodiscard]] Bytes region_size() const { return region_size_; }
  std::optional<Counts> Read() noexcept;

 private:
  VmMemory memory_;
  /// On JDK 8 the length of a set counts a humongous object once, however many regions it takes.
  bool sets_count_bytes_;
  Bytes region_size_;
  std::uintptr_t eden_bytes_, survivor_bytes_, old_set_, humongous_set_;
};

/// G1's table of its regions, which alone tells how far the ones that are being filled have got. The constructor throws
/// like HeapFields. For the GC hook.
class G1RegionTable {
 public:
  explicit G1RegionTable(const HeapFields& fields);

  /// The heap's usage as the GC log has it. Nothing if a region cannot be read.
  std::optional<Bytes> Used() noexcept;

 private:
  VmMemory memory_;
  const std::uintptr_t* table_;
  VmField bottom_, top_;
  /// For each entry, the region that has been found readable there. G1 never frees one.
  std::vector<std::uintptr_t> checked_;
};

}  // namespace jvm_exporter
