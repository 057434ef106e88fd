#include "hooks/patterns/joint_nfa.h"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "hooks/patterns/compiled.h"

namespace jvm_exporter::patterns {
namespace {

using enum Nfa::State::Kind;

/// A character is read at its first byte.
bool IsContinuation(unsigned char byte) { return (byte & 0xC0) == 0x80; }
std::size_t SymbolOf(unsigned char byte) { return std::min<std::size_t>(byte, kNotAscii); }

}  // namespace

JointNfa::JointNfa(std::span<const Pattern* const> patterns) {
  for (const Pattern* pattern : patterns) {
    const auto number = static_cast<std::uint32_t>(threadless_.size());
    threadless_.push_back(pattern == nullptr ? Verdict::kFixed : Verdict::kNever);
    if (pattern == nullptr) continue;

    const Nfa& nfa = pattern->compiled().nfa;
    const auto base = static_cast<std::uint32_t>(states_.size());
    starts_.push_back(base + nfa.start);
    for (Nfa::State state : nfa.states) {
      state.next += base;
      state.other += base;
      states_.push_back({state, number});
    }
    for (const Tail tail : kTails) {
      std::size_t index = base;
      for (const Prospect prospect : Prospects(nfa, tail)) {
        states_[index++].prospects[static_cast<std::size_t>(tail)] = prospect;
      }
    }
  }
  states_.shrink_to_fit();
}

JointNfa::Threads JointNfa::Start() {
  pending_ = starts_;
  return Close(true);
}

JointNfa::Threads JointNfa::Step(const Threads& threads, unsigned char byte) {
  work_ += threads.size();
  if (IsContinuation(byte)) return threads;
  pending_.clear();
  for (const std::uint32_t thread : threads) {
    if (states_[thread].symbols[SymbolOf(byte)]) pending_.push_back(states_[thread].next);
  }
  return Close(false);
}

JointNfa::Threads JointNfa::Close(bool at_start) {
  Threads threads;
  ++visit_;
  for (; !pending_.empty(); ++work_) {
    const std::uint32_t index = pending_.back();
    pending_.pop_back();
    State& state = states_[index];
    if (std::exchange(state.visit, visit_) == visit_) continue;
    if (state.kind == kRead || state.kind == kAccept) {
      threads.push_back(index);
    } else if (state.kind != kLookaheadEnd && (state.kind != kStart || at_start)) {
      pending_.push_back(state.next);
      if (state.kind == kFork || state.kind == kLookahead) pending_.push_back(state.other);
    }
  }
  std::ranges::sort(threads);
  threads.shrink_to_fit();
  return threads;
}

std::vector<Verdict> JointNfa::Verdicts(const Threads& threads, Tail tail) const {
  std::vector<Verdict> verdicts = threadless_;
  const auto prospect = [&](std::uint32_t thread) { return states_[thread].prospects[static_cast<std::size_t>(tail)]; };
  for (const std::uint32_t thread : threads) {
    if (prospect(thread).can_match) verdicts[states_[thread].pattern] = Verdict::kFixed;
  }
  for (const std::uint32_t thread : threads) {
    Verdict& verdict = verdicts[states_[thread].pattern];
    if (verdict != Verdict::kNever) verdict = std::max(verdict, prospect(thread).at_best);
  }
  return verdicts;
}

std::vector<Verdict> JointNfa::Doubts() const {
  std::vector<Verdict> verdicts = threadless_;
  std::ranges::replace(verdicts, Verdict::kNever, Verdict::kDepends);
  return verdicts;
}

std::array<std::uint8_t, 256> JointNfa::ByteClasses() const {
  std::unordered_set<Symbols> sets;
  for (const State& state : states_) sets.insert(state.symbols);
  std::map<std::vector<bool>, std::uint8_t> numbers;
  std::array<std::uint8_t, 256> classes{};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(i);
    std::vector<bool> memberships = {IsContinuation(byte)};
    for (const Symbols& set : sets) memberships.push_back(set[SymbolOf(byte)]);
    classes[i] = numbers.emplace(std::move(memberships), static_cast<std::uint8_t>(numbers.size())).first->second;
  }
  return classes;
}

}  // namespace jvm_exporter::patterns
