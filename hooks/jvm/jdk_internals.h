#pragma once

// Ways into the JDK's own classes, whose names and fields vary by version, that run none of their code.

#include "hooks/jvm/jni.h"

namespace jvm_exporter {

/// Loads a class of java.base, as in "java.lang.VirtualThread", and leaves it uninitialised: its initialiser may load a
/// library or start threads. Null if this JDK has no such class. Allocates.
GlobalRef LoadUninitialised(Jni& jni, const char* name);

/// Whether the class has been initialised. Looking up a field or method of one that has not would initialise it.
bool IsInitialised(const Jni& jni, jobject type);

/// Each is null if the class has no such field; finding that out allocates.
jfieldID FindField(const Jni& jni, jclass type, const char* name, const char* signature);
jfieldID FindStaticField(const Jni& jni, jclass type, const char* name, const char* signature);
jmethodID FindMethod(const Jni& jni, jclass type, const char* name, const char* signature);

/// The name of the JDK's class `VM`, for Jni::CallStatic. Allocates.
const char* VmClassName(Jni& jni);

}  // namespace jvm_exporter
