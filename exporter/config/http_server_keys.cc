#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"

namespace jvm_exporter {

Declared<WebConfig> HttpServerKeys() {
  using T = WebConfig;
  const auto metrics = Keys<T>({Key<T>("path", &T::metrics_path, AnyText(), "Another path for the metrics.")});
  return ShownUnless(Keys<T>({Key<T>("metrics", std::identity(), metrics, "")}),
                     [](const T& web) { return web.metrics_path.empty(); });
}

}  // namespace jvm_exporter
