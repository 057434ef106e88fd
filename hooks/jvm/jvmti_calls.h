#pragma once

#include <jvmti.h>

#include <memory>
#include <string_view>

namespace jvm_exporter {

/// Throws std::runtime_error unless a JVMTI function succeeded.
void CheckJvmti(jvmtiError error, std::string_view function);

/// The JDK's version, as in 8 or 21, which since JDK 9 is JVMTI's too.
int JdkOf(jvmtiEnv* jvmti);

struct JvmtiDeleter {
  jvmtiEnv* jvmti = nullptr;
  void operator()(void* memory) const { jvmti->Deallocate(static_cast<unsigned char*>(memory)); }
};

/// Owns memory that a JVMTI function returned.
template <typename T>
using JvmtiBuffer = std::unique_ptr<T, JvmtiDeleter>;

}  // namespace jvm_exporter
