#include "hooks/source_spec.h"

namespace jvm_exporter {

std::vector<SourceSpec> CoreSources() { return {}; }

}  // namespace jvm_exporter
