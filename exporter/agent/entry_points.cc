// The two functions that the JVM calls. Whatever goes wrong, the application runs.

#include <jvmti.h>

#include <memory>

#include "exporter/agent/agent.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

/// Never deleted: its threads run, and the JVM calls its hooks, even while the process is running its destructors.
/// The JVM loads agents one at a time.
Agent* agent = nullptr;

bool IgnoreSecondLoad() noexcept {
  return WarnIfItThrows("",
                        [] { Warn("already loaded in this JVM, so this second load and its argument are ignored"); });
}

/// JAVA_TOOL_OPTIONS loads us into such a JVM too. It stops halfway through starting, where JDK 11 cannot bear threads.
bool HasNothingToWatch(JavaVM* vm) noexcept {
  bool nothing = false;
  WarnIfItThrows("the exporter starts all the same", [&] {
    const std::unique_ptr<HotSpot> hotspot = HotSpot::Find(vm);
    nothing = hotspot && hotspot->OnlyWritesAnArchive();
  });
  return nothing;
}

bool Start(JavaVM* vm, const char* argument, bool attaching) noexcept {
  if (agent != nullptr && agent->serving()) return IgnoreSecondLoad();
  std::unique_ptr<Agent> fresh;
  const bool serving = WarnIfItThrows("nothing is served", [&] {
    fresh = std::make_unique<Agent>(vm, ParseAgentArgument(argument != nullptr ? argument : ""));
    fresh->Start();
  });
  // One that the command line names waits for its file to be mended. Whoever attaches can simply try again.
  const bool waits = fresh && fresh->has_file() && !attaching && agent == nullptr;
  if (!serving && !waits) return false;
  if (agent != nullptr && !agent->Abandon()) return IgnoreSecondLoad();
  agent = fresh.release();
  const bool hooked = WarnIfItThrows("most metrics are missing",
                                     [&] { attaching ? agent->instruments().Attach() : agent->instruments().Load(); });
  WarnIfItThrows("edits of the file will not apply", [] { agent->Settle(); });
  return hooked;
}

}  // namespace
}  // namespace jvm_exporter

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* argument, void* /*reserved*/) {
  if (!jvm_exporter::HasNothingToWatch(vm)) jvm_exporter::Start(vm, argument, false);
  // Anything else would stop the JVM from starting.
  return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* argument, void* /*reserved*/) {
  return jvm_exporter::Start(vm, argument, true) ? JNI_OK : JNI_ERR;
}

/// The linker sends here every request, of ours or of a library's, to destroy a static object at exit. yaml-cpp has
/// such objects, and the disk lane may be parsing just then.
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) { return 0; }
