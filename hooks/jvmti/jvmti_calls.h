#pragma once

#include <jvmti.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace jvm_exporter {

/// Throws std::runtime_error unless a JVMTI function succeeded.
inline void CheckJvmti(jvmtiError error, std::string_view function) {
  if (error == JVMTI_ERROR_NONE) return;
  throw std::runtime_error(std::string(function) + " failed with JVMTI error " + std::to_string(error));
}

struct JvmtiDeleter {
  jvmtiEnv* jvmti = nullptr;
  void operator()(void* memory) const { jvmti->Deallocate(static_cast<unsigned char*>(memory)); }
};

/// Owns memory that a JVMTI function returned.
template <typename T>
using JvmtiBuffer = std::unique_ptr<T, JvmtiDeleter>;

}  // namespace jvm_exporter
