#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "hooks/mbeans/crew.h"
#include "hooks/mbeans/wire.h"
#include "hooks/rules/bean.h"

namespace jvm_exporter {

/// Passes over the MBeans under one configuration. For the crew's thread. If a method throws, start a new survey.
class Survey {
 public:
  /// All must outlive it.
  Survey(Jni& jni, Crew& crew, const MBeanOptions& options, const SeriesTable::Options& naming, Failures& failures);

  std::shared_ptr<const Prepared> Pass();

  /// A pass that reads every attribute, and tells of those whose text has `filter` in it.
  std::string Explain(std::string filter);

  /// Of the last pass.
  [[nodiscard]] Costs costs() const;

  /// How many values have their match remembered.
  [[nodiscard]] std::size_t Remembered() const;

 private:
  struct Slot {
    Bean bean;
    /// 0 until it has been described.
    std::int32_t edition = 0;
    bool is_fixed = false;
    /// A slow bean is read after the others, if there is time.
    bool is_slow = false;
    /// The hand that one of its getters holds up.
    std::shared_ptr<const Hand> holds{};
  };

  struct Batch {
    std::vector<std::int32_t> plan;
    std::u16string out;
  };

  void Discover();
  /// Returns whether any bean has gone.
  bool TakeChanges(Wire wire);
  /// Reads each of these, and describes it first if need be.
  void Read(std::span<const std::int32_t> slots);
  /// Returns those that were described instead of read.
  std::vector<std::int32_t> Visit(std::span<const std::int32_t> slots, bool checks);
  /// Fills the batch's plan with the first of the slots.
  void Plan(std::span<const std::int32_t> slots, bool checks);
  void Take(Slot& slot, std::vector<std::int32_t>& described);
  bool GivesUp(Slot& slot, std::chrono::milliseconds waited);
  void ForgetDescriptions();

  Jni& jni_;
  Crew& crew_;
  Rulebook book_;
  std::string queries_;
  /// Null where there is no bean, or none that the file selects.
  std::vector<std::unique_ptr<Slot>> slots_;
  std::shared_ptr<Batch> batch_ = std::make_shared<Batch>();
  Wire::Answer answer_;
  Wire::Descriptions descriptions_;
  /// For slow getters, in this pass.
  std::chrono::milliseconds waited_{};
  Costliest costliest_;
};

}  // namespace jvm_exporter
