#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hooks/mbeans/hand.h"

namespace jvm_exporter {

/// The beans whose getters hold up a thread each. It outlasts reloads, so that they do not take ever more. For one
/// thread.
class HungBeans {
 public:
  void Add(std::string name, std::shared_ptr<const Hand> hand) { all_.push_back({std::move(name), std::move(hand)}); }

  void ForgetThoseThatReturned() {
    std::erase_if(all_, [](const Hung& one) { return one.hand->has_ended(); });
  }

  /// Null unless two hang under this name. After one, a bean that is found anew may be another, as after a redeploy.
  [[nodiscard]] std::shared_ptr<const Hand> HabitualHold(const std::string& name) const {
    return std::ranges::count(all_, name, &Hung::name) >= 2 ? std::ranges::find(all_, name, &Hung::name)->hand
                                                            : nullptr;
  }

  /// Beans of one domain and type tend to wait for one lock, and there may be thousands of them.
  [[nodiscard]] bool HasManyLike(std::string_view name) const {
    return std::ssize(all_) >= kMany &&
           std::ranges::count(all_, KinOf(name), [](const Hung& one) { return KinOf(one.name); }) >= kMany;
  }

 private:
  static constexpr std::ptrdiff_t kMany = 8;

  struct Hung {
    std::string name;
    std::shared_ptr<const Hand> hand;
  };

  static std::pair<std::string_view, std::string_view> KinOf(std::string_view name) {
    const std::string_view type = name.substr(std::min(name.find("type="), name.size()));
    return {name.substr(0, name.find(':')), type.substr(0, type.find(','))};
  }

  std::vector<Hung> all_;
};

}  // namespace jvm_exporter
