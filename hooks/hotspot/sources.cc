#include "hooks/source_spec.h"

namespace jvm_exporter {

std::vector<SourceSpec> HotSpotSources() { return {}; }

}  // namespace jvm_exporter
