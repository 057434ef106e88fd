#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "metrics/incidents/event_store.h"
#include "metrics/incidents/suspect.h"

namespace jvm_exporter {

/// The evidence of the incidents that are in a store. Thread-safe, and never holds its lock for more than a copy; but
/// it allocates, so it is not for a GC pause.
class Casebook final : public Scrapeable {
 public:
  /// `events` must outlive this object.
  explicit Casebook(const EventStore& events) : events_(events) {}

  /// Replaces the suspects of the incident with that sequence number.
  void Attach(std::uint64_t sequence, std::shared_ptr<const Suspects> suspects);
  void Attach(std::uint64_t sequence, Suspects suspects);
  /// The victim ranks after them all, since it need not be to blame.
  void AttachVictim(std::uint64_t sequence, Suspect victim);

  /// From now until `Clear`, a stall from outside has its suspect as soon as it is in the store. The scrape that waited
  /// for the process to go on is answered before any inquiry has had its turn.
  void ExplainStallsFromOutside() { explains_stalls_ = true; }
  static const Suspect& Outside();

  void Clear();

  [[nodiscard]] Suspects Of(std::uint64_t sequence) const;
  /// Rises with each change of the above.
  [[nodiscard]] std::uint64_t edition() const;

  /// A stall is an incident only once it is over. Until then this stands for the latest: the text of its top suspect,
  /// or an empty one if that is unknown.
  void SetOngoingStall(std::optional<std::string> suspect);
  [[nodiscard]] std::optional<std::string> ongoing_stall() const;

  void SetProfile(HeapProfile profile);
  /// Never null.
  [[nodiscard]] std::shared_ptr<const HeapProfile> profile() const;

  /// The top suspect of the latest incident of each type.
  void AddTo(Snapshot& out) const override;

 private:
  struct Case {
    std::shared_ptr<const Suspects> suspects;
    std::shared_ptr<const Suspect> victim;
  };

  [[nodiscard]] Case Find(std::uint64_t sequence) const;
  /// Needs the lock. It drops the cases whose incidents have gone.
  Case& Open(std::uint64_t sequence);

  const EventStore& events_;
  mutable std::mutex mutex_;
  std::map<std::uint64_t, Case> cases_;
  std::atomic<bool> explains_stalls_ = false;
  std::uint64_t edition_ = 0;
  std::optional<std::string> ongoing_stall_;
  std::shared_ptr<const HeapProfile> profile_ = std::make_shared<HeapProfile>();
};

}  // namespace jvm_exporter
