#include "hooks/management/sampler.h"

#include <algorithm>
#include <exception>
#include <string>
#include <utility>

#include "hooks/start_up_warnings.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kLongestBackoff = 60s;

/// Has no values: the age of its feed is the time since the sampler last got through all that was due.
class Heartbeat final : public Source {
  void Read(Snapshot& /*out*/) override {}
};

}  // namespace

Bytes RuntimeMemory(Jni& jni, const char* method) {
  const LocalFrame frame(jni);
  return jni.Call<jlong>(jni.CallStatic<jobject>("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;"), method,
                         "()J");
}

Sampler::Sampler(JNIEnv* env, jvmtiEnv* jvmti, Parts parts)
    : jni_(env, jvmti), beans_(jni_), parts_(parts), heartbeat_(parts.metrics.AddFeed("sampler")) {
  std::vector<SourceSpec> specs = AllSources();
  // What needs no JVM comes first, so that it is there even if the JVM stops at once.
  std::ranges::stable_partition(specs, [](const SourceSpec& spec) { return spec.runs == Runs::kAtScrape; });
  for (SourceSpec& spec : specs) {
    const std::string name(spec.name);
    if (spec.runs == Runs::kHook || !parts.settings.at(name).enabled) continue;
    jobs_.push_back({std::move(spec), parts.metrics.AddFeed(name)});
  }
}

void Sampler::Tick() {
  bool had_room = true;
  for (Job& job : jobs_) {
    job.wait = std::max(job.wait - 1s, 0s);
    if (job.done || job.wait > 0s) continue;
    if (parts_.death.IsOpen()) return;
    try {
      if (!Run(job)) had_room = false;
    } catch (const std::exception& error) {
      job.feed.Fail(error.what());
      BackOff(job);
    }
    // The hook that reports these may be switched off.
    if (jni_.TakeOutOfMemory()) {
      parts_.metrics.heap().room().NoteOutOfMemory();
      had_room = false;
    }
  }
  // A JVM that is ending fails calls for no reason that anyone needs to hear.
  if (had_room && !parts_.death.IsOpen() && !std::exchange(warned_, true)) WarnOfStartUpTrouble(parts_.metrics);
  Heartbeat heartbeat;
  heartbeat_.Refresh(heartbeat);
}

bool Sampler::Run(Job& job) {
  const LocalFrame frame(jni_);
  if (!job.source && !Make(job)) {
    job.feed.Fail("the heap is too full to start this collector");
    return false;
  }
  if (!job.source) return true;
  // Asked first, because a source that does not always allocate relies on the answer being fresh.
  if (HeapIsFull() && job.allocates) return false;
  Read(job);
  return true;
}

bool Sampler::Make(Job& job) {
  const SourceContext context{parts_.metrics, jni_,          beans_,
                              parts_.hotspot, parts_.pauses, parts_.settings.find(job.spec.name)->second};
  Runs runs = job.spec.runs;
  if (runs != Runs::kAtScrape && !HasRoomToMake()) return false;
  std::unique_ptr<Source> source = job.spec.make(context);
  if (!source && job.spec.make_otherwise != nullptr) {
    if (!HasRoomToMake()) return false;
    runs = Runs::kSampled;
    source = job.spec.make_otherwise(context);
  }
  job.allocates = runs == Runs::kSampledOnHeap;
  const bool would_leak = parts_.metrics.heap().freeing() == Freeing::kNever && job.allocates;
  if (source && runs == Runs::kAtScrape) {
    job.feed.ReadAtScrape(std::move(source));
  } else if (source && (!would_leak || source->period() == Source::kOnce)) {
    job.source = std::move(source);
  } else {
    job.feed.Withdraw();
  }
  job.done = !job.source;
  return true;
}

void Sampler::Read(Job& job) {
  const bool succeeded = job.feed.Refresh(*job.source);
  if (job.source->period() != Source::kOnce) {
    job.wait = job.source->period();
  } else if (succeeded) {
    job.done = true;
  } else {
    BackOff(job);
  }
}

void Sampler::BackOff(Job& job) {
  job.wait = std::exchange(job.backoff, std::min(job.backoff * 2, kLongestBackoff));
  // Each try may allocate, and Epsilon would never give that back.
  job.done = parts_.metrics.heap().freeing() == Freeing::kNever;
}

bool Sampler::HeapIsFull() {
  HeapModel& heap = parts_.metrics.heap();
  if (heap.IsFull()) heap.JudgeRoom(UsedHeap(), RuntimeMemory(jni_, "maxMemory"));
  return heap.IsFull();
}

// Making a source initialises classes, and one that runs out of memory then stays broken, for the application too. So
// this also refuses a heap that is filling, or that was full before the agent was attached.
bool Sampler::HasRoomToMake() {
  return !HeapIsFull() && HeapRoom::IsAmple(UsedHeap(), RuntimeMemory(jni_, "maxMemory"));
}

Bytes Sampler::UsedHeap() {
  const Bytes total = RuntimeMemory(jni_, "totalMemory");
  return total - RuntimeMemory(jni_, "freeMemory");
}

}  // namespace jvm_exporter
