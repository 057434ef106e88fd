#include "hooks/jvm/agent_thread.h"

#include <pthread.h>

#include <atomic>
#include <memory>
#include <tuple>
#include <utility>

#include "hooks/jvm/jvmti_calls.h"
#include "hooks/source/prepare_to_throw.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

std::atomic<int> started = 0;
std::atomic<int> ended = 0;

struct Task {
  const char* name;
  std::function<void(JNIEnv*)> body;
};

void JNICALL RunTask(jvmtiEnv* /*jvmti*/, JNIEnv* env, void* argument) {
  const std::unique_ptr<Task> task(static_cast<Task*>(argument));
  // JDK 8 does not pass a thread's name on to the system.
  pthread_setname_np(pthread_self(), task->name);
  PrepareToThrow();
  WarnIfItThrows("some metrics have stopped", [&] { task->body(env); });
  ++ended;
}

}  // namespace

void StartAgentThread(Jni& jni, const char* name, std::function<void(JNIEnv*)> body) {
  const LocalFrame frame(jni);
  JNIEnv* env = jni.env();
  jint group_count = 0;
  jthreadGroup* groups = nullptr;
  CheckJvmti(jni.jvmti()->GetTopThreadGroups(&group_count, &groups), "GetTopThreadGroups");
  const JvmtiBuffer<jthreadGroup> owned_groups(groups, {jni.jvmti()});

  // With a name and a group of its own it takes no "Thread-N" from the application, and no place in `main`.
  jclass type = jni.Class("java/lang/Thread");
  jmethodID constructor = jni.Method(type, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
  auto* java_name = jni.Checked<jstring>([&] { return env->NewStringUTF(name); });
  auto* thread = jni.Checked<jthread>([&] { return env->NewObject(type, constructor, groups[0], java_name); });

  auto task = std::make_unique<Task>(Task{name, std::move(body)});
  CheckJvmti(jni.jvmti()->RunAgentThread(thread, RunTask, task.get(), JVMTI_THREAD_NORM_PRIORITY), "RunAgentThread");
  std::ignore = task.release();
  ++started;
}

AgentThreads CountAgentThreads() { return {started, started - ended}; }

}  // namespace jvm_exporter
