// Gives HotSpot the JVMTI extensions of OpenJ9. Once the file named in its argument exists, it reports one compilation,
// and then the file's text as verbose GC output.

#include <unistd.h>

#include <fstream>
#include <thread>

#include "tests/support/fake_openj9.h"

namespace fake = jvm_exporter::test::fake_openj9;

namespace {

void Replay(const std::string& path) {
  while (access(path.c_str(), F_OK) != 0) usleep(10'000);
  fake::StartCompiling();
  usleep(1000);
  fake::EndCompiling();
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) fake::Write(line + '\n');
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* argument, void* /*reserved*/) {
  static auto* state = new fake::State;
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  // All of HotSpot's environments share one table, which is writable.
  fake::Install(const_cast<jvmtiInterface_1_&>(*jvmti->functions), *state);
  std::thread(Replay, std::string(argument)).detach();
  return JNI_OK;
}
