#pragma once

#include <functional>

#include "hooks/jvm/jni.h"

namespace jvm_exporter {

/// Starts a JVMTI agent thread, which unlike an attached thread is hidden from the application and from thread counts.
/// Nothing ever waits for it. `name` is a literal of at most 15 characters. Throws if the thread cannot be started.
void StartAgentThread(Jni& jni, const char* name, std::function<void(JNIEnv*)> body);

struct AgentThreads {
  int started;
  int live;
};

AgentThreads CountAgentThreads();

}  // namespace jvm_exporter
