#pragma once

#include "hooks/patterns/syntax.h"

namespace jvm_exporter::patterns {

/// Takes needless work out of the tree of `^.*(?:P).*$`. A match of a whole subject keeps its outcome and its groups.
void Simplify(Node& root);

/// The same pattern, in which a greedy repeat before a literal stops only where that literal is. PCRE2 would try each
/// position, but then it also counts each, whereas it does not count the text that these strides pass over.
Node WithStrides(Node root);

}  // namespace jvm_exporter::patterns
