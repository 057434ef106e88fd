#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/hotspot/vm_structs.h"

namespace jvm_exporter {

/// HotSpot's -XX flags, read where it keeps them. That takes no Java heap, where `VM.flags -all` takes up to 150 KB.
class VmFlags {
 public:
  enum class Kind : std::uint8_t { kBool, kInt32, kUint32, kInt64, kUint64, kDouble, kString };

  struct Flag {
    std::string_view name;
    Kind kind;
    std::uintptr_t address;

    /// The value as `jcmd VM.flags -all` shows it. Setting a manageable string flag frees its old value, so do not
    /// poll one of those. Throws std::runtime_error if its address is bad.
    [[nodiscard]] std::string Text() const;
  };

  /// Throws std::runtime_error if the table of flags is not as in the JDKs that we know.
  explicit VmFlags(const VmStructs& structs);

  [[nodiscard]] std::optional<Flag> Find(std::string_view name) const;

  /// Nothing if this JVM has no such flag, or if it is a string.
  [[nodiscard]] std::optional<double> Number(std::string_view name) const;
  [[nodiscard]] bool IsOn(std::string_view name) const { return Number(name).value_or(0) != 0; }
  /// Empty if this JVM has no such flag.
  [[nodiscard]] std::string Text(std::string_view name) const;

 private:
  std::vector<Flag> flags_;
};

}  // namespace jvm_exporter
