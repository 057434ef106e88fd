#include "hooks/evidence/allocation_sampler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "hooks/evidence/fields.h"
#include "hooks/jvm/jvmti_calls.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {
namespace {

constexpr jvmtiCapabilities kSampling{.can_generate_sampled_object_alloc_events = 1};
/// What the next agent expects to find.
constexpr jint kJvmsInterval = 512 << 10;
constexpr double kLongestInterval = 1 << 28;
/// No finer than so that a whole heap of survivors would be this many samples.
constexpr double kSamplesInAHeap = 8'192;
constexpr std::size_t kLargestInbox = 4'096;
constexpr std::size_t kMostKnownClasses = 1'024;
constexpr Bytes kSmallObject = 64 << 10;

/// At gigabytes a second each sample finds the processor's caches cold, and costs several times as much.
int SamplesInASecond(double interval) { return interval < (8 << 20) ? 200 : 80; }

}  // namespace

AllocationSampler::AllocationSampler(const Scene& scene) : scene_(scene), walker_(scene.jvmti) {}

bool AllocationSampler::Arm(Bytes heap_max) {
  if (armed_) return true;
  if (scene_.jvmti->AddCapabilities(&kSampling) != JVMTI_ERROR_NONE) return false;
  weak_is_strong_ = std::ranges::count(scene_.metrics.heap().pools(), "ZGC Young Generation", &PoolState::name) != 0;
  heap_max_ = heap_max;
  turn_began_ = Clock::now();
  taken_in_turn_ = 0;
  origin_ = turn_began_.time_since_epoch() - elapsed_.load();
  SetInterval(static_cast<double>(heap_max) / kSamplesInAHeap * 4);
  armed_ = true;
  scene_.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
  return true;
}

void AllocationSampler::Disarm() {
  if (!armed_) return;
  elapsed_ = Clock::now().time_since_epoch() - origin_.load();
  armed_ = false;
  scene_.jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
  scene_.jvmti->SetHeapSamplingInterval(kJvmsInterval);
  scene_.jvmti->RelinquishCapabilities(&kSampling);
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) walker_.Forget();
}

double AllocationSampler::ArmedSeconds() const {
  return Seconds(armed_ ? Clock::now().time_since_epoch() - origin_.load() : elapsed_.load());
}

void AllocationSampler::SetInterval(double bytes) {
  interval_ = std::min(std::max(bytes, static_cast<double>(heap_max_) / kSamplesInAHeap), kLongestInterval);
  scene_.jvmti->SetHeapSamplingInterval(static_cast<jint>(interval_.load()));
}

std::vector<Sample> AllocationSampler::Take() {
  if (const double seconds = Seconds(Clock::now() - turn_began_); armed_ && seconds >= 1) {
    turn_began_ = Clock::now();
    SetInterval(interval_ * std::clamp(taken_in_turn_.exchange(0) / seconds / SamplesInASecond(interval_), 0.25, 1.0));
  }
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(inbox_, {}) : std::vector<Sample>();
}

void AllocationSampler::OnAllocation(JNIEnv* env, jthread thread, jobject object, jclass type, Bytes size) {
  if (!armed_) return;
  const double interval = interval_;
  // A burst cannot wait for the next turn.
  const int taken = ++taken_in_turn_;
  if (taken > SamplesInASecond(interval) && taken % 16 == 0) SetInterval(interval * 1.5);
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || inbox_.size() >= kLargestInbox || taken > 4 * SamplesInASecond(0)) return;
  const std::string signature = SignatureOf(scene_.jvmti, type);
  if (!MayKeep(env, type, signature, size)) return;
  // An object is sampled with a chance that grows with its size.
  const double chance = -std::expm1(-static_cast<double>(size) / interval);
  Sample& sample = inbox_.emplace_back(Sample{.object_class = JavaName(signature),
                                              .stack = walker_.Walk(env, thread),
                                              .size = size,
                                              .objects = 1 / chance,
                                              .born = ArmedSeconds(),
                                              .epoch = scene_.metrics.heap().epoch()});
  sample.object = env->NewWeakGlobalRef(object);
  if (sample.object != nullptr) return;
  env->ExceptionClear();
  inbox_.pop_back();
}

bool AllocationSampler::MayKeep(JNIEnv* env, jclass type, const std::string& signature, Bytes size) {
  if (!weak_is_strong_) return true;
  if (is_safe_.size() >= kMostKnownClasses) is_safe_.clear();
  const auto [known, is_new] = is_safe_.try_emplace(signature, true);
  // A dead node of a linked queue reaches all that came after it. Such nodes are not kept in arrays.
  if (is_new && !signature.starts_with('[')) known->second = !HasReferences(scene_.jvmti, env, type);
  if (!known->second || (size > kSmallObject && signature.size() > 2)) return false;
  // Large ones, each of which is sampled, must not use up the allowance of the small.
  if (pinned_ + size > heap_max_ / (size <= kSmallObject ? 16 : 32)) return false;
  pinned_ += size;
  return true;
}

}  // namespace jvm_exporter
