#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hooks/rules/object_name.h"
#include "hooks/rules/value.h"

namespace jvm_exporter {

/// Where a value is: all that a rule sees of it but the value. It refers to what it is made from.
class Place {
 public:
  /// `nesting` may be null.
  Place(const ObjectName& bean, const Attribute& attribute, const Nesting* nesting);

  /// `domain<key=value, key=value><key, key>name: `
  [[nodiscard]] std::string Head(bool snake_case) const;

  /// The domain, the first property's value, the keys and the name, joined by `_`.
  [[nodiscard]] std::string DefaultName(bool snake_case) const;
  /// The other properties.
  [[nodiscard]] std::span<const Properties::value_type> DefaultLabels() const;
  [[nodiscard]] std::string DefaultHelp() const;

 private:
  [[nodiscard]] const Properties& properties() const { return with_indexes_ ? *with_indexes_ : bean_.properties(); }
  [[nodiscard]] std::string Name(bool snake_case) const;

  const ObjectName& bean_;
  const std::string& name_;
  const std::optional<std::string>& description_;
  std::span<const std::string> keys_;
  std::optional<Properties> with_indexes_;
};

}  // namespace jvm_exporter
