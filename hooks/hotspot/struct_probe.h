#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "hooks/hotspot/vm_memory.h"
#include "hooks/hotspot/vm_structs.h"
#include "metrics/heap/records.h"

namespace jvm_exporter {

/// Reads a pool from the collector's own fields, which unlike PerfData are right at the start of a pause too.
/// It is not to be trusted until it has agreed with the JVM's account of the pool.
class StructProbe {
 public:
  /// `pool` must be one of this JVM's, because its name is all that says what kind of heap is being read.
  /// Nothing if we have no way to probe it. Throws std::runtime_error if we have, but this JVM lacks a field.
  static std::optional<StructProbe> Find(const VmStructs& structs, std::string_view pool);

  /// Whether it reads the whole heap, for want of anything on the pool itself.
  [[nodiscard]] bool reads_whole_heap() const { return reads_whole_heap_; }

  /// Safe inside a GC pause. Nothing if the fields cannot be read or make no sense.
  [[nodiscard]] std::optional<Level> Read(VmMemory& memory) const noexcept;

 private:
  /// Fields to follow from the heap object. The last is the number, or the address, that is wanted.
  using Path = std::vector<VmField>;

  static std::optional<std::uintptr_t> Follow(const Path& path, VmMemory& memory) noexcept;

  Path used_;
  Path committed_;
  /// If it is not empty, the other two are addresses above it.
  Path bottom_;
  bool reads_whole_heap_ = false;
};

}  // namespace jvm_exporter
