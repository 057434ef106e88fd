#pragma once

#include <cstddef>

#include "hooks/patterns/matcher.h"
#include "hooks/patterns/nfa.h"
#include "hooks/patterns/pattern.h"
#include "hooks/patterns/syntax.h"

namespace jvm_exporter {

struct Pattern::Compiled {
  patterns::Nfa nfa;
  patterns::Matcher matcher;
  std::size_t group_count;
  patterns::GroupNames names;
};

}  // namespace jvm_exporter
