#include "hooks/hotspot/hotspot.h"

#include <dlfcn.h>

#include <stdexcept>

#include "hooks/hotspot/vm_memory.h"

namespace jvm_exporter {
namespace {

/// Empty if there is none, as at every start before VMInit. Throwing then would bring the unwinder's tables into
/// memory.
std::span<const std::byte> PerfMemory(const VmStructs& structs) {
  const std::optional<VmField> start = structs.Field("PerfMemory::_start");
  const std::optional<VmField> capacity = structs.Field("PerfMemory::_capacity");
  if (!start || !capacity || !start->is_static || !capacity->is_static) {
    throw std::runtime_error("this JVM does not say where its PerfData is");
  }
  VmMemory memory;
  const auto address = memory.Require<std::uintptr_t>(start->location);
  if (address == 0) return {};
  const auto size = memory.Require<std::size_t>(capacity->location);
  if (!memory.Has(address, size)) throw std::runtime_error("this JVM's PerfData is not where it says");
  return {reinterpret_cast<const std::byte*>(address), size};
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
    if (const auto memory = PerfMemory(structs_); !memory.empty()) perf_.emplace(memory);
  } catch (const std::runtime_error& error) {
    why_no_perf_ = error.what();
  }
}

const PerfData& HotSpot::RequirePerf() const {
  if (!perf_) throw std::runtime_error(why_no_perf_);
  return *perf_;
}

const VmFlags& HotSpot::flags() const {
  const std::scoped_lock lock(mutex_);
  return flags_ ? *flags_ : flags_.emplace(structs_);
}

bool HotSpot::OnlyWritesAnArchive() const try {
  return flags().IsOn("DumpSharedSpaces") || flags().Text("AOTMode") == "create";
} catch (const std::runtime_error&) {
  return false;
}

void* HotSpot::Symbol(const char* name) const { return dlsym(library_, name); }

std::optional<std::uint64_t> HotSpot::SizeFlag(std::string_view name) const try {
  const std::optional<VmFlags::Flag> flag = flags().Find(name);
  if (!flag || flag->kind != VmFlags::Kind::kUint64) return std::nullopt;
  return VmMemory().Read<std::uint64_t>(flag->address);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace jvm_exporter
