#include "exporter/push/protocol.h"

#include <sys/stat.h>

#include <algorithm>

#include "exporter/format/otlp_encoder.h"
#include "exporter/format/protobuf_encoder.h"
#include "exporter/format/text_encoder.h"

namespace jvm_exporter {
namespace {

/// One label of a Pushgateway's group. A value that could be taken for more than one segment goes in BASE64.
std::string Segments(const std::string& name, const std::string& value) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_' ||
           c == '.' || c == ':';
  };
  if (std::ranges::all_of(value, is_plain) && !value.starts_with('.')) return "/" + name + "/" + value;
  std::string encoded = Base64(value);
  std::ranges::replace(encoded, '+', '-');
  std::ranges::replace(encoded, '/', '_');
  return "/" + name + "@base64/" + encoded;
}

/// The containers of a pod share a host name, and in each the JVM may be pid 1. Empty outside a container.
std::string PidNamespace() {
  constexpr ino_t kOfTheMachine = 0xEFFFFFFC;
  struct stat status{};
  return stat("/proc/self/ns/pid", &status) == 0 && status.st_ino != kOfTheMachine ? ":" + std::to_string(status.st_ino)
                                                                                   : "";
}

void EndWith(std::string& path, std::string_view end) {
  if (!path.ends_with(end)) path += end;
}

}  // namespace

HttpClient::Upload UploadOf(const PushPlan& plan, const Encode& encode) {
  const auto& [config, run, native_histograms] = plan;
  const std::string job = config.job.value_or(run.app);
  const std::string instance = config.instance.value_or(run.host + ":" + std::to_string(run.pid) + PidNamespace());
  Url url = config.url;
  if (config.protocol == PushProtocol::kPushgateway) {
    EndWith(url.path, "/metrics");
    url.path += Segments("job", job) + Segments("instance", instance);
    // Other receivers of this protocol take only text.
    const Format& format = native_histograms ? kNativeProtobuf : kPrometheusText;
    // PUT replaces the group, so that a series which has gone here goes there.
    return {"PUT", url, format.content_type, encode(*format.new_encoder())};
  }
  EndWith(url.path, "/v1/metrics");
  std::map<std::string, std::string> resource = config.resource_attributes;
  if (config.job || !resource.contains("service.name")) resource["service.name"] = job;
  if (config.instance || !resource.contains("service.instance.id")) resource["service.instance.id"] = instance;
  return {"POST", url, kOtlpContentType,
          encode(*NewOtlpEncoder({resource, run.started, std::chrono::system_clock::now(), native_histograms}))};
}

bool IsWorthRetrying(PushProtocol protocol, int status) {
  return status == 429 || (protocol == PushProtocol::kOtlp ? status >= 502 && status <= 504 : status >= 500);
}

}  // namespace jvm_exporter
