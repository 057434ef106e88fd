#pragma once

#include <vector>

#include "hooks/patterns/nfa.h"
#include "hooks/patterns/triage.h"

namespace jvm_exporter::patterns {

/// What it means for the verdict that a head can end in a certain state.
struct Prospect {
  /// Some tail leads from there to a match. With no such state, the verdict is kNever.
  bool can_match = false;
  /// Otherwise it is the weakest of these.
  Verdict at_best = Verdict::kFixed;
};

/// One for each state, of which only those that read or accept count.
std::vector<Prospect> Prospects(const Nfa& nfa, Tail tail);

}  // namespace jvm_exporter::patterns
