#include "exporter/config/config_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "hooks/source/descriptor.h"

namespace jvm_exporter {

std::string ReadConfigFile(const std::filesystem::path& file) {
  constexpr off_t kMaxFileSize = 1 << 20;
  const auto refuse = [&](const std::string& problem) { throw ConfigError(file.string() + ": " + problem); };
  const auto refuse_errno = [&] {
    const int error = errno;
    const std::string problem = "cannot read the configuration (" + std::generic_category().message(error) + ")";
    if (error == EMFILE || error == ENFILE || error == ENOMEM) throw ConfigUnavailable(file.string() + ": " + problem);
    refuse(problem + ": check the path and its permissions");
  };
  const Descriptor input(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!input || fstat(input.get(), &status) != 0) refuse_errno();
  if (S_ISDIR(status.st_mode)) refuse("this is a directory: name the YAML file in it");
  if (!S_ISREG(status.st_mode)) refuse("this is not a regular file: name a YAML file");
  if (status.st_size > kMaxFileSize) refuse("the file is larger than 1 MB: check that it is the configuration");
  std::string text(status.st_size, '\0');
  const ssize_t size = read(input.get(), text.data(), text.size());
  if (size < 0) refuse_errno();
  if (size != status.st_size)
    throw ConfigUnavailable(file.string() + ": the file changed while it was read: try again");
  return text;
}

}  // namespace jvm_exporter
