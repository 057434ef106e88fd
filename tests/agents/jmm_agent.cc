// Makes HotSpot's management table that of a JDK that does not exist. The argument is "version", for an unknown
// version, or a slot and a shift, as in "35,1": the functions from that slot on move by so many slots.

#include <dlfcn.h>
#include <jvmti.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

// Those of JDK 17.
constexpr jint kVersion = 0x20030000;
constexpr long kSlots = 40;

jint UnknownVersion(JNIEnv* /*env*/) { return 0x20630000; }

char* argument = nullptr;

void JNICALL OnVmInit(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/, jthread /*thread*/) {
  void** table = reinterpret_cast<void** (*)(jint)>(dlsym(RTLD_DEFAULT, "JVM_GetManagement"))(kVersion);
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(table) % getpagesize();
  if (table == nullptr ||
      mprotect(reinterpret_cast<char*>(table) - offset, offset + kSlots * sizeof(void*), PROT_READ | PROT_WRITE) != 0) {
    std::abort();
  }
  if (std::strcmp(argument, "version") == 0) {
    table[2] = reinterpret_cast<void*>(UnknownVersion);
    return;
  }
  const long first = std::strtol(argument, &argument, 10);
  const long shift = std::strtol(argument + 1, nullptr, 10);
  // What follows the table is not ours to overwrite, so the last function is lost when they move up.
  const long end = shift > 0 ? kSlots - shift : kSlots;
  std::memmove(static_cast<void*>(table + first + shift), static_cast<void*>(table + first),
               (end - first) * sizeof(void*));
  if (shift > 0) table[first] = table[first - 1];
  if (shift < 0) table[kSlots - 1] = nullptr;
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* change, void* /*reserved*/) {
  argument = strdup(change);
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  const jvmtiEventCallbacks callbacks{.VMInit = OnVmInit};
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  return jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, nullptr);
}
