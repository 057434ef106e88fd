#pragma once

// Looks into objects through JVMTI, which unlike JNI initialises no class and throws nothing for a missing field.

#include <string>

#include "hooks/jvm/jni.h"

namespace jvm_exporter {

/// Whether an instance of the class, which is no array, can refer to another object.
bool HasReferences(jvmtiEnv* jvmti, JNIEnv* env, jclass type);

/// The class of what a thread was given to run, seen through the JDK's wrappers; or else the thread's own. A pool's
/// worker has its first task only until it starts on it.
std::string WorkOf(jvmtiEnv* jvmti, JNIEnv* env, jthread thread);

}  // namespace jvm_exporter
