#include "hooks/host/dump.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "hooks/host/app_name.h"
#include "hooks/host/file_label.h"
#include "hooks/host/perf_copy.h"
#include "hooks/host/perf_report.h"
#include "hooks/host/watched_jvm.h"
#include "hooks/openj9/log_follower.h"
#include "hooks/openj9/verbose_gc_reader.h"
#include "hooks/process/fields.h"

namespace jvm_exporter {
namespace {

constexpr std::string_view kPerfDataMagic = "\xca\xfe\xc0\xc0";

}  // namespace

// Returns false for a verbose GC log, which has to be read together with the rest of its set.
bool Dump::AddIfPerfData(const std::string& path, const AllSourceSettings& sources) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot read it");
  if (!S_ISREG(status.st_mode)) throw std::runtime_error("this is not a regular file");
  std::string head(kVerboseGcHeadBytes, '\0');
  const ssize_t size = pread(file.get(), head.data(), head.size(), 0);
  if (size < 0) throw std::system_error(errno, std::generic_category(), "cannot read it");
  if (size == 0) throw std::runtime_error("the file is empty");
  head.resize(size);
  if (!head.starts_with(kPerfDataMagic)) {
    if (LooksLikeVerboseGc(head)) return false;
    throw std::runtime_error("this is neither HotSpot's PerfData (hsperfdata_USER/PID) nor OpenJ9's verbose GC log");
  }
  PerfCopy copy(std::move(file), status.st_size);
  const PerfData& perf = copy.Read();
  std::vector<Label> labels = FileLabel(path);
  labels.push_back({"app", AppFromPerfData(perf)});
  jvms_.push_back({std::move(labels), ReportOnce(perf, sources)});
  return true;
}

void Dump::AddProcess(pid_t pid, const AllSourceSettings& sources) {
  const ProcessPath process{.pid = pid};
  if (!std::filesystem::exists(process / "maps")) throw std::runtime_error("there is no such process or file");
  std::optional<FoundJvm> found = InspectProcess(process);
  if (!found) throw std::runtime_error("this process is not a JVM");
  if (!found->perf) errors_.push_back(std::to_string(pid) + ": " + found->problem);
  WatchedJvm jvm(*std::move(found));
  // One look sees no crossing and no peak.
  jvm.Configure({}, std::make_shared<AllSourceSettings>(sources));
  jvm.PollPerfData();
  jvm.PollProcess();
  Snapshot values = ValuesOf(jvm);
  EraseWhatNeedsWatching(values);
  jvms_.push_back({{jvm.labels().begin(), jvm.labels().end()}, std::move(values)});
}

Dump::Dump(const std::vector<std::string>& paths, const std::vector<ThresholdSpec>& thresholds,
           const AllSourceSettings& sources) {
  std::vector<std::string> logs;
  for (const std::string& path : std::set(paths.begin(), paths.end())) {
    try {
      if (IsPid(path) && !std::filesystem::is_regular_file(path)) {
        AddProcess(std::stoi(path), sources);
      } else if (!AddIfPerfData(path, sources)) {
        logs.push_back(path);
      }
    } catch (const std::runtime_error& error) {
      errors_.push_back(path + ": " + error.what());
    }
  }
  try {
    for (const LoggedJvm& log : ReadVerboseGcFiles(logs, thresholds)) {
      if (log.understood) {
        jvms_.push_back({FileLabel(log.name), ValuesOf(*log.metrics)});
      } else {
        errors_.push_back(log.name + ": this verbose GC log is empty, or in the format that is not read: that of " +
                          "IBM's JVMs before R26 and of -Xgc:verboseFormat=deprecated");
      }
    }
  } catch (const std::runtime_error& error) {
    errors_.emplace_back(error.what());
  }
}

void Dump::VisitValues(const ValueVisitor& visit) const {
  for (const Jvm& jvm : jvms_) visit(jvm.labels, jvm.values);
}

}  // namespace jvm_exporter
