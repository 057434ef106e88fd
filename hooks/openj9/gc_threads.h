#pragma once

#include <memory>

#include "hooks/jvm/jni.h"
#include "metrics/model/source.h"

namespace jvm_exporter {

/// The GC threads' CPU time and number, from what IBM adds to the memory MXBean. For the sampler thread; it allocates
/// nothing. `bean` must outlive the source. Null if the bean lacks the methods.
std::unique_ptr<Source> ReadGcThreads(const Jni& jni, jobject bean);

}  // namespace jvm_exporter
