#pragma once

#include "metrics/incidents/run.h"

namespace jvm_exporter {

/// How a run that is over has ended, from what it stored and from its crash log if there is one. A log from after
/// `next_start` is another run's.
Ending JudgeEnding(const PastRun& past, WallTime next_start = WallTime::max());

}  // namespace jvm_exporter
