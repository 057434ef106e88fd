#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace jvm_exporter {

/// One element of verbose GC XML. An attribute that is missing, is no number or is absurdly large reads as nothing.
class Element {
 public:
  /// `packed` is the name, and then each attribute's key and value, each ended by a NUL.
  explicit Element(std::string_view packed) : packed_(packed) {}

  [[nodiscard]] std::string_view name() const { return packed_.substr(0, packed_.find('\0')); }
  /// Empty if it is missing.
  [[nodiscard]] std::string_view Text(std::string_view key) const;
  /// A count or a size, in decimal or after "0x".
  [[nodiscard]] std::optional<std::int64_t> Number(std::string_view key) const;
  /// A time that is written in milliseconds, as in "12.345".
  [[nodiscard]] std::optional<std::chrono::nanoseconds> Duration(std::string_view key) const;

 private:
  std::string_view packed_;
};

/// A complete top-level element: what the JVM writes about one event.
struct Stanza {
  enum class Kind : std::uint8_t {
    kAfEnd,
    kAfStart,
    kAllocationStats,
    kAllocationUnsatisfied,
    kConcurrentAborted,
    kConcurrentEnd,
    kConcurrentFinal,
    kConcurrentHalted,
    kConcurrentKickoff,
    kCycleEnd,
    kCycleStart,
    kExclusiveEnd,
    kExclusiveStart,
    kGcEnd,
    kGcOp,
    kGcStart,
    kHeapResize,
    kInitialized,
    kPercolateCollect,
    kSysStart,
  };

  Kind kind;
  /// The stanza's own element, and then all that are inside it, at any depth, in the order of their start tags.
  std::span<const Element> elements;

  [[nodiscard]] const Element& top() const { return elements.front(); }
  /// The first element of that name; one without attributes if there is none.
  [[nodiscard]] Element Find(std::string_view name) const;
};

/// The start tag of a stanza of a known kind.
struct Opening {
  std::size_t position = 0;
  /// Nothing if the text ends before the tag's name does.
  std::optional<Stanza::Kind> kind;
};

/// The first opening in `text` at or after `from`.
std::optional<Opening> FindOpening(std::string_view text, std::size_t from = 0);

}  // namespace jvm_exporter
