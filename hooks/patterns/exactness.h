#pragma once

#include "hooks/patterns/syntax.h"

namespace jvm_exporter::patterns {

/// Refuses the combinations on which java.util.regex departs from plain backtracking, and so from PCRE2.
void RefuseInexact(const Node& root);

}  // namespace jvm_exporter::patterns
