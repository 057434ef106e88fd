#pragma once

#include <array>
#include <span>
#include <string_view>

#include "metrics/catalog/exporter.h"
#include "metrics/catalog/gc.h"
#include "metrics/catalog/host.h"
#include "metrics/catalog/hotspot.h"
#include "metrics/catalog/management.h"
#include "metrics/catalog/mbeans.h"
#include "metrics/catalog/memory.h"
#include "metrics/catalog/openj9.h"
#include "metrics/catalog/process.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {

struct CatalogSection {
  std::string_view title;
  std::span<const Family* const> families;
};

/// Every family that the exporter can emit. docs/metrics.md is generated from it.
inline constexpr auto kCatalog = std::to_array<CatalogSection>({
    {"Memory and thresholds", family::kMemoryFamilies},
    {"Garbage collection", family::kGcFamilies},
    {"Runtime", family::kRuntimeFamilies},
    {"Threads, buffers and environment", family::kManagementFamilies},
    {"HotSpot", family::kHotSpotFamilies},
    {"Process, container and machine", family::kProcessFamilies},
    {"OpenJ9", family::kOpenJ9Families},
    {"Host mode", family::kHostFamilies},
    {"With MBean rules", family::kMBeanFamilies},
    {"The exporter", family::kExporterFamilies},
});

}  // namespace jvm_exporter
