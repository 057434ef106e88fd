#include "hooks/management/sampler.h"

#include <algorithm>
#include <exception>
#include <string>
#include <utility>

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
  for (Job& job : jobs_) {
    job.wait = std::max(job.wait - 1s, 0s);
    if (job.done || job.wait > 0s) continue;
    if (parts_.death.IsOpen()) return;
    try {
      const bool heap_is_full = HeapIsFull();
      const bool needs_heap = job.source ? job.allocates : job.spec.runs != Runs::kAtScrape;
      if (heap_is_full && needs_heap) continue;
      const LocalFrame frame(jni_);
      if (!job.source) Make(job);
      if (job.source) Read(job);
    } catch (const std::exception& error) {
      job.feed.Fail(error.what());
      BackOff(job);
    }
  }
  Heartbeat heartbeat;
  heartbeat_.Refresh(heartbeat);
}

void Sampler::Make(Job& job) {
  const SourceContext context{parts_.metrics, jni_,          beans_,
                              parts_.hotspot, parts_.pauses, parts_.settings.find(job.spec.name)->second};
  Runs runs = job.spec.runs;
  std::unique_ptr<Source> source = job.spec.make(context);
  if (!source && job.spec.make_otherwise != nullptr) {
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
  if (heap.IsFull()) {
    const Bytes total = RuntimeMemory(jni_, "totalMemory");
    heap.JudgeRoom(total - RuntimeMemory(jni_, "freeMemory"), RuntimeMemory(jni_, "maxMemory"));
  }
  return heap.IsFull();
}

}  // namespace jvm_exporter
