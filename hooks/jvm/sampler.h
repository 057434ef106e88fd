#pragma once

#include <vector>

#include "hooks/jvm/beans.h"
#include "hooks/jvm/jni.h"
#include "hooks/source/lane.h"

namespace jvm_exporter {

/// The lane of the sources that call the JVM. All of it runs on one agent thread, and may block at a safepoint. It
/// keeps its sources from tipping over a heap that is full.
class Sampler final : public Lane {
 public:
  Sampler(JNIEnv* env, jvmtiEnv* jvmti, const std::vector<SourceSpec>& sources, Parts parts, PauseHook pauses,
          Errand& errand);

 private:
  bool Turn(const std::function<bool()>& turn) override;
  std::unique_ptr<Source> Make(const Way& way, const SourceContext& context) override;
  bool HasRoomToMake() override;
  bool HasRoomToRead(Needs needs) override;
  [[nodiscard]] bool Leaks() const override;

  /// Returns whether a call has run out of heap since it was last asked.
  bool NoteOutOfMemory();
  bool HeapIsFull();

  Jni jni_;
  Beans beans_;
  PauseHook pauses_;
  Errand& errand_;
};

/// Calls java.lang.Runtime's maxMemory, totalMemory or freeMemory, which allocate nothing.
Bytes RuntimeMemory(Jni& jni, const char* method);
Bytes UsedHeap(Jni& jni);

}  // namespace jvm_exporter
