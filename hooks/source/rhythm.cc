#include "hooks/source/rhythm.h"

#include <algorithm>
#include <new>
#include <utility>

namespace jvm_exporter {

void Rhythm::Run(const Turn& turn, const std::function<void(Clock::time_point)>& between) {
  const auto attempt = [](const auto& work) {
    try {
      work();
    } catch (const std::bad_alloc&) {
      return;
    }
  };
  {
    const std::scoped_lock lock(mutex_);
    last_full_ = Clock::now() - kLongestRest;
  }
  Clock::time_point next_beat, needed;
  for (bool in_full = true; AwaitTurn(next_beat, needed, in_full);) {
    attempt([&] { needed = turn(in_full); });
    next_beat = Clock::now() + beat_;
    if (in_full) {
      std::unique_lock lock(mutex_);
      last_full_ = next_beat - beat_;
      const bool was_asked = std::exchange(is_asked_, false);
      lock.unlock();
      if (was_asked) answered_.Ring();
    }
    if (between) attempt([&] { between(next_beat); });
  }
}

bool Rhythm::AwaitTurn(Clock::time_point next_beat, Clock::time_point needed, bool& in_full) {
  for (;;) {
    const Bell::Count rings = changed_.count();
    std::unique_lock lock(mutex_);
    if (has_ended_) return false;
    // Not the next beat, if the last turn was only a part: the JVM may have changed just after it.
    const Clock::time_point full = is_asked_ ? asked_at_ : last_full_ + (at_rest_ ? kLongestRest : beat_);
    const Clock::time_point due = std::min(full, std::max(needed, next_beat));
    lock.unlock();
    const Clock::time_point now = Clock::now();
    in_full = now >= full;
    if (now >= due) return true;
    changed_.Await(rings, due);
  }
}

void Rhythm::End() {
  {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
  }
  changed_.Ring();
}

void Rhythm::SetAtRest(bool at_rest) {
  std::unique_lock lock(mutex_);
  const bool wakes = std::exchange(at_rest_, at_rest) && !at_rest;
  lock.unlock();
  if (wakes) changed_.Ring();
}

void Rhythm::Ask() {
  std::unique_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  // A lane that is late for its beat is just back from a rest, or else blocked, and then only one scrape waits for it.
  if (is_asked_ || has_ended_ || now < last_full_ + kFresh + (at_rest_ ? Clock::duration() : beat_)) return;
  is_asked_ = true;
  asked_at_ = now;
  lock.unlock();
  changed_.Ring();
}

void Rhythm::AwaitAnswer(Clock::duration patience) const {
  for (;;) {
    const Bell::Count rings = answered_.count();
    std::unique_lock lock(mutex_);
    const Clock::time_point deadline = asked_at_ + patience;
    if (!is_asked_ || Clock::now() >= deadline) return;
    lock.unlock();
    answered_.Await(rings, deadline);
  }
}

}  // namespace jvm_exporter
