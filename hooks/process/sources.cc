#include "hooks/source_spec.h"

namespace jvm_exporter {

std::vector<SourceSpec> ProcessSources() { return {}; }

}  // namespace jvm_exporter
