#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "exporter/config/push_config.h"
#include "exporter/http/reply_head.h"

namespace jvm_exporter {

class OpenSsl;

struct TimedOut : std::runtime_error {
  TimedOut() : std::runtime_error("no answer in time") {}
};

/// Sends requests, each on a connection of its own. civetweb's client will not do: it checks no certificate's name, and
/// cannot be told to stop. For one thread, which has SIGPIPE blocked.
class HttpClient {
 public:
  struct Upload {
    std::string_view method;
    Url url;
    std::string_view content_type;
    std::string body;
  };

  HttpClient();
  ~HttpClient();

  /// While it waits for the network it asks `gives_up` every 50 ms, and then throws TimedOut; only looking up a name is
  /// not bounded so. Any other failure is a std::runtime_error with no secret in it.
  ReplyHead Send(const Upload& upload, const std::map<std::string, std::string>& headers, const ClientTls& tls,
                 const std::function<bool()>& gives_up);

 private:
  /// Loaded when it is first needed.
  std::unique_ptr<const OpenSsl> ssl_;
};

std::string Base64(std::string_view bytes);
/// A whole header line for the percent-encoded "user:password" of a URL; empty for none.
std::string BasicAuthorization(const std::string& credentials);

}  // namespace jvm_exporter
