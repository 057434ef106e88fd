#pragma once

#include <span>
#include <string>
#include <utility>

#include "metrics/jvm/history.h"
#include "metrics/model/costs.h"

// The documents that the status page reads beside /metrics and /events. docs/http.md describes them.

namespace jvm_exporter {

class HistoryJson {
 public:
  void Add(LabelSpan labels, std::span<const Moment> moments);
  std::string Finish() && { return std::move(out_) + "\n]}\n"; }

 private:
  std::string out_ = R"({"jvms":[)";
};

std::string CostsJson(const Costs& costs);

}  // namespace jvm_exporter
