#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/rules/value.h"

namespace jvm_exporter {

/// Reads what java/Out.java wrote: records of a tag and an int, each followed by what its tag calls for.
///
/// | Tag | The int | Then |
/// |---|---|---|
/// | `*` | | nothing: all beans are gone |
/// | `+`, `-` | a slot | for `+`, the name of its new bean |
/// | `F`, `D` | an edition | an `a` for each attribute of a fixed or a dynamic bean |
/// | `a` | | a name, a type and a description |
/// | `V` | | the findings of a bean |
/// | `l` `b`; `d` `f`; `n`; `t` | an attribute | a long; a double; a double and a text; a text |
/// | `(` | | the nesting of the next value: its name, a description, a list of keys, a list of indexes |
/// | `=`, `!`, `?` | an attribute | a label's text, the class of an error, nothing for an unsupported value |
/// | `T` | microseconds | nothing: how long the bean took |
/// | `.` | a slot | nothing: the end of that bean's answer |
///
/// Each method throws std::runtime_error if the records end too soon.
class Wire {
 public:
  struct Record {
    char16_t tag;
    std::int32_t number;
  };

  /// What a visit found.
  struct Answer {
    std::int32_t slot = 0;
    /// Null unless it was described.
    std::shared_ptr<const Attributes> attributes;
    std::int32_t edition = 0;
    bool is_fixed = false;
    bool was_read = false;
    std::optional<std::chrono::microseconds> took;
    std::vector<Finding> findings;
  };

  /// Many beans have the same attributes, and share them through this.
  using Descriptions = std::map<std::u16string, std::shared_ptr<const Attributes>, std::less<>>;

  explicit Wire(std::u16string_view chars) : rest_(chars) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  Record TakeRecord();
  /// Valid text; nothing for null.
  std::optional<std::string> TakeText();
  /// `answer` is used again so that its list is.
  void TakeAnswer(Descriptions& known, Answer& answer);

 private:
  std::u16string_view Take(std::size_t count);
  std::uint64_t TakeBits();
  std::shared_ptr<const Attributes> TakeAttributes(Descriptions& known);
  std::shared_ptr<const Nesting> TakeNesting();
  void TakePayload(char16_t tag, Finding& finding);

  std::u16string_view rest_;
};

}  // namespace jvm_exporter
