#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hooks/rules/mbean_options.h"

namespace jvm_exporter {

/// Which beans and attributes a file lets through to its rules.
class Selection {
 public:
  /// `options` must outlive it.
  explicit Selection(const MBeanOptions& options);

  [[nodiscard]] bool Has(const ObjectName& bean) const;
  [[nodiscard]] bool Has(const ObjectName& bean, std::string_view attribute) const;
  /// Null if it has none.
  [[nodiscard]] const Customizer* CustomizerOf(const ObjectName& bean) const;

 private:
  using Lists = std::vector<std::pair<ObjectName, const std::vector<std::string>*>>;

  const MBeanOptions& options_;
  std::vector<ObjectName> included_, excluded_;
  Lists included_attributes_, excluded_attributes_;
};

}  // namespace jvm_exporter
