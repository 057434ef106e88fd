#pragma once

#include <array>
#include <memory>
#include <string>

#include "metrics/model/source.h"

namespace jvm_exporter {

/// The `jvm_machine_*` families. The hardware is read once, by the constructor.
class MachineSource final : public Source {
 public:
  explicit MachineSource(std::string procfs = "/proc", const std::string& sysfs = "/sys");

  void Read(Snapshot& out) override;

 private:
  void AddCpuTime(Snapshot& out);

  std::string procfs_;
  std::shared_ptr<Snapshot> hardware_ = std::make_shared<Snapshot>();
  std::array<double, 4> cpu_seconds_{};
};

}  // namespace jvm_exporter
