// The two functions that the JVM calls. Whatever goes wrong, the application runs.

#include <jvmti.h>

#include "exporter/agent/agent.h"
#include "exporter/config/agent_argument.h"
#include "hooks/warn.h"

namespace jvm_exporter {
namespace {

/// Never deleted: its threads run, and the JVM calls its hooks, even while the process is running its destructors.
/// The JVM loads agents one at a time.
Agent* agent = nullptr;

bool Start(JavaVM* vm, const char* argument, void (JvmHooks::*start_hooks)()) noexcept {
  const bool is_first = agent == nullptr;
  const bool serving = WarnIfItThrows("nothing is served", [&] {
    if (!is_first) return Warn("already loaded in this JVM, so this second load and its argument are ignored");
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): WarnIfItThrows catches it.
    agent = new Agent(vm, LoadAgentConfig(argument != nullptr ? argument : ""));
  });
  if (!serving || !is_first) return serving;
  return WarnIfItThrows("most metrics are missing", [&] { (agent->hooks().*start_hooks)(); });
}

}  // namespace
}  // namespace jvm_exporter

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* argument, void* /*reserved*/) {
  jvm_exporter::Start(vm, argument, &jvm_exporter::JvmHooks::Load);
  // Anything else would stop the JVM from starting.
  return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* argument, void* /*reserved*/) {
  return jvm_exporter::Start(vm, argument, &jvm_exporter::JvmHooks::Attach) ? JNI_OK : JNI_ERR;
}
