#pragma once

#include <jni.h>

#include "hooks/latch.h"
#include "metrics/jvm_metrics.h"

namespace jvm_exporter {

/// The life of the canary thread, until `end` opens. Four times a second it makes a JNI call that does nothing but wait
/// out any safepoint, the time to reach it included; the stall clock shows how long it has been in there.
void RunCanary(JNIEnv* env, JvmMetrics& metrics, const Latch& end);

}  // namespace jvm_exporter
