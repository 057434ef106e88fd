#include "hooks/evidence/stall_inquiry.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "metrics/incidents/blame.h"
#include "metrics/incidents/stall_log.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

/// A thread shows where it was only from when it stops until the operation is over.
constexpr auto kBetweenPeeks = 250us;
constexpr std::size_t kMostSightings = 8;

}  // namespace

bool StallInquiry::GoesOn() const {
  const Clock::time_point now = Clock::now();
  return scene_.metrics.stall().StalledFor(now) == now - began_;
}

void StallInquiry::Watch(const Latch& end, Clock::time_point due) {
  if (scene_.hotspot == nullptr) return;
  try {
    if (searches_left_ > 0) searches_left_ = operation_.FindStack() ? 0 : searches_left_ - 1;
    Glance();
    while (current_ && FollowHolders() && Clock::now() < due && !end.WaitUntil(Clock::now() + kBetweenPeeks)) {
    }
  } catch (const std::runtime_error&) {
    // What could not be read is unknown.
    searches_left_ = std::max(searches_left_ - 1, 0);
  }
  Publish();
}

void StallInquiry::Glance() {
  const Clock::time_point now = Clock::now();
  const Clock::duration stalled = scene_.metrics.stall().StalledFor(now).value_or(0s);
  if (stalled == 0s || std::exchange(began_, now - stalled) != now - stalled) current_.reset();
  if (stalled == 0s) return;
  const WallTime time = std::chrono::system_clock::now();
  const std::string operation = operation_.Name();
  if (!GoesOn()) return;
  const bool is_new = !current_;
  if (is_new) current_ = Sighting{};
  current_->time = time;
  current_->lasted = stalled;
  if (!operation.empty()) current_->operation = operation;
  // Inside a collection every thread has stopped. Nor does one start to hold the others up later.
  if (!is_new || scene_.metrics.heap().epoch() % 2 == 1) return;
  if (!threads_) threads_.emplace(scene_.hotspot->structs());
  const std::vector<VmThreads::Straggler> stragglers = threads_->Stragglers();
  // A search that has outlasted the stall has found bystanders.
  if (!GoesOn()) return;
  for (const VmThreads::Straggler& thread : stragglers) {
    current_->holders.push_back({thread});
    if (!thread.in_java) current_->holders.back().method = threads_->LastMethod(thread);
  }
}

bool StallInquiry::FollowHolders() {
  bool any = false;
  for (Holder& holder : current_->holders) {
    if (holder.has_stopped) continue;
    if (GoesOn() && threads_->IsAsItWas(holder.thread)) {
      holder.held = Clock::now() - began_;
      any = any || holder.thread.in_java;
      continue;
    }
    holder.has_stopped = true;
    if (!holder.thread.in_java) continue;
    // Compiled code that ends in a trap, not at a poll, leaves its frame behind until the operation is over.
    const std::optional<Frame> last = threads_->LastMethod(holder.thread);
    holder.method = threads_->MethodOfStop(holder.thread);
    if (!holder.method && GoesOn()) holder.method = last;
  }
  return any;
}

void StallInquiry::Publish() {
  std::optional<std::string> ongoing;
  if (current_ && GoesOn() && Clock::now() - began_ >= StallLog::kShortestIncident) {
    const Suspects suspects = Describe(*current_);
    ongoing = suspects.empty() ? "" : suspects[0].text;
  }
  scene_.metrics.casebook().SetOngoingStall(std::move(ongoing));
  if (!current_) return;
  const std::scoped_lock lock(mutex_);
  if (seen_.size() == kMostSightings) seen_.pop_front();
  seen_.push_back(*current_);
}

void StallInquiry::Pursue(const Turn& turn) {
  scene_.metrics.casebook().ExplainStallsFromOutside();
  std::vector<Event> stalls;
  std::ranges::copy_if(turn.news, std::back_inserter(stalls),
                       [](const Event& one) { return std::holds_alternative<StallEvent>(one.what); });
  std::vector<Event> all = std::exchange(last_news_, stalls);
  all.insert(all.end(), stalls.begin(), stalls.end());
  for (const Event& incident : all) {
    const auto& stall = std::get<StallEvent>(incident.what);
    Suspects suspects;
    if (stall.from_outside) {
      suspects.push_back(Casebook::Outside());
    } else {
      const std::scoped_lock lock(mutex_);
      for (const Sighting& sighting : seen_) {
        const WallTime end = incident.latest_time();
        if (sighting.time <= end && sighting.time > end - std::min<WallTime::duration>(stall.duration, 1s))
          suspects = Describe(sighting);
      }
    }
    if (!suspects.empty()) scene_.metrics.casebook().Attach(incident.sequence, std::move(suspects));
  }
}

Suspects StallInquiry::Describe(const Sighting& sighting) {
  Suspects suspects;
  const std::string operation = sighting.operation.empty() ? "a safepoint" : sighting.operation;
  for (const Holder& holder : sighting.holders) {
    if (suspects.size() + 1 == kMostSuspects) break;
    if (holder.held < sighting.lasted / 2) continue;
    const std::string word = LeadingWord(holder.thread.name);
    const char* doing = holder.thread.in_disk_wait ? "waiting for a disk"
                        : holder.thread.in_java    ? "running Java code"
                                                   : "in the JVM's own code";
    suspects.push_back({.kind = "holder",
                        .text = ("thread " + word)
                                    .append(" held up ")
                                    .append(operation)
                                    .append(holder.method ? " in " + holder.method->Text() : ""),
                        .place = holder.method,
                        .facts = {{"thread", word}, {"doing", doing}}});
  }
  if (!sighting.operation.empty()) {
    suspects.push_back(
        {.kind = "operation", .text = "the VM operation " + operation, .facts = {{"operation", operation}}});
  }
  return suspects;
}

}  // namespace jvm_exporter
