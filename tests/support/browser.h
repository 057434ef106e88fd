#pragma once

#include <stdexcept>
#include <string>

#include "tests/support/process.h"

namespace jvm_exporter::test {

/// The document, as HTML, once headless Chromium has run a page's script. Chromium can reach only 127.0.0.1.
inline std::string Render(const std::string& url) {
  const TempDir home;
  // Virtual time stands still while a request is in flight, so the budget does not depend on the machine's speed.
  const Finished browser =
      RunCommand({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                  "--no-proxy-server", "--disable-background-networking", "--disable-extensions",
                  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + (home / "profile"),
                  "--virtual-time-budget=1500", "--dump-dom", url},
                 "", {"XDG_CONFIG_HOME=" + (home / "config"), "XDG_CACHE_HOME=" + (home / "cache")});
  if (browser.status != 0) throw std::runtime_error("chromium: " + browser.err);
  return browser.out;
}

}  // namespace jvm_exporter::test
