#include "hooks/source_spec.h"

namespace jvm_exporter {

std::vector<SourceSpec> OpenJ9Sources() { return {}; }

}  // namespace jvm_exporter
