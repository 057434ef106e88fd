#include "exporter/agent/all_sources.h"

#include <algorithm>
#include <iterator>

#include "hooks/hotspot/sources.h"
#include "hooks/jvmti/sources.h"
#include "hooks/management/sources.h"
#include "hooks/openj9/sources.h"
#include "hooks/process/sources.h"

namespace jvm_exporter {

std::vector<SourceSpec> AllSources() {
  std::vector<SourceSpec> all;
  for (const auto list :
       {HookSwitches, CoreSources, ProcessSources, HotSpotSources, ManagementSources, OpenJ9Sources}) {
    std::ranges::move(list(), std::back_inserter(all));
  }
  return all;
}

}  // namespace jvm_exporter
