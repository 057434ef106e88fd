#include "hooks/mbeans/crew.h"

#include <stdexcept>
#include <utility>

namespace jvm_exporter {
namespace {

constexpr std::size_t kMostLeftBehind = 64;
/// For what is no one bean's, such as a query of the server.
constexpr std::chrono::seconds kLongestStep{20};

}  // namespace

void Crew::InTheJvm(const std::function<void()>& call) {
  stall_.Enter(StallClock::Clock::now());
  const std::unique_ptr<StallClock, void (*)(StallClock*)> leave(&stall_, [](StallClock* clock) { clock->Leave(); });
  call();
}

std::shared_ptr<Hand> Crew::HandForAJob(Jni& jni) {
  if (const std::scoped_lock lock(mutex_); hand_) return hand_;
  std::erase_if(left_behind_, [](const auto& hand) { return hand->has_ended(); });
  if (left_behind_.size() >= kMostLeftBehind) throw std::runtime_error("64 getters hang, and no more will be tried");
  std::shared_ptr<Hand> hired;
  InTheJvm([&] { hired = Hand::Hire(jni); });
  const std::scoped_lock lock(mutex_);
  if (is_disbanded_) hired->Dismiss();
  return hand_ = hired;
}

std::shared_ptr<const Hand> Crew::Run(Jni& jni, Hand::Job job, const GivesUp& gives_up) {
  const std::shared_ptr<Hand> hand = HandForAJob(jni);
  hand->Begin(std::move(job));
  std::int32_t last = -1;
  std::chrono::milliseconds waited{};
  while (!hand->Await(kGlance)) {
    if (is_disbanded_) throw std::runtime_error("the JVM is ending");
    InTheJvm([&] { jni.env()->ExceptionOccurred(); });
    const std::int32_t position = hand->position();
    waited = std::exchange(last, position) == position ? waited + kGlance : std::chrono::milliseconds{};
    if (position < 0 ? waited < kLongestStep : !gives_up || !gives_up(position, waited)) continue;
    Relieve();
    left_behind_.push_back(hand);
    if (position < 0) throw std::runtime_error("the MBeanServer does not answer");
    return hand;
  }
  return nullptr;
}

void Crew::Relieve() {
  const std::scoped_lock lock(mutex_);
  if (hand_) std::exchange(hand_, nullptr)->Dismiss();
}

void Crew::Disband() {
  is_disbanded_ = true;
  Relieve();
}

}  // namespace jvm_exporter
