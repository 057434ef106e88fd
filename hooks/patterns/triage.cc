#include "hooks/patterns/triage.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "hooks/patterns/joint_nfa.h"

namespace jvm_exporter {
namespace {

using patterns::JointNfa;
using Threads = JointNfa::Threads;

/// Past this, all states are forgotten.
constexpr std::size_t kMaxBytes = std::size_t{8} << 20;
/// What a state takes in the containers and the allocator, beside its arrays.
constexpr std::size_t kStateOverhead = 256;
/// The states of the NFA that one head may visit, at about 10 ns each.
constexpr std::uint64_t kMaxWork = 1'000'000;
constexpr std::size_t kMaxRememberedHead = 4096;

struct ThreadsHash {
  std::size_t operator()(const Threads& threads) const {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(threads.data()), std::span(threads).size_bytes()});
  }
};

}  // namespace

/// A DFA whose states are made as heads reach them.
class Triage::Automaton {
 public:
  explicit Automaton(std::span<const Pattern* const> patterns)
      : nfa_(patterns),
        doubts_(nfa_.Doubts()),
        classes_(nfa_.ByteClasses()),
        width_(std::ranges::max(classes_) + std::size_t{1}) {}

  std::span<const Verdict> Judge(std::string_view head, Tail tail) {
    if (!last_row_ || head != last_head_) {
      last_row_.reset();
      const std::optional<Row> row = Walk(head);
      if (!row) return doubts_;
      if (head.size() > kMaxRememberedHead) return VerdictsAt(*row, tail);
      last_head_ = head;
      last_row_ = row;
    }
    return VerdictsAt(*last_row_, tail);
  }

 private:
  /// Stands for a state: where its transitions begin.
  using Row = std::uint32_t;
  static constexpr Row kStart = 0, kUnknown = std::numeric_limits<Row>::max();

  struct State {
    /// A key of `rows_`.
    const Threads* threads;
    /// Empty until they are asked for.
    std::array<std::vector<Verdict>, patterns::kTails.size()> verdicts;
  };

  std::optional<Row> Walk(std::string_view head) {
    if (states_.empty() || !intact_) Forget();
    const std::uint64_t work_limit = nfa_.work() + kMaxWork;
    Row row = kStart;
    for (const unsigned char byte : head) {
      Row next = transitions_[row + classes_[byte]];
      if (next == kUnknown) [[unlikely]] {
        if (nfa_.work() > work_limit) return std::nullopt;
        next = Explore(row, byte);
      }
      row = next;
    }
    return row;
  }

  Row Explore(Row from, unsigned char byte) {
    Threads threads = nfa_.Step(*states_[from / width_].threads, byte);
    if (bytes_ > kMaxBytes) {
      Forget();
      return Intern(std::move(threads));
    }
    const Row to = Intern(std::move(threads));
    transitions_[from + classes_[byte]] = to;
    return to;
  }

  Row Intern(Threads threads) {
    const auto [entry, added] = rows_.try_emplace(std::move(threads), static_cast<Row>(transitions_.size()));
    if (added) {
      intact_ = false;
      transitions_.resize(transitions_.size() + width_, kUnknown);
      states_.push_back({&entry->first});
      intact_ = true;
      bytes_ += kStateOverhead + std::span(entry->first).size_bytes() + width_ * sizeof(Row);
    }
    return entry->second;
  }

  void Forget() {
    states_.clear();
    rows_.clear();
    transitions_.clear();
    bytes_ = 0;
    Intern(nfa_.Start());
  }

  std::span<const Verdict> VerdictsAt(Row row, Tail tail) {
    State& state = states_[row / width_];
    std::vector<Verdict>& verdicts = state.verdicts[static_cast<std::size_t>(tail)];
    if (verdicts.empty()) {
      verdicts = nfa_.Verdicts(*state.threads, tail);
      bytes_ += verdicts.size();
    }
    return verdicts;
  }

  JointNfa nfa_;
  std::vector<Verdict> doubts_;
  std::array<std::uint8_t, 256> classes_;
  std::size_t width_;

  std::unordered_map<Threads, Row, ThreadsHash> rows_;
  std::vector<State> states_;
  std::vector<Row> transitions_;
  std::size_t bytes_ = 0;
  /// False if memory ran out with a state half made.
  bool intact_ = true;

  std::string last_head_;
  std::optional<Row> last_row_;
};

Triage::Triage(std::span<const Pattern* const> patterns) : automaton_(std::make_unique<Automaton>(patterns)) {}

Triage::~Triage() = default;

std::span<const Verdict> Triage::Judge(std::string_view head, Tail tail) { return automaton_->Judge(head, tail); }

}  // namespace jvm_exporter
