#pragma once

#include <jni.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "hooks/hotspot/perf_data.h"
#include "hooks/hotspot/vm_flags.h"
#include "hooks/hotspot/vm_structs.h"

namespace jvm_exporter {

/// What can be read of the HotSpot JVM in this process without calling into it. Thread-safe.
class HotSpot {
 public:
  /// Null if `vm` is not HotSpot. Before VMInit, only its flags can be read.
  static std::unique_ptr<HotSpot> Find(JavaVM* vm);

  HotSpot(void* library, const VmStructs& structs);

  [[nodiscard]] const VmStructs& structs() const { return structs_; }

  /// Throws as VmFlags does.
  [[nodiscard]] const VmFlags& flags() const;

  /// Null under -XX:-UsePerfData.
  [[nodiscard]] const PerfData* perf() const { return perf_ ? &*perf_ : nullptr; }
  /// The same, but throws with the reason why there is none.
  [[nodiscard]] const PerfData& RequirePerf() const;

  /// Whether this JVM was started to write a class data archive or an AOT cache, and will run no application.
  [[nodiscard]] bool OnlyWritesAnArchive() const;

  /// A function that libjvm exports; null if it has none of that name.
  [[nodiscard]] void* Symbol(const char* name) const;

  /// The value of a -XX flag. The caller must know that it is a size, which is 64 bits wide on every JDK.
  [[nodiscard]] std::optional<std::uint64_t> SizeFlag(std::string_view name) const;

 private:
  void* library_;
  VmStructs structs_;
  std::optional<PerfData> perf_;
  std::string why_no_perf_ = "PerfData is switched off by -XX:-UsePerfData";
  mutable std::mutex mutex_;
  mutable std::optional<VmFlags> flags_;
};

}  // namespace jvm_exporter
