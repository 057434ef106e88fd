#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hooks/rules/explanation.h"
#include "hooks/rules/rule_set.h"
#include "hooks/rules/selection.h"
#include "hooks/rules/series_table.h"

namespace jvm_exporter {

inline void Prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC drops a loop that does nothing else.
  asm volatile("");
}

/// What all the beans under one file share.
struct Rulebook {
  /// All three must outlive it.
  Rulebook(const MBeanOptions& options, const SeriesTable::Options& naming, Failures& failures)
      : options(options), failures(failures), selection(options), rules(options), table(naming, failures) {}

  const MBeanOptions& options;
  Failures& failures;
  Selection selection;
  RuleSet rules;
  SeriesTable table;
  /// While it is set, every attribute is read.
  Explanation* explanation = nullptr;
};

/// One MBean: which of its attributes are worth reading, and what the rules made of each value, so that they are
/// applied again only when that could change.
class Bean {
 public:
  struct Request {
    std::int32_t attribute;
    bool makes_label = false;
  };

  /// `book` must outlive it.
  Bean(std::string name, Rulebook& book) : name_(std::move(name)), book_(book) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::span<const Request> requests() const { return requests_; }
  /// Whether there is nothing to read of it and nothing to show.
  [[nodiscard]] bool is_idle() const { return requests_.empty() && customizer_ == nullptr; }
  [[nodiscard]] std::size_t remembered() const { return leaves_.size(); }

  /// Forgets all that it knew.
  void Describe(std::shared_ptr<const Attributes> attributes);

  /// Takes what its requests gave. A series whose value is not among that is withdrawn.
  void Update(std::vector<Finding>& findings);
  void Withdraw() { leaves_.clear(); }

  /// Has the processor fetch what Update will touch, which is cold after the time between two scrapes. The second
  /// follows pointers in what the first fetches.
  void PrefetchLeaves() const {
    for (const Leaf& leaf : FirstLeaves()) {
      Prefetch(&leaf);
      Prefetch(&leaf.defect);
    }
  }
  void PrefetchRows() const {
    for (const Leaf& leaf : FirstLeaves()) Prefetch(leaf.row.get());
  }

 private:
  /// One value of an attribute.
  struct Leaf {
    std::int32_t attribute = 0;
    Hold hold = Hold::kNone;
    Value::Kind kind = Value::Kind::kText;
    bool has_own_number = false;
    double factor = 1;
    SeriesTable::Row row{};
    std::shared_ptr<const Nesting> nesting{};
    /// The text or the shape for which the decision holds.
    std::string key{};
    /// The rule that failed it, and how.
    std::unique_ptr<std::pair<std::string, std::string>> defect{};
  };

  [[nodiscard]] std::span<const Leaf> FirstLeaves() const {
    return std::span(leaves_).first(std::min<std::size_t>(leaves_.size(), 16));
  }
  void Customize(std::vector<Finding>& findings);
  void TakeOther(const Finding& finding);
  void Refresh(Leaf& leaf, const Value& value);
  void Decide(Leaf& leaf, const Value& value);
  void Drop(std::int32_t attribute);
  void ExplainWhatGaveNothing(std::span<const Finding> findings);
  [[nodiscard]] Place PlaceOf(std::int32_t attribute, const Nesting* nesting);

  std::string name_;
  Rulebook& book_;
  /// The bean's own, and then the customizer's extra metrics.
  std::shared_ptr<const Attributes> attributes_;
  std::vector<Request> requests_;
  std::vector<Leaf> leaves_;
  const Customizer* customizer_ = nullptr;
  Properties labels_;
  /// Only during a call: it takes several times the room of the text.
  std::unique_ptr<ObjectName> parsed_;
};

}  // namespace jvm_exporter
