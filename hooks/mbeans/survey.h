#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "hooks/mbeans/crew.h"
#include "hooks/mbeans/hung_beans.h"
#include "hooks/mbeans/wire.h"
#include "hooks/rules/bean.h"

namespace jvm_exporter {

/// Passes over the MBeans under one configuration. For the crew's thread. If a method throws, start a new survey.
class Survey {
 public:
  /// All must outlive it. `require_room` throws if the heap is too full to go on.
  Survey(Jni& jni, Crew& crew, const MBeanOptions& options, const SeriesTable::Options& naming, Failures& failures,
         HungBeans& hung, std::function<void()> require_room);

  std::shared_ptr<const Prepared> Pass();

  /// A pass that reads every attribute, and tells of those whose text has `filter` in it.
  std::string Explain(std::string filter);

  /// Of the last pass; for a bean, of the last in which it was timed.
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
    std::chrono::microseconds took{};
    /// The hand that one of its getters holds up.
    std::shared_ptr<const Hand> holds{};
    /// It has come back from that, and so is given longer.
    bool returns = false;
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
  /// Withdraws it, and returns true, if it is not to be tried.
  bool IsLeftOut(Slot& slot);
  void ReadSlow(std::vector<std::int32_t> slots);
  bool GivesUp(Slot& slot, std::chrono::milliseconds waited);
  void ForgetDescriptions();

  Jni& jni_;
  Crew& crew_;
  HungBeans& hung_;
  std::function<void()> require_room_;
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
  /// The slow beans take turns.
  std::int32_t first_slow_ = 0;
  std::uint64_t passes_ = 0;
  bool has_new_times_ = false;
};

}  // namespace jvm_exporter
