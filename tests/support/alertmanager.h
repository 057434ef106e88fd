#pragma once

#include <optional>
#include <string>

#include "tests/support/edited_copy.h"
#include "tests/support/jvm.h"

namespace jvm_exporter::test {

/// A real Alertmanager with the shipped file, whose receivers all post to a webhook of its own.
class Alertmanager {
 public:
  /// `edits` are made in the file.
  explicit Alertmanager(Replacements edits = {});

  [[nodiscard]] std::string address() const { return port_.address(); }

  /// Runs `amtool alert`, and returns its output.
  std::string Alert(Strings words) const;

  /// The body of each notification so far, as JSON.
  Strings Notifications();

 private:
  TempDir files_;
  ReservedPort port_, webhook_port_;
  Jvm webhook_;
  std::optional<Process> process_;
};

}  // namespace jvm_exporter::test
