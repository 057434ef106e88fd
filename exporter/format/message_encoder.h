#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "exporter/format/encoder.h"

namespace jvm_exporter {

/// What the protobuf formats share: each gathers a family's series, and wraps them at the end.
class MessageEncoder : public Encoder {
 public:
  void Add(const Family& family, LabelSpan labels, SeriesSpan series) final;
  void AddWhole(const SeriesList& family, std::span<const double> values) final;

 protected:
  struct Gathered {
    std::string_view name;
    Type type;
    std::string_view help;
    /// As a repeated field.
    std::string series;
  };

  /// Appends one series to `family.series`.
  virtual void Write(Gathered& family, LabelSpan labels, const prometheus::ClientMetric& series) = 0;

  /// In the order in which they first came.
  [[nodiscard]] const std::deque<Gathered>& families() const { return families_; }

  /// Of a type that has one number.
  static double ValueOf(Type type, const prometheus::ClientMetric& series);

 private:
  std::deque<Gathered> families_;
  std::unordered_map<std::string_view, Gathered*> by_name_;
};

}  // namespace jvm_exporter
