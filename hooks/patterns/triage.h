#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "hooks/patterns/pattern.h"

namespace jvm_exporter {

/// What may follow the known head of a subject.
enum class Tail : std::uint8_t {
  kNothing,
  /// What Java prints for a primitive: one or more of `-.E`, digits, and the letters of NaN, Infinity, true and false.
  kPrimitive,
  /// Any text without `<` and `>`, or none. As a line break fails a match, only a null pattern is kFixed for it.
  kText,
};

/// How a pattern's outcome and the spans of its groups depend on the tail. Each claims less than the one before.
enum class Verdict : std::uint8_t {
  /// It matches with no tail.
  kNever,
  /// Outcome and spans are the same for all tails, and every group but the whole subject ends within the head.
  kFixed,
  /// They are the same for any two tails that differ only in which digits they have.
  kByShape,
  kDepends,
};

/// Judges all the patterns of a file in one pass over a subject's head, so that most need not be tried, and most of the
/// rest only once. In doubt it says kDepends. Its memory is bounded. For one thread at a time.
class Triage {
 public:
  /// A null pattern matches everything. The patterns need not outlive this.
  explicit Triage(std::span<const Pattern* const> patterns);
  ~Triage();

  /// A verdict for each pattern, good until the next call. `head` is valid UTF-8.
  std::span<const Verdict> Judge(std::string_view head, Tail tail);

 private:
  class Automaton;
  std::unique_ptr<Automaton> automaton_;
};

}  // namespace jvm_exporter
