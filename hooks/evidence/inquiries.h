#pragma once

#include <array>
#include <memory>

#include "hooks/evidence/inquiry.h"

// The inquiries that no hook calls. Each is defined in the file of its name.

namespace jvm_exporter {

std::unique_ptr<Inquiry> MakeCpuInquiry(const Scene& scene);
std::unique_ptr<Inquiry> MakeDeadlockInquiry(const Scene& scene);
std::unique_ptr<Inquiry> MakeLoaderInquiry(const Scene& scene);

inline constexpr std::array kInquiryMakers = {MakeLoaderInquiry, MakeDeadlockInquiry, MakeCpuInquiry};

}  // namespace jvm_exporter
