#include "tests/support/host_exporter.h"

#include <stdexcept>

#include "tests/support/jvm.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {

namespace fs = std::filesystem;

HostExporter::HostExporter(const std::vector<pid_t>& pids, const std::string& config, const std::string& host_keys,
                           const Strings& launcher) {
  fs::create_symlink("/proc/self", procfs_ / "self");
  for (const pid_t pid : pids) Show(pid);
  const std::string file = procfs_.Write("config.yaml", config + "\nhost: {poll_interval: 25ms, " + host_keys + "}\n");
  // The launcher may change the user, who then needs a way to all three.
  std::string program = CliPath();
  if (!launcher.empty()) {
    program = procfs_ / "jvm_exporter";
    fs::copy_file(CliPath(), program);
    for (const std::string& path : {procfs_.path().string(), file, program}) fs::permissions(path, fs::perms(0755));
  }
  Strings command = launcher;
  command.insert(command.end(), {program, "host", "--web.listen-address", port_.address(), "--config.file", file,
                                 "--path.procfs", procfs_.path()});
  process_.emplace(command);
  WaitUntil("the exporter to listen", [&] {
    if (!process_->Running()) throw std::runtime_error("the exporter ended: " + process_->Stderr());
    return Get(port_.number(), "/-/healthy").status == 200;
  });
}

void HostExporter::Show(pid_t pid) const {
  fs::create_symlink("/proc/" + std::to_string(pid), procfs_ / std::to_string(pid));
}

test::Scrape HostExporter::Scrape() const {
  const HttpReply reply = Get(port_.number(), "/metrics");
  if (reply.status != 200) throw std::runtime_error("a scrape got status " + std::to_string(reply.status));
  return test::Scrape(reply.body);
}

test::Scrape HostExporter::ScrapeUntil(const std::string& what,
                                       const std::function<bool(const test::Scrape&)>& done) const {
  std::optional<test::Scrape> scrape;
  WaitUntil(what, [&] { return done(scrape.emplace(Scrape())); });
  return *scrape;
}

}  // namespace jvm_exporter::test
