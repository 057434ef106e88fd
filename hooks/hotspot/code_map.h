#pragma once

#include <cstdint>
#include <optional>

#include "hooks/hotspot/vm_reader.h"
#include "metrics/incidents/suspect.h"

namespace jvm_exporter {

/// Names compiled code by its address, without calling the JVM. It gives the method that was compiled, not one that was
/// inlined into it, and no line. All of it throws Unreadable.
class CodeMap {
 public:
  explicit CodeMap(const VmStructs& structs) : structs_(structs), names_(structs) {}

  /// Nothing for the interpreter, a stub, or what is not in the code cache.
  [[nodiscard]] std::optional<Frame> MethodAt(std::uintptr_t pc) const;

  /// The same for a thread that has left Java code, from its last frame there, which may be a stub's. `pc` may be 0.
  [[nodiscard]] std::optional<Frame> MethodOfFrame(std::uintptr_t sp, std::uintptr_t pc) const;

 private:
  /// 0 if there is none.
  [[nodiscard]] std::uintptr_t BlobAt(std::uintptr_t pc) const;
  [[nodiscard]] std::uintptr_t BlobIn(std::uintptr_t heap, std::uintptr_t pc) const;
  [[nodiscard]] std::uintptr_t At(std::string_view names) const { return Locate(structs_, names); }

  const VmStructs& structs_;
  VmNames names_;
};

}  // namespace jvm_exporter
