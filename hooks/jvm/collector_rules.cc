#include "hooks/jvm/collector_rules.h"

#include <algorithm>

namespace jvm_exporter {
namespace {

using enum Counted;
using enum PerfMax;

constexpr std::string_view kEden = "generation.0.space.0";
constexpr std::string_view kSurvivor0 = "generation.0.space.1";
constexpr std::string_view kSurvivor1 = "generation.0.space.2";
constexpr std::string_view kTenured = "generation.1.space.0";

constexpr PoolRule kSerialPools[] = {{"Eden Space", Role::kYoung, kEden},
                                     {"Survivor Space", Role::kYoung, kSurvivor0, kTrue, kSurvivor1},
                                     {"Tenured Gen", Role::kOld, kTenured}};
// Until JDK 21 one pause can hold a young collection and then a full one. It counts as full.
constexpr PauseRule kSerialPauses[] = {{1, kInPause, "MarkSweepCompact", Reach::kFull},
                                       {0, kInPause, "Copy", Reach::kYoung}};
constexpr CountRule kSerialCounts[] = {{0, "Copy", Reach::kYoung}, {1, "MarkSweepCompact", Reach::kFull}};

constexpr PoolRule kParallelPools[] = {{"PS Eden Space", Role::kYoung, kEden, kMisleading},
                                       {"PS Survivor Space", Role::kYoung, kSurvivor0, kMisleading, kSurvivor1},
                                       {"PS Old Gen", Role::kOld, kTenured}};
constexpr PauseRule kParallelPauses[] = {{1, kInPause, "PS MarkSweep", Reach::kFull},
                                         {0, kInPause, "PS Scavenge", Reach::kYoung}};
constexpr CountRule kParallelCounts[] = {{0, "PS Scavenge", Reach::kYoung}, {1, "PS MarkSweep", Reach::kFull}};

constexpr PoolRule kG1Pools[] = {{"G1 Eden Space", Role::kYoung, kEden, kPoolHasNone},
                                 {"G1 Survivor Space", Role::kYoung, kSurvivor1, kPoolHasNone},
                                 {"G1 Old Gen", Role::kOld, kTenured}};
// Remark and Cleanup have had an MXBean only since JDK 20; its name serves for the JDKs before.
constexpr PauseRule kG1Pauses[] = {{1, kInPause, "G1 Old Generation", Reach::kFull},
                                   {0, kInPause, "G1 Young Generation", Reach::kYoung},
                                   {2, kSinceLastPause, "G1 Concurrent GC", Reach::kRemark},
                                   {2, kNever, "G1 Concurrent GC", Reach::kRemark}};
constexpr CountRule kG1Counts[] = {{0, "G1 Young Generation", Reach::kYoung},
                                   {1, "G1 Old Generation", Reach::kFull},
                                   {2, "G1 Concurrent GC", Reach::kRemark}};

constexpr PoolRule kCmsPools[] = {{"Par Eden Space", Role::kYoung, kEden},
                                  {"Par Survivor Space", Role::kYoung, kSurvivor0, kTrue, kSurvivor1},
                                  {"CMS Old Gen", Role::kOld, kTenured}};
// The two marks of a cycle are in counter 1 on JDK 8, along with full collections, and in counter 2 on JDK 11.
constexpr PauseRule kCmsPauses[] = {{1, kInPause, "ConcurrentMarkSweep", Reach::kFull},
                                    {2, kSinceLastPause, "ConcurrentMarkSweep", Reach::kNone},
                                    {1, kSinceLastPause, "ConcurrentMarkSweep", Reach::kNone},
                                    {0, kInPause, "ParNew", Reach::kYoung}};
constexpr CountRule kCmsCounts[] = {
    {0, "ParNew", Reach::kYoung}, {1, "CMS", Reach::kRemark}, {2, "CMS stop-the-world phases", Reach::kRemark}};
constexpr CycleRule kCmsCycles[] = {{"ConcurrentMarkSweep", Reach::kFull}};

// JDK 8 lets Serial and CMS swap their young collectors.
constexpr PoolRule kParNewSerialPools[] = {kCmsPools[0], kCmsPools[1], kSerialPools[2]};
constexpr PauseRule kParNewSerialPauses[] = {kSerialPauses[0], kCmsPauses[3]};
constexpr CountRule kParNewSerialCounts[] = {kCmsCounts[0], kSerialCounts[1]};
constexpr PoolRule kCopyCmsPools[] = {kSerialPools[0], kSerialPools[1], kCmsPools[2]};
constexpr PauseRule kCopyCmsPauses[] = {kCmsPauses[0], kCmsPauses[2], kSerialPauses[1]};
constexpr CountRule kCopyCmsCounts[] = {kSerialCounts[0], kCmsCounts[1]};
constexpr Cause kModeFailure("Concurrent Mode Failure");

constexpr PoolRule kZgcPools[] = {{"ZHeap", Role::kOld, kTenured}};
constexpr PauseRule kZgcPauses[] = {{2, kSinceLastPause, "ZGC Pauses", Reach::kNone}, {2, kNever, "ZGC", Reach::kNone}};
constexpr CountRule kZgcCounts[] = {{2, "ZGC Pauses", Reach::kNone}};
constexpr CycleRule kZgcCycles[] = {{"ZGC Cycles", Reach::kFull}, {"ZGC", Reach::kFull}};

constexpr PoolRule kGenerationalZgcPools[] = {{"ZGC Young Generation", Role::kYoung, kEden},
                                              {"ZGC Old Generation", Role::kOld, kTenured}};
constexpr PauseRule kGenerationalZgcPauses[] = {{0, kSinceLastPause, "ZGC Minor Pauses", Reach::kNone},
                                                {2, kSinceLastPause, "ZGC Major Pauses", Reach::kNone}};
constexpr CountRule kGenerationalZgcCounts[] = {{0, "ZGC Minor Pauses", Reach::kNone},
                                                {2, "ZGC Major Pauses", Reach::kNone}};
constexpr CycleRule kGenerationalZgcCycles[] = {{"ZGC Minor Cycles", Reach::kYoung},
                                                {"ZGC Major Cycles", Reach::kFull}};

// Shenandoah's PerfData counts phases, not pauses, and has the heap as one space even in generational mode.
constexpr PoolRule kShenandoahPools[] = {{"Shenandoah", Role::kOld, kTenured}};
constexpr PoolRule kGenerationalShenandoahPools[] = {
    {"Shenandoah Young Gen", Role::kYoung}, {"Shenandoah Old Gen", Role::kOld}, {"heap", Role::kHeap, kTenured}};
constexpr PauseRule kShenandoahPauses[] = {{2, kNever, "Shenandoah Pauses", Reach::kNone}};
constexpr CycleRule kShenandoahCycles[] = {{"Shenandoah Cycles", Reach::kFull}};
constexpr Cause kDegenerated("Allocation Failure (Degenerated or Full)");

constexpr PoolRule kEpsilonPools[] = {{"Epsilon Heap", Role::kOld, kTenured}};

constexpr std::string_view kPolicy = "sun.gc.policy.name";
constexpr std::string_view kFirstCollector = "sun.gc.collector.0.name";
constexpr std::string_view kOnlySpace = "sun.gc.generation.1.space.0.name";

// The first whose signature fits is taken. JDK 25 removed the thread that refreshed Serial's and Parallel's counters.
constexpr CollectorRules kCollectors[] = {
    {kPolicy, "Copy:MSC", Freeing::kInPauses, 24, kSerialPools, kSerialPauses, kSerialCounts},
    {kPolicy, "ParScav:MSC", Freeing::kInPauses, 24, kParallelPools, kParallelPauses, kParallelCounts},
    {kPolicy, "GarbageFirst", Freeing::kInPauses, kAlwaysFresh, kG1Pools, kG1Pauses, kG1Counts},
    {kPolicy, "ParNew:CMS", Freeing::kConcurrently, kAlwaysFresh, kCmsPools, kCmsPauses, kCmsCounts, kCmsCycles,
     kModeFailure},
    {kPolicy, "ParNew:MSC", Freeing::kInPauses, 24, kParNewSerialPools, kParNewSerialPauses, kParNewSerialCounts},
    {kPolicy, "Copy:CMS", Freeing::kConcurrently, kAlwaysFresh, kCopyCmsPools, kCopyCmsPauses, kCopyCmsCounts,
     kCmsCycles, kModeFailure},
    {kFirstCollector, "ZGC minor", Freeing::kConcurrently, kNeverFresh, kGenerationalZgcPools, kGenerationalZgcPauses,
     kGenerationalZgcCounts, kGenerationalZgcCycles},
    {kFirstCollector, "Shenandoah", Freeing::kConcurrently, kAlwaysFresh, kShenandoahPools, kShenandoahPauses,
     std::span<const CountRule>(), kShenandoahCycles, kDegenerated},
    {kFirstCollector, "Shenandoah", Freeing::kConcurrently, kAlwaysFresh, kGenerationalShenandoahPools,
     kShenandoahPauses, std::span<const CountRule>(), kShenandoahCycles, kDegenerated},
    {kOnlySpace, "space", Freeing::kConcurrently, kNeverFresh, kZgcPools, kZgcPauses, kZgcCounts, kZgcCycles},
    {kOnlySpace, "Heap", Freeing::kNever, kAlwaysFresh, kEpsilonPools},
};

constexpr PoolRule kMetaspacePools[] = {{"Metaspace", Role::kMetaspace, "metaspace", kMisleading},
                                        {"Compressed Class Space", Role::kMetaspace, "compressedclassspace"}};

constexpr PoolRule kOtherPools[] = {
    {"Code Cache", Role::kCodeHeap},
    {"CodeCache", Role::kCodeHeap},
    {"CodeHeap 'non-nmethods'", Role::kCodeHeap},
    {"CodeHeap 'profiled nmethods'", Role::kCodeHeap},
    {"CodeHeap 'non-profiled nmethods'", Role::kCodeHeap},
    // OpenJ9's.
    {"nursery", Role::kYoung},
    {"nursery-allocate", Role::kYoung},
    {"nursery-survivor", Role::kYoung},
    {"balanced-eden", Role::kYoung},
    {"balanced-survivor", Role::kYoung},
    {"tenured", Role::kOld},
    {"tenured-SOA", Role::kOld},
    {"balanced-old", Role::kOld},
    {"JavaHeap", Role::kOld},
    {"tenured-LOA", Role::kOtherHeap},
    {"balanced-reserved", Role::kOtherHeap},
    {"class storage", Role::kMetaspace},
    {"JIT code cache", Role::kCodeHeap},
    {"JIT data cache", Role::kOtherNonHeap},
    {"miscellaneous non-heap storage", Role::kOtherNonHeap},
};

const PoolRule* Named(std::span<const PoolRule> pools, std::string_view name) {
  const auto pool = std::ranges::find(pools, name, &PoolRule::name);
  return pool != pools.end() ? &*pool : nullptr;
}

}  // namespace

const CollectorRules* RulesBySignature(const std::function<std::string_view(std::string_view)>& perf_text,
                                       std::string_view shenandoah_mode) {
  // A space's name is a weak signature, good only for the collectors that have nothing else.
  const bool has_other = !perf_text(kPolicy).empty() || !perf_text(kFirstCollector).empty();
  for (const CollectorRules& rules : kCollectors) {
    if (rules.signature_counter == kOnlySpace && has_other) continue;
    if (rules.pools.data() == kShenandoahPools && shenandoah_mode == "generational") continue;
    if (perf_text(rules.signature_counter).starts_with(rules.signature)) return &rules;
  }
  return nullptr;
}

const CollectorRules* RulesOfPools(std::span<const std::string_view> pools) {
  const auto is_there = [&](const PoolRule& pool) {
    return !IsJvmPool(pool.role) || std::ranges::count(pools, pool.name) != 0;
  };
  const auto* rules = std::ranges::find_if(
      kCollectors, [&](const CollectorRules& one) { return std::ranges::all_of(one.pools, is_there); });
  return rules != std::end(kCollectors) ? rules : nullptr;
}

const PoolRule* RuleOfPool(std::string_view pool) {
  for (const CollectorRules& rules : kCollectors) {
    if (const PoolRule* rule = Named(rules.pools, pool)) return rule;
  }
  return Named(kMetaspacePools, pool);
}

bool CollectsOldObjects(std::string_view gc) {
  const auto is_young = [&](const auto& rule) { return rule.gc == gc && rule.reach == Reach::kYoung; };
  const auto has_it_young = [&](const CollectorRules& rules) {
    return std::ranges::any_of(rules.pauses, is_young) || std::ranges::any_of(rules.cycles, is_young);
  };
  const bool is_young_on_openj9 = gc == "scavenge" || gc == "partial gc";
  return !gc.ends_with(" Pauses") && !is_young_on_openj9 && std::ranges::none_of(kCollectors, has_it_young);
}

std::span<const PoolRule> MetaspaceRules() { return kMetaspacePools; }

std::vector<PoolRule> KnownPools() {
  std::vector<PoolRule> all(std::begin(kOtherPools), std::end(kOtherPools));
  all.insert(all.end(), std::begin(kMetaspacePools), std::end(kMetaspacePools));
  for (const CollectorRules& rules : kCollectors) all.insert(all.end(), rules.pools.begin(), rules.pools.end());
  return all;
}

Role RoleOfPool(std::string_view name, bool is_heap) {
  for (const PoolRule* pool : {RuleOfPool(name), Named(kOtherPools, name)}) {
    if (pool != nullptr) return pool->role;
  }
  if (!is_heap) return name.starts_with("CodeHeap") ? Role::kCodeHeap : Role::kOtherNonHeap;
  return name.find("Old") != std::string_view::npos ? Role::kOld : Role::kOtherHeap;
}

}  // namespace jvm_exporter
