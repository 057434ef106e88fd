#pragma once

#include "hooks/patterns/syntax.h"

namespace jvm_exporter::patterns {

/// Takes needless work out of the tree of `^.*(?:P).*$`. A match of a whole subject keeps its outcome and its groups.
void Simplify(Node& root);

}  // namespace jvm_exporter::patterns
