// The functions that the JVM calls. Whatever goes wrong, the application runs.

#include <dlfcn.h>
#include <jvmti.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "exporter/agent/agent.h"
#include "hooks/evidence/this_run.h"
#include "hooks/jvm/jvmti_calls.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

/// Never deleted: its threads run, and the JVM calls its hooks, even while the process is running its destructors.
Agent* agent = nullptr;
/// Someone can attach while premain runs.
std::mutex loading;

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

/// Read now, because the lane that reloads the file may not call the JVM.
void AddProperties(JavaVM* vm, AgentArgument& argument) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) jvmti = nullptr;
  const auto property = [jvmti](const std::string& name) -> std::optional<std::string> {
    char* value = nullptr;
    if (jvmti == nullptr || jvmti->GetSystemProperty(name.c_str(), &value) != JVMTI_ERROR_NONE || value == nullptr)
      return std::nullopt;
    return JvmtiBuffer<char>(value, {jvmti}).get();
  };
  argument.store_defaults = StoreDefaults::From(property);
  argument.app = NameOfThisApp(property("sun.java.command").value_or(""), property("java.class.path").value_or(""));
  if (jvmti != nullptr) jvmti->DisposeEnvironment();
}

bool Start(JavaVM* vm, const char* argument, bool attaching, bool through_jar) noexcept {
  const std::scoped_lock lock(loading);
  if (!attaching && HasNothingToWatch(vm)) return true;
  if (agent != nullptr && agent->serving()) return IgnoreSecondLoad();
  std::unique_ptr<Agent> fresh;
  const bool serving = WarnIfItThrows("nothing is served", [&] {
    const auto parse = through_jar ? ParseJarArgument : ParseAgentArgument;
    AgentArgument parsed = parse(argument != nullptr ? argument : "");
    AddProperties(vm, parsed);
    fresh = std::make_unique<Agent>(vm, std::move(parsed));
    fresh->Start();
  });
  // One that the command line names waits for its file to be mended. Whoever attaches can simply try again.
  const bool waits = fresh && fresh->has_file() && !attaching && agent == nullptr;
  if (!serving && !waits) return false;
  if (agent != nullptr && !agent->Abandon()) return IgnoreSecondLoad();
  agent = fresh.release();
  const bool hooked = WarnIfItThrows("most metrics are missing", [&] {
    Instruments& instruments = agent->instruments();
    if (attaching) return instruments.Attach();
    through_jar ? instruments.LoadBeforeMain() : instruments.Load();
  });
  WarnIfItThrows("edits of the file will not apply", [] { agent->Settle(); });
  return hooked;
}

/// Each copy of the library, such as the jar's, has its own `agent`. So all of them leave the work to the first.
bool StartInFirstCopy(JavaVM* vm, const char* argument, bool attaching, bool through_jar) noexcept {
  void* first = dlopen("libjvm_exporter.so", RTLD_LAZY | RTLD_NOLOAD);
  void* theirs = first != nullptr ? dlsym(first, "JvmExporterStart") : nullptr;
  const auto start = theirs != nullptr ? reinterpret_cast<decltype(&Start)>(theirs) : Start;
  return start(vm, argument, attaching, through_jar);
}

void JNICALL StartFromJar(JNIEnv* env, jclass /*premain*/, jstring argument, jboolean attaching) {
  JavaVM* vm = nullptr;
  if (env->GetJavaVM(&vm) != JNI_OK) return;
  const char* text = env->GetStringUTFChars(argument, nullptr);
  if (text == nullptr) return;
  StartInFirstCopy(vm, text, attaching == JNI_TRUE, true);
  env->ReleaseStringUTFChars(argument, text);
}

}  // namespace
}  // namespace jvm_exporter

/// Copies of other versions call this, so its signature is fixed.
extern "C" JNIEXPORT bool JvmExporterStart(JavaVM* vm, const char* argument, bool attaching,
                                           bool through_jar) noexcept {
  return jvm_exporter::Start(vm, argument, attaching, through_jar);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* argument, void* /*reserved*/) {
  jvm_exporter::StartInFirstCopy(vm, argument, false, false);
  // Anything else would stop the JVM from starting.
  return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* argument, void* /*reserved*/) {
  return jvm_exporter::StartInFirstCopy(vm, argument, true, false) ? JNI_OK : JNI_ERR;
}

/// For the jar. JDK 24 and later warn of a native method that they have to find by its name.
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* env = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  const JNINativeMethod start{const_cast<char*>("start"), const_cast<char*>("(Ljava/lang/String;Z)V"),
                              reinterpret_cast<void*>(jvm_exporter::StartFromJar)};
  jclass premain = env->FindClass("jvmexporter/Premain");
  return premain != nullptr && env->RegisterNatives(premain, &start, 1) == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}

/// The linker sends here every request, of ours or of a library's, to destroy a static object at exit. yaml-cpp has
/// such objects, and the disk lane may be parsing just then.
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) { return 0; }
