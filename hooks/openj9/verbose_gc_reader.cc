#include "hooks/openj9/verbose_gc_reader.h"

namespace jvm_exporter {

bool LooksLikeVerboseGc(std::string_view head) {
  const std::optional<Opening> opening = FindOpening(head);
  return (opening && opening->kind) || head.find("<verbosegc") != std::string_view::npos;
}

void VerboseGcReader::Read(std::string_view bytes) {
  parser_.Read(bytes);
  events_.Publish();
}

void VerboseGcReader::Interrupt() {
  parser_.Interrupt();
  events_.AbandonPause();
  events_.Publish();
}

}  // namespace jvm_exporter
