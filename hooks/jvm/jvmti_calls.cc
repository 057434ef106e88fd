#include "hooks/jvm/jvmti_calls.h"

#include <stdexcept>
#include <string>

namespace jvm_exporter {

void CheckJvmti(jvmtiError error, std::string_view function) {
  if (error == JVMTI_ERROR_NONE) return;
  throw std::runtime_error(std::string(function) + " failed with JVMTI error " + std::to_string(error));
}

}  // namespace jvm_exporter
