#pragma once

#include <functional>
#include <optional>
#include <string>

#include "exporter/config/web_config.h"

namespace jvm_exporter {

/// The stores that a JVM's `javax.net.ssl.*` properties name. They stand in for what `httpServer.ssl` leaves out.
struct StoreDefaults {
  KeyStoreFile key_store, trust_store;

  static StoreDefaults From(const std::function<std::optional<std::string>(const std::string& name)>& property);

  /// Throws std::invalid_argument if a property that is needed is `${VARIABLE}`, and that is not set.
  [[nodiscard]] WebConfig Complete(WebConfig web) const;

  bool operator==(const StoreDefaults&) const = default;
};

}  // namespace jvm_exporter
