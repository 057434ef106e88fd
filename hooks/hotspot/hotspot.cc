#include "hooks/hotspot/hotspot.h"

#include <dlfcn.h>

#include <stdexcept>

namespace jvm_exporter {
namespace {

std::span<const std::byte> PerfMemory(const VmStructs& structs) {
  const std::optional<VmField> start = structs.Field("PerfMemory::_start");
  const std::optional<VmField> capacity = structs.Field("PerfMemory::_capacity");
  if (!start || !capacity || !start->is_static || !capacity->is_static) {
    throw std::runtime_error("this JVM does not say where its PerfData is");
  }
  const auto* memory = ReadVmMemory<const std::byte*>(start->location);
  if (memory == nullptr) throw std::runtime_error("PerfData is switched off by -XX:-UsePerfData");
  return {memory, ReadVmMemory<std::size_t>(capacity->location)};
}

}  // namespace

std::unique_ptr<HotSpot> HotSpot::Find(JavaVM* vm) {
  // A launcher of its own may have loaded the JVM with its symbols private, so ask the library that this code is in.
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(vm->functions->GetEnv), &info) == 0) return nullptr;
  void* library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return nullptr;
  const std::optional<VmStructs> structs = VmStructs::Open(library);
  return structs ? std::make_unique<HotSpot>(library, *structs) : nullptr;
}

HotSpot::HotSpot(void* library, const VmStructs& structs) : library_(library), structs_(structs) {
  try {
    perf_.emplace(PerfMemory(structs_));
  } catch (const std::runtime_error& error) {
    why_no_perf_ = error.what();
  }
}

const PerfData& HotSpot::RequirePerf() const {
  if (!perf_) throw std::runtime_error(why_no_perf_);
  return *perf_;
}

void* HotSpot::Symbol(const char* name) const { return dlsym(library_, name); }

std::optional<std::uint64_t> HotSpot::SizeFlag(std::string_view name) const {
  const auto table = structs_.Field("JVMFlag::flags|Flag::flags");
  const auto count = structs_.Field("JVMFlag::numFlags|Flag::numFlags");
  const auto flag_name = structs_.Field("JVMFlag::_name|Flag::_name");
  const auto address = structs_.Field("JVMFlag::_addr|Flag::_addr");
  const auto size = structs_.SizeOf("JVMFlag|Flag");
  if (!table || !count || !flag_name || !address || !size || !table->is_static || !count->is_static) {
    return std::nullopt;
  }
  auto flag = ReadVmMemory<std::uintptr_t>(table->location);
  // The count's width is not ours to know; its low half will do, and the table ends in a flag with no name.
  for (auto left = ReadVmMemory<std::uint32_t>(count->location); left > 0; --left, flag += *size) {
    const auto* text = ReadVmMemory<const char*>(flag_name->In(flag));
    if (text == nullptr) break;
    if (text == name) return ReadVmMemory<std::uint64_t>(ReadVmMemory<std::uintptr_t>(address->In(flag)));
  }
  return std::nullopt;
}

}  // namespace jvm_exporter
