#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "hooks/hotspot/hotspot.h"
#include "hooks/source_spec.h"

namespace jvm_exporter {

/// A source that is a function and a fixed period.
inline std::unique_ptr<Source> SourceOf(std::function<void(Snapshot&)> read,
                                        std::chrono::seconds period = std::chrono::seconds(1)) {
  struct Function final : Source {
    Function(std::function<void(Snapshot&)> read, std::chrono::seconds every) : read(std::move(read)), every(every) {}
    void Read(Snapshot& out) override { read(out); }
    [[nodiscard]] std::chrono::seconds period() const override { return every; }

    std::function<void(Snapshot&)> read;
    std::chrono::seconds every;
  };
  return std::make_unique<Function>(std::move(read), period);
}

// What sources.cc lists. Each is called only on HotSpot.
std::unique_ptr<Source> MakeGcConfig(const SourceContext& context);
std::unique_ptr<Source> MakeGcRegions(const SourceContext& context);
std::unique_ptr<Source> MakeCompilerConfig(const SourceContext& context);
std::unique_ptr<Source> MakeCodeCache(const SourceContext& context);
std::unique_ptr<Source> MakeNativeMemory(const SourceContext& context);
std::unique_ptr<Source> MakeClassLoaders(const SourceContext& context);
std::unique_ptr<Source> MakeClassHistogram(const SourceContext& context);
std::unique_ptr<Source> MakeChosenFlags(const SourceContext& context);

/// Throws std::invalid_argument unless `name` could be that of a flag.
void CheckFlagName(const std::string& name);

}  // namespace jvm_exporter
