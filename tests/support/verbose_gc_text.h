#pragma once

// Verbose GC output for what the recorded logs do not have, in the formats of OMR's writer.

#include <string>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {

inline constexpr const char* kRecordedLogs = SOURCE_DIR "/tests/hooks/openj9/logs/";

inline std::string RecordedLog(const std::string& name) { return ReadFile(kRecordedLogs + name); }

inline std::string Stamp(int id) { return "id=\"" + std::to_string(id) + R"(" timestamp="2026-01-02T03:04:05.678")"; }

/// A heap of one pool, `tenured`, of 1000 bytes.
inline std::string Tenured(int used) {
  const std::string level = "free=\"" + std::to_string(1000 - used) + R"(" total="1000")";
  return "  <mem-info " + level + ">\n    <mem type=\"tenure\" " + level + " />\n  </mem-info>\n";
}

inline std::string CollectionStart(const std::string& type, const std::string& before) {
  return "<gc-start type=\"" + type + "\">\n" + before + "</gc-start>\n";
}

/// It takes 2 ms.
inline std::string Collection(const std::string& type, const std::string& before, const std::string& after) {
  return CollectionStart(type, before) + "<gc-end type=\"" + type + "\" durationms=\"2.000\">\n" + after +
         "</gc-end>\n";
}

inline std::string PauseStart(int id = 1) {
  return "<exclusive-start " + Stamp(id) + ">\n" +
         "  <response-info timems=\"0.500\" idlems=\"0.250\" threads=\"3\" lastname=\"main\" />\n</exclusive-start>\n";
}

/// It takes 5 ms.
inline std::string PauseAround(const std::string& inside, int id = 1) {
  return PauseStart(id) + inside + "<exclusive-end " + Stamp(id + 1) + " durationms=\"5.000\" />\n\n";
}

inline std::string GlobalPause(int before, int after, int id = 1) {
  return PauseAround(Collection("global", Tenured(before), Tenured(after)), id);
}

}  // namespace jvm_exporter::test
