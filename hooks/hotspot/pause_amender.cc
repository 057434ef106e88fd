#include "hooks/hotspot/pause_amender.h"

#include <stdexcept>
#include <string_view>

#include "hooks/hotspot/vm_flags.h"

namespace jvm_exporter {
namespace {

struct Choice {
  std::string_view flag;
  std::unique_ptr<PauseAmender> (*make)(const PauseAmender::Parts&);
};

constexpr Choice kChoices[] = {
    {"UseG1GC", AmendG1},
    {"UseZGC", AmendZgc},
    {"UseShenandoahGC", AmendShenandoah},
    {"UseEpsilonGC", nullptr},
};

}  // namespace

std::unique_ptr<PauseAmender> MakePauseAmender(const PauseAmender::Parts& parts) {
  const VmFlags& flags = parts.hotspot.flags();
  if (!flags.Find("UseSerialGC")) throw std::runtime_error("this JVM's flags do not say which collector it has");
  for (const Choice& choice : kChoices) {
    if (flags.IsOn(choice.flag)) return choice.make != nullptr ? choice.make(parts) : nullptr;
  }
  // JDK 8 sets no flag where it picks Serial by itself.
  return AmendTwoGenerations(parts);
}

}  // namespace jvm_exporter
