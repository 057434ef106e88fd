#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hooks/hotspot/code_map.h"

namespace jvm_exporter {

/// HotSpot's threads as a native thread can see them while the JVM is stopping. All of it throws Unreadable.
class VmThreads {
 public:
  /// A thread that has not stopped.
  struct Straggler {
    std::uintptr_t address = 0;
    pid_t id = 0;
    /// The kernel's, of at most 15 bytes.
    std::string name;
    /// Otherwise it is in the JVM's own code, as when it clears a huge array.
    bool in_java = false;
    /// Whether it waits for a disk.
    bool in_disk_wait = false;
    /// Where it stopped the time before.
    std::uintptr_t last_poll = 0;
  };

  explicit VmThreads(const VmStructs& structs);

  /// Takes about 5 microseconds for each thread.
  [[nodiscard]] std::vector<Straggler> Stragglers() const;
  [[nodiscard]] bool IsAsItWas(const Straggler& thread) const;

  /// The method that it came from, for a thread that is not in Java code and cannot go back there just now.
  [[nodiscard]] std::optional<Frame> LastMethod(const Straggler& thread) const;
  /// The method in which it has stopped since it was found, if it did so in compiled code.
  [[nodiscard]] std::optional<Frame> MethodOfStop(const Straggler& thread) const;

 private:
  [[nodiscard]] std::vector<std::uintptr_t> All() const;
  [[nodiscard]] pid_t IdOf(std::uintptr_t thread) const;

  const VmStructs& structs_;
  CodeMap code_;
  std::uintptr_t state_, poll_, os_thread_, id_;
};

/// The operation for which the VM thread has stopped the JVM, read from another thread: see VmOperation.
class PendingOperation {
 public:
  /// The kernel tells where a thread's stack is only while it sleeps, so call this until it returns true.
  bool FindStack();

  /// As in "G1CollectFull". Empty if it is not known. Only right while the JVM is stopped.
  [[nodiscard]] std::string Name() const;

 private:
  std::uintptr_t idle_at_ = 0;
};

}  // namespace jvm_exporter
