#include "hooks/jvm/sampler.h"

namespace jvm_exporter {

Bytes RuntimeMemory(Jni& jni, const char* method) {
  const LocalFrame frame(jni);
  return jni.Call<jlong>(jni.CallStatic<jobject>("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;"), method,
                         "()J");
}

Sampler::Sampler(JNIEnv* env, jvmtiEnv* jvmti, const std::vector<SourceSpec>& sources, Parts parts, PauseHook pauses,
                 Errand& errand)
    : Lane("sampler", sources, parts), jni_(env, jvmti), beans_(jni_), pauses_(pauses), errand_(errand) {}

bool Sampler::Turn(const std::function<bool()>& turn) {
  try {
    const LocalFrame frame(jni_);
    const bool had_room = turn();
    return !NoteOutOfMemory() && had_room;
  } catch (const std::exception&) {
    NoteOutOfMemory();
    throw;
  }
}

// The hook that reports these may be switched off.
bool Sampler::NoteOutOfMemory() {
  const bool ran_out = jni_.TakeOutOfMemory();
  if (ran_out) parts().metrics.heap().room().NoteOutOfMemory();
  return ran_out;
}

std::unique_ptr<Source> Sampler::Make(const Way& way, const SourceContext& context) {
  return way.calls_jvm() ? std::get<Way::JvmMaker>(way.make)({context, jni_, beans_, pauses_, errand_})
                         : Lane::Make(way, context);
}

// Making a source initialises classes, and one that runs out of memory then stays broken, for the application too. So
// this also refuses a heap that is filling, or that was full before the agent was attached.
bool Sampler::HasRoomToMake() {
  return !HeapIsFull() && HeapRoom::IsAmple(UsedHeap(jni_), RuntimeMemory(jni_, "maxMemory"));
}

// The heap is judged in any case, because a source that does not always allocate relies on the answer being fresh.
bool Sampler::HasRoomToRead(Needs needs) { return !HeapIsFull() || needs != Needs::kJavaHeap; }

bool Sampler::Leaks() const { return parts().metrics.heap().freeing() == Freeing::kNever; }

bool Sampler::HeapIsFull() {
  HeapModel& heap = parts().metrics.heap();
  if (heap.IsFull()) heap.JudgeRoom(UsedHeap(jni_), RuntimeMemory(jni_, "maxMemory"));
  return heap.IsFull();
}

Bytes UsedHeap(Jni& jni) {
  const Bytes total = RuntimeMemory(jni, "totalMemory");
  return total - RuntimeMemory(jni, "freeMemory");
}

}  // namespace jvm_exporter
