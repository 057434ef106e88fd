#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "hooks/source/source_options.h"
#include "metrics/model/source.h"

namespace jvm_exporter {

// Lanes only pass these on.
class Beans;
class Errand;
class HotSpot;
class Jni;
class JvmMetrics;
class PoolProbes;

/// What any source is made from. `settings` lasts as long as the source, and the rest as long as the process.
struct SourceContext {
  JvmMetrics& metrics;
  /// Null on another JVM, or when it is switched off.
  const HotSpot* hotspot;
  const SourceSettings& settings;
  /// Whether a reload has switched the source on or changed it, so that it has missed what came before.
  bool reloaded = false;
};

/// What JVMTI's GC hooks do. As constructed, there are none.
struct PauseHook {
  /// Null on a JVM other than HotSpot.
  PoolProbes* probes = nullptr;
  bool names_pauses = false;
  /// Whether they have been there since the JVM started.
  bool since_start = false;
};

/// What a source that calls the JVM is made from. Only the sampler has it, and a source that scrapes read must not keep
/// `jni` or `beans`.
struct JvmContext : SourceContext {
  Jni& jni;
  Beans& beans;
  PauseHook pauses;
  Errand& errand;
};

/// What reading a source needs, which picks the lane that reads it.
enum class Needs : std::uint8_t {
  /// A quick look at memory or procfs. Each scrape reads it, on an HTTP worker.
  kAGlance,
  /// The kernel or the process's memory, on a schedule. The native lane reads it, also while the JVM is stopped.
  kKernel,
  /// JNI or JVMTI. The sampler reads it, inside a JNI local frame. It allocates no Java heap, or first asks
  /// HeapModel::IsFull.
  kJvm,
  /// The same, but it allocates. The sampler skips it while the heap is full, and under Epsilon reads it only if its
  /// period is Source::kOnce.
  kJavaHeap,
  /// Not a Source but a switch, for something that the agent sets up itself.
  kHook,
};

/// One way to a source's numbers.
struct Way {
  /// Each returns null where the source does not apply, which is no failure. It throws with the reason if it should
  /// work and does not, and is then called again, less and less often.
  using Maker = std::unique_ptr<Source> (*)(const SourceContext&);
  using JvmMaker = std::unique_ptr<Source> (*)(const JvmContext&);

  Needs needs = Needs::kHook;
  std::variant<std::monostate, Maker, JvmMaker> make{};

  [[nodiscard]] bool calls_jvm() const { return std::holds_alternative<JvmMaker>(make); }
};

/// One entry of `collectors:` in the configuration. Each folder lists its own in a sources.cc.
struct SourceSpec {
  std::string_view name;
  /// One line for the manual: what it reports, and what it costs if that is worth knowing.
  std::string_view summary;
  Way way{};
  bool on_by_default = true;
  std::vector<OptionSpec> options{};
  /// Taken where the maker of `way` returns null.
  Way otherwise{};
  /// For what cannot be switched in a running JVM without leaving wrong numbers behind.
  bool needs_restart = false;
  /// For what stops all of OpenJ9's threads at each reading. There it runs only if SourceSettings::asked_for.
  bool stops_openj9 = false;
  /// The source that has the same series in more detail. This one is off while that is on, and if the file switches
  /// that off and says nothing of this.
  std::string_view stands_in_for{};

  /// Whether it is the sampler's to make and read, and not the native lane's.
  [[nodiscard]] bool calls_jvm() const { return way.calls_jvm() || otherwise.calls_jvm(); }
};

/// What an empty configuration means.
AllSourceSettings DefaultSettings(std::span<const SourceSpec> sources);

}  // namespace jvm_exporter
