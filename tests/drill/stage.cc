#include "tests/drill/stage.h"

#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <stdexcept>
#include <thread>
#include <utility>

#include "tests/support/wait.h"

namespace jvm_exporter::test {

namespace fs = std::filesystem;

double UnixTime() { return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count(); }

void Targets::Add(const std::string& address, const Labels& labels) {
  const std::scoped_lock lock(mutex_);
  targets_[address] = labels;
  Write();
}

void Targets::Remove(const std::string& address) {
  const std::scoped_lock lock(mutex_);
  targets_.erase(address);
  Write();
}

void Targets::Write() {
  auto groups = nlohmann::json::array();
  for (const auto& [address, labels] : targets_) groups.push_back({{"targets", {address}}, {"labels", labels}});
  fs::rename(files_.Write("next", groups.dump()), path());
}

Stage::Stage(std::string name, Gc gc, Targets& targets)
    : name_(std::move(name)), gc_(gc), targets_(targets), timeline_{.start = UnixTime(), .onset = UnixTime()} {}

Stage::~Stage() {
  jvms_.clear();
  std::error_code ignored;
  if (!cgroup_.empty()) fs::remove(cgroup_, ignored);
}

Jvm& Stage::Launch(JvmOptions options) {
  // A fixed heap has the fewest collections, and so tells the least.
  options.flags.insert(options.flags.begin(), "-Xms256m");
  return jvms_.emplace_back(runtime(), options);
}

Jvm& Stage::Start(const JvmOptions& options) {
  Jvm& jvm = Launch(options);
  Scrape(jvm.port().address());
  return jvm;
}

void Stage::Scrape(const std::string& address, Labels labels) {
  labels["drill"] = name_;
  targets_.Add(address, labels);
  addresses_.push_back(address);
}

Strings Stage::WithMemoryLimit(int mib) {
  const std::string bytes = std::to_string(std::int64_t{mib} << 20);
  return InCgroup("memory", {{"memory.limit_in_bytes", bytes}}, {{"memory.max", bytes}});
}

Strings Stage::WithCpuQuota(int percent) {
  const std::string microseconds = std::to_string(percent * 1000);
  return InCgroup("cpu", {{"cpu.cfs_quota_us", microseconds}}, {{"cpu.max", microseconds}});
}

Strings Stage::InCgroup(const std::string& controller, const Labels& version_1, const Labels& version_2) {
  const std::string own = ReadFile("/proc/self/cgroup");
  std::smatch line;
  const bool is_version_1 = std::regex_search(own, line, std::regex("[:,]" + controller + "(?:,\\w+)*:(.*)"));
  if (!is_version_1) std::regex_search(own, line, std::regex("0::(.*)"));
  cgroup_ =
      "/sys/fs/cgroup/" + (is_version_1 ? controller : "") + line.str(1) + "/" + name_ + "." + std::to_string(getpid());
  fs::create_directory(cgroup_);
  for (const auto& [file, value] : is_version_1 ? version_1 : version_2) {
    if (!(std::ofstream(cgroup_ + "/" + file) << value << std::flush)) {
      throw std::runtime_error("cannot write " + cgroup_ + "/" + file);
    }
  }
  return {"sh", "-c", R"(echo $$ >"$0/cgroup.procs" && exec "$@")", cgroup_};
}

void Stage::Wait(int seconds) { std::this_thread::sleep_for(std::chrono::seconds(seconds)); }

void Stage::Run(Jvm& jvm, const std::string& command) {
  jvm.Start(command);
  WaitUntil(
      command,
      [&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(250));
        return jvm.Finished() || !jvm.process().Running();
      },
      std::chrono::minutes(20));
  if (!jvm.Finished() || jvm.Finish() == "ran out") timeline_.ran_out = UnixTime();
}

void Stage::End() {
  timeline_.end = UnixTime();
  for (const std::string& address : addresses_) targets_.Remove(address);
}

}  // namespace jvm_exporter::test
