#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "hooks/source_options.h"
#include "metrics/source.h"

namespace jvm_exporter {

class Beans;
class HotSpot;
class Jni;
class JvmMetrics;
class PauseWatcher;

/// What a source is made from. All of it lasts as long as the process.
struct SourceContext {
  JvmMetrics& metrics;
  /// The sampler thread's way into the JVM, through JNI and JVMTI. A source that scrapes read must not keep these two.
  Jni& jni;
  Beans& beans;
  /// Null on another JVM, or when it is switched off.
  const HotSpot* hotspot;
  /// Null unless JVMTI's GC hooks are counting pauses.
  PauseWatcher* pauses;
  const SourceSettings& settings;
};

/// Where a source runs.
enum class Runs : std::uint8_t {
  /// On an HTTP worker, for each scrape. It may read memory and files, and must not call into the JVM.
  kAtScrape,
  /// On the sampler thread, inside a JNI local frame. It allocates no Java heap, or first asks HeapModel::IsFull.
  kSampled,
  /// The same, but it allocates. The sampler skips it while the heap is full, and under Epsilon runs it only if its
  /// period is Source::kOnce.
  kSampledOnHeap,
  /// Not a Source but a switch, for something that the agent sets up before the sampler starts.
  kHook,
};

/// One entry of `collectors:` in the configuration.
struct SourceSpec {
  std::string_view name;
  /// One line for the manual: what it reports, and what it costs if that is worth knowing.
  std::string_view summary;
  Runs runs;
  /// Called on the sampler thread, inside a JNI local frame. Returns null where the source does not apply, which is no
  /// failure. Throws with the reason if it should work and does not; it is then called again, less and less often.
  std::unique_ptr<Source> (*make)(const SourceContext&) = nullptr;
  bool on_by_default = true;
  std::vector<OptionSpec> options{};
  /// Another way to the same numbers, taken where `make` returns null. It runs as Runs::kSampled.
  std::unique_ptr<Source> (*make_otherwise)(const SourceContext&) = nullptr;
};

/// Every source, in the order in which they are started. Each folder lists its own in a sources.cc.
std::vector<SourceSpec> AllSources();
std::vector<SourceSpec> CoreSources();
std::vector<SourceSpec> HotSpotSources();
std::vector<SourceSpec> ManagementSources();
std::vector<SourceSpec> OpenJ9Sources();
std::vector<SourceSpec> ProcessSources();

/// What an empty configuration means.
AllSourceSettings DefaultSourceSettings();

}  // namespace jvm_exporter
