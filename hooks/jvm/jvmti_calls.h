#pragma once

#include <jvmti.h>

#include <memory>
#include <string_view>

namespace jvm_exporter {

/// Throws std::runtime_error unless a JVMTI function succeeded.
void CheckJvmti(jvmtiError error, std::string_view function);

struct JvmtiDeleter {
  jvmtiEnv* jvmti = nullptr;
  void operator()(void* memory) const { jvmti->Deallocate(static_cast<unsigned char*>(memory)); }
};

/// Owns memory that a JVMTI function returned.
template <typename T>
using JvmtiBuffer = std::unique_ptr<T, JvmtiDeleter>;

}  // namespace jvm_exporter
