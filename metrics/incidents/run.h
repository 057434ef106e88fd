#pragma once

// One run of a JVM, as a report tells of it and the state file keeps it. `Describe` is as for an event, but takes the
// object, so that it serves for reading too. The names are a stored format.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "metrics/model/units.h"

namespace jvm_exporter {

struct RunIdentity {
  std::int64_t pid = 0;
  std::string host;
  /// The main class or the jar, and never an argument.
  std::string app;
  std::string java;
  WallTime started{};
  /// Where the JVM would write its crash log.
  std::vector<std::string> crash_logs;
  /// Whether -XX:+ExitOnOutOfMemoryError is set; and whether that, or a script, ends the process with no word to us.
  bool exits_at_out_of_memory = false, vanishes_at_out_of_memory = false;

  static void Describe(auto& self, const auto& field) {
    field("pid", self.pid);
    field("host", self.host);
    field("app", self.app);
    field("java", self.java);
    field("started", self.started);
    field("crash_logs", self.crash_logs);
    field("exits_at_out_of_memory", self.exits_at_out_of_memory);
    field("vanishes_at_out_of_memory", self.vanishes_at_out_of_memory);
  }
};

struct Vitals {
  WallTime time{};
  std::optional<Bytes> heap_used, heap_after_gc, heap_max;
  std::optional<Bytes> metaspace_committed, metaspace_max;
  std::optional<Bytes> container_used, container_limit;
  /// All of the process's.
  std::optional<std::int64_t> threads;
  std::optional<double> stalled_seconds;
  std::optional<std::string> stalled_by;

  static void Describe(auto& self, const auto& field) {
    field("time", self.time);
    field("heap_used_bytes", self.heap_used);
    field("heap_after_gc_bytes", self.heap_after_gc);
    field("heap_max_bytes", self.heap_max);
    field("metaspace_committed_bytes", self.metaspace_committed);
    field("metaspace_max_bytes", self.metaspace_max);
    field("container_used_bytes", self.container_used);
    field("container_limit_bytes", self.container_limit);
    field("threads", self.threads);
    field("stalled_seconds", self.stalled_seconds);
    field("stalled_by", self.stalled_by);
  }
};

/// What the process saw of its own end.
struct Farewell {
  bool shut_down = false;
  /// As in "SIGTERM", if that began the shutdown.
  std::optional<std::string> signal;
  std::optional<std::int64_t> status;

  static void Describe(auto& self, const auto& field) {
    field("shut_down", self.shut_down);
    field("signal", self.signal);
    field("status", self.status);
  }
};

struct Run {
  RunIdentity identity;
  Vitals vitals;
  Farewell farewell;

  static void Describe(auto& self, const auto& field) {
    RunIdentity::Describe(self.identity, field);
    Vitals::Describe(self.vitals, field);
    Farewell::Describe(self.farewell, field);
  }
};

/// How a run is judged to have ended.
struct Ending {
  /// exit, signal, out_of_memory, crash or killed.
  std::string reason;
  /// certain or inferred.
  std::string certainty;
  /// What says so, for a person.
  std::string because;

  static void Describe(auto& self, const auto& field) {
    field("reason", self.reason);
    field("certainty", self.certainty);
    field("because", self.because);
  }
};

struct PastRun {
  Run run;
  Ending ending;
  /// Each is a JSON object as /events had it, so that what a later release adds to one is kept.
  std::vector<std::string> incidents;
};

}  // namespace jvm_exporter
