// Names the JDKs that the tests will use, and those that they will skip. With --require-all, a skip is a failure.

#include <algorithm>
#include <iostream>
#include <string_view>

#include "tests/support/jdks.h"

int main(int argc, char** argv) {
  using jvm_exporter::test::Jdk;
  const auto& jdks = jvm_exporter::test::InstalledJdks();
  for (const Jdk& jdk : jdks) {
    std::cout << (jdk.openj9 ? "OpenJ9 " : "JDK ") << jdk.version << ": " << jdk.home.string() << '\n';
  }
  bool skipped = false;
  for (const int version : jvm_exporter::test::kJdkVersions) {
    if (std::ranges::any_of(jdks, [&](const Jdk& jdk) { return jdk.version == version && !jdk.openj9; })) continue;
    std::cout << "JDK " << version << ": not found, so its tests are skipped; scripts/install-jdks installs it\n";
    skipped = true;
  }
  return skipped && argc > 1 && std::string_view(argv[1]) == "--require-all" ? 1 : 0;
}
