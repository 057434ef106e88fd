#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hooks/jvm/jni.h"
#include "hooks/source/source_spec.h"

namespace jvm_exporter {

/// Runs what `jcmd` would, through HotSpot's management table, and so with no MBeanServer, class or library to load.
/// For the sampler thread. It allocates Java heap: about 3 KB at first, and each command's output.
class DiagnosticCommands {
 public:
  /// Throws std::runtime_error unless the table is of a known version and proves to be laid out as that version is.
  /// Also throws under Epsilon, which would never give the heap back.
  explicit DiagnosticCommands(const JvmContext& context);

  [[nodiscard]] bool Has(std::string_view command) const;
  [[nodiscard]] std::string Run(const char* command_line) const;

 private:
  Jni& jni_;
  jstring (*execute_)(JNIEnv*, jstring) = nullptr;
  std::vector<std::string> commands_;
};

}  // namespace jvm_exporter
