#pragma once

#include "hooks/hotspot/hotspot.h"
#include "metrics/incidents/run.h"

namespace jvm_exporter {

/// Whether it is keytool, jcmd, `java -version` or the like, into which JAVA_TOOL_OPTIONS loads the agent too.
bool IsAToolOfTheJdk();

/// Who this process is. It leaves out what it cannot learn, and makes no call into the JVM.
RunIdentity IdentifyThisRun(const HotSpot* hotspot, std::string app, WallTime started);

/// As host mode would name it, given these two properties. Never empty.
std::string NameOfThisApp(std::string_view command, std::string_view class_path);

}  // namespace jvm_exporter
