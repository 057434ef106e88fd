#include "hooks/source_spec.h"

namespace jvm_exporter {

std::vector<SourceSpec> ManagementSources() { return {}; }

}  // namespace jvm_exporter
