#include "hooks/jvm/jvmti_calls.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace jvm_exporter {

void CheckJvmti(jvmtiError error, std::string_view function) {
  if (error == JVMTI_ERROR_NONE) return;
  throw std::runtime_error(std::string(function) + " failed with JVMTI error " + std::to_string(error));
}

int JdkOf(jvmtiEnv* jvmti) {
  jint version = 0;
  CheckJvmti(jvmti->GetVersionNumber(&version), "GetVersionNumber");
  return std::max((version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR, 8);
}

}  // namespace jvm_exporter
