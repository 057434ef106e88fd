#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kAreaUsed{
    "jvm_memory_used_bytes", Type::kGauge, {"area"}, "Bytes in use in the heap or outside it."};
inline constexpr Family kAreaCommitted{
    "jvm_memory_committed_bytes", Type::kGauge, {"area"}, "Bytes committed to the area."};
inline constexpr Family kAreaMax{
    "jvm_memory_max_bytes", Type::kGauge, {"area"}, "Most bytes that the area can have; -1 if undefined."};
inline constexpr Family kAreaInit{"jvm_memory_init_bytes", Type::kGauge, {"area"}, "Bytes that the area started with."};
inline constexpr Family kPoolUsed{"jvm_memory_pool_used_bytes", Type::kGauge, {"pool"}, "Bytes in use in the pool."};
inline constexpr Family kPoolCommitted{
    "jvm_memory_pool_committed_bytes", Type::kGauge, {"pool"}, "Bytes committed to the pool."};
inline constexpr Family kPoolMax{
    "jvm_memory_pool_max_bytes", Type::kGauge, {"pool"}, "Most bytes that the pool can have; -1 if undefined."};
inline constexpr Family kPoolInit{
    "jvm_memory_pool_init_bytes", Type::kGauge, {"pool"}, "Bytes that the pool started with."};
inline constexpr Family kPoolLastPause{
    "jvm_memory_pool_last_pause_used_bytes",
    Type::kGauge,
    {"pool"},
    "Bytes in use at the last pause, for a pool whose current usage cannot be read."};
inline constexpr Family kPoolPeakUsed{
    "jvm_memory_pool_peak_used_bytes", Type::kGauge, {"pool"}, "Highest usage of the pool so far."};
inline constexpr Family kPoolPeakCommitted{
    "jvm_memory_pool_peak_committed_bytes", Type::kGauge, {"pool"}, "Bytes committed when usage was highest."};
inline constexpr Family kPoolPeakMax{"jvm_memory_pool_peak_max_bytes",
                                     Type::kGauge,
                                     {"pool"},
                                     "Max of the pool when usage was highest; -1 if undefined."};
inline constexpr Family kPoolRecentPeak{
    "jvm_memory_pool_recent_peak_used_bytes", Type::kGauge, {"pool"}, "Highest usage in the last one to two minutes."};
inline constexpr Family kPoolBeforeCollection{"jvm_memory_pool_before_collection_used_bytes",
                                              Type::kGauge,
                                              {"pool"},
                                              "Highest usage of the pool between its last two collections."};
inline constexpr Family kPoolCollectionUsed{"jvm_memory_pool_collection_used_bytes",
                                            Type::kGauge,
                                            {"pool"},
                                            "Bytes in use after the last collection of the pool."};
inline constexpr Family kPoolCollectionCommitted{"jvm_memory_pool_collection_committed_bytes",
                                                 Type::kGauge,
                                                 {"pool"},
                                                 "Bytes committed after the last collection of the pool."};
inline constexpr Family kPoolCollectionMax{
    "jvm_memory_pool_collection_max_bytes", Type::kGauge, {"pool"}, "Max of a collected pool; -1 if undefined."};
inline constexpr Family kPoolCollectionInit{
    "jvm_memory_pool_collection_init_bytes", Type::kGauge, {"pool"}, "Bytes that a collected pool started with."};
inline constexpr Family kPoolAllocated{
    "jvm_memory_pool_allocated_bytes_total", Type::kCounter, {"pool"}, "Sum of all growth seen in the pool."};
inline constexpr Family kThresholdCrossings{"jvm_memory_threshold_crossings_total",
                                            Type::kCounter,
                                            {"threshold", "pool", "kind"},
                                            "Times that usage rose above the threshold."};
inline constexpr Family kThresholdExceeded{"jvm_memory_threshold_exceeded",
                                           Type::kGauge,
                                           {"threshold", "pool", "kind"},
                                           "1 if usage was above the threshold when it was last tested."};
inline constexpr Family kThresholdBytes{
    "jvm_memory_threshold_bytes", Type::kGauge, {"threshold", "pool", "kind"}, "The limit of the threshold."};
inline constexpr Family kThresholdLastCrossing{"jvm_memory_threshold_last_crossing_timestamp_seconds",
                                               Type::kGauge,
                                               {"threshold", "pool", "kind"},
                                               "Unix time of the last crossing; 0 if there has been none."};
inline constexpr Family kThresholdExact{"jvm_memory_threshold_exact",
                                        Type::kGauge,
                                        {"threshold", "pool", "kind"},
                                        "1 if no crossing can have been missed; 0 if one can, as in a sampled pool."};

inline constexpr std::array kMemoryFamilies = {&kAreaUsed,
                                               &kAreaCommitted,
                                               &kAreaMax,
                                               &kAreaInit,
                                               &kPoolUsed,
                                               &kPoolCommitted,
                                               &kPoolMax,
                                               &kPoolInit,
                                               &kPoolLastPause,
                                               &kPoolPeakUsed,
                                               &kPoolPeakCommitted,
                                               &kPoolPeakMax,
                                               &kPoolRecentPeak,
                                               &kPoolBeforeCollection,
                                               &kPoolCollectionUsed,
                                               &kPoolCollectionCommitted,
                                               &kPoolCollectionMax,
                                               &kPoolCollectionInit,
                                               &kPoolAllocated,
                                               &kThresholdCrossings,
                                               &kThresholdExceeded,
                                               &kThresholdBytes,
                                               &kThresholdLastCrossing,
                                               &kThresholdExact};

}  // namespace jvm_exporter::family
