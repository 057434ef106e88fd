#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hooks/patterns/nfa.h"
#include "hooks/patterns/prospects.h"
#include "hooks/patterns/triage.h"

namespace jvm_exporter::patterns {

inline constexpr std::array kTails = {Tail::kNothing, Tail::kPrimitive, Tail::kText};

/// The automata of many patterns, run side by side over bytes of UTF-8. For one thread at a time.
class JointNfa {
 public:
  /// The states that read or accept, and that some text leads to, in order.
  using Threads = std::vector<std::uint32_t>;

  explicit JointNfa(std::span<const Pattern* const> patterns);

  Threads Start();
  Threads Step(const Threads& threads, unsigned char byte);
  [[nodiscard]] std::vector<Verdict> Verdicts(const Threads& threads, Tail tail) const;

  /// Numbers the bytes from 0, with one number for those that Step cannot tell apart.
  [[nodiscard]] std::array<std::uint8_t, 256> ByteClasses() const;
  /// The verdicts that hold for any subject.
  [[nodiscard]] std::vector<Verdict> Doubts() const;
  /// How many states it has visited so far.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct State : Nfa::State {
    std::uint32_t pattern = 0;
    std::array<Prospect, kTails.size()> prospects;
    /// The last call of Close that came here.
    std::uint64_t visit = 0;
  };

  /// Follows the states in `pending_` as far as they go without reading.
  Threads Close(bool at_start);

  std::vector<State> states_;
  std::vector<std::uint32_t> starts_, pending_;
  /// The verdicts where there is no thread: kNever, or kFixed for a null pattern.
  std::vector<Verdict> threadless_;
  std::uint64_t visit_ = 0, work_ = 0;
};

}  // namespace jvm_exporter::patterns
