#include "metrics/incidents/casebook.h"

#include <algorithm>
#include <utility>

#include "metrics/catalog/runtime.h"

namespace jvm_exporter {

Casebook::Case& Casebook::Open(std::uint64_t sequence) {
  if (!cases_.contains(sequence)) {
    const std::vector<Event> kept = events_.Incidents();
    std::erase_if(cases_,
                  [&](const auto& one) { return !std::ranges::binary_search(kept, one.first, {}, &Event::sequence); });
  }
  ++edition_;
  return cases_[sequence];
}

void Casebook::Attach(std::uint64_t sequence, std::shared_ptr<const Suspects> suspects) {
  const std::scoped_lock lock(mutex_);
  Open(sequence).suspects.swap(suspects);
}

void Casebook::Attach(std::uint64_t sequence, Suspects suspects) {
  Attach(sequence, std::make_shared<const Suspects>(std::move(suspects)));
}

void Casebook::AttachVictim(std::uint64_t sequence, Suspect victim) {
  auto shared = std::make_shared<const Suspect>(std::move(victim));
  const std::scoped_lock lock(mutex_);
  Open(sequence).victim.swap(shared);
}

const Suspect& Casebook::Outside() {
  static const auto* const outside = new Suspect{
      "outside", "the whole process was held from outside: SIGSTOP, a frozen cgroup, swap or a starved machine"};
  return *outside;
}

void Casebook::Clear() {
  explains_stalls_ = false;
  SetProfile({});
  const std::scoped_lock lock(mutex_);
  cases_.clear();
  ongoing_stall_.reset();
  ++edition_;
}

Casebook::Case Casebook::Find(std::uint64_t sequence) const {
  const std::scoped_lock lock(mutex_);
  const auto found = cases_.find(sequence);
  return found != cases_.end() ? found->second : Case{};
}

Suspects Casebook::Of(std::uint64_t sequence) const {
  const Case found = Find(sequence);
  Suspects all = found.suspects ? *found.suspects : Suspects{};
  if (found.victim) all.push_back(*found.victim);
  return all;
}

std::uint64_t Casebook::edition() const {
  const std::scoped_lock lock(mutex_);
  return edition_;
}

void Casebook::SetOngoingStall(std::optional<std::string> suspect) {
  const std::scoped_lock lock(mutex_);
  ongoing_stall_.swap(suspect);
}

std::optional<std::string> Casebook::ongoing_stall() const {
  const std::scoped_lock lock(mutex_);
  return ongoing_stall_;
}

void Casebook::SetProfile(HeapProfile profile) {
  auto shared = std::make_shared<const HeapProfile>(std::move(profile));
  const std::scoped_lock lock(mutex_);
  profile_.swap(shared);
}

std::shared_ptr<const HeapProfile> Casebook::profile() const {
  const std::scoped_lock lock(mutex_);
  return profile_;
}

void Casebook::AddTo(Snapshot& out) const {
  const std::optional<std::string> stall = ongoing_stall();
  if (stall && !stall->empty()) out.Add(family::kIncidentSuspect, {StallEvent::kType, *stall}, 1);
  if (edition() == 0 && !explains_stalls_) return;
  std::map<std::string_view, Event> latest;
  for (const Event& incident : events_.Incidents()) {
    Event& kept = latest.try_emplace(incident.type(), incident).first->second;
    if (incident.latest_time() >= kept.latest_time()) kept = incident;
  }
  if (stall) latest.erase(StallEvent::kType);
  for (const auto& [type, incident] : latest) {
    const Case found = Find(incident.sequence);
    const Suspect* top = found.suspects && !found.suspects->empty() ? found.suspects->data() : found.victim.get();
    const auto* stop = std::get_if<StallEvent>(&incident.what);
    if (explains_stalls_ && stop != nullptr && stop->from_outside) top = &Outside();
    if (top != nullptr) out.Add(family::kIncidentSuspect, {type, top->text}, 1);
  }
}

}  // namespace jvm_exporter
