#include <algorithm>

#include "exporter/config/scalars.h"
#include "exporter/config/secrets.h"
#include "exporter/config/sections.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using T = PushConfig;
using Texts = std::map<std::string, std::string>;

constexpr std::array<std::string_view, 2> kProtocolNames = {"pushgateway", "otlp"};
constexpr std::uint16_t kOtlpHttpPort = 4318;
constexpr const char* kNoGrpc =
    "OTLP is not sent over gRPC: set 'protocol: http/protobuf', and the receiver's HTTP port, which is usually 4318";

Declared<Url> UrlValue() {
  return Scalar<Url>({.words = "a URL", .pattern = "[hH][tT][tT][pP][sS]?://.+"}, ParseUrl, [](const Url& url) {
    std::string text = url.ToString();
    return url.credentials.empty() ? text : text.insert(text.find("//") + 2, "<secret>@");
  });
}

Declared<Texts> UnlessEmpty(Declared<Texts> map) {
  return ShownUnless(std::move(map), [](const Texts& all) { return all.empty(); });
}

Declared<Texts> Headers() {
  Declared<Texts> headers = UnlessEmpty(MapOf(Secret(), "a text for each name"));
  headers.read = [read = std::move(headers.read)](const Setting& at, Texts& all) {
    for (const Setting& header : at.Entries()) {
      const std::string name = LowerCase(header.name());
      // A stray comma turns a token into a key, so this error does not name it.
      if (header.kind() == YamlNode::Kind::kNull ||
          name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != name.npos) {
        at.Fail("line " + std::to_string(header.line()) + " has no header: write 'Name: \"value\"'");
      }
      for (const char* own :
           {"host", "connection", "content-length", "content-type", "content-encoding", "transfer-encoding"}) {
        if (name == own) header.Fail("the exporter sets this header: remove it");
      }
    }
    read(at, all);
  };
  return headers;
}

Declared<Texts> ResourceAttributes() { return UnlessEmpty(MapOf(AnyText(), "a text for each name")); }

Declared<ClientTls> ClientTlsKeys() {
  const auto path = Optional(PemPath());
  const auto keys = Keys<ClientTls>({
      Key<ClientTls>("ca_file", &ClientTls::ca_file, path,
                     "Who vouches for the receiver, in place of the system's authorities."),
      Key<ClientTls>("cert_file", &ClientTls::cert_file, path, "A client certificate in PEM."),
      Key<ClientTls>("key_file", &ClientTls::key_file, path, "Its key in PEM, unencrypted."),
  });
  const auto check = [](const Setting& at, const ClientTls& tls) {
    if (tls.cert_file.has_value() != tls.key_file.has_value()) at.Fail("give both cert_file and key_file, or neither");
  };
  return ShownUnless(Checked(keys, check), [](const ClientTls& tls) { return tls == ClientTls{}; });
}

void CheckPush(const Setting& at, const T& push) {
  if (!push.url.has_tls && push.tls != ClientTls{})
    at.Fail("tls_config would protect nothing: start the URL with https://");
  if (push.protocol == PushProtocol::kOtlp) return;
  if (push.url.path.find("/metrics/job") != std::string::npos)
    at.Fail("the URL has a group: end it before /metrics, and set job and instance");
  if (!push.resource_attributes.empty()) at.Fail("resource_attributes are for OTLP: use labels");
}

Declared<PushProtocol> Protocol() {
  Declared<PushProtocol> protocol = Choice<PushProtocol>(kProtocolNames);
  protocol.read = [read = std::move(protocol.read)](const Setting& at, PushProtocol& held) {
    if (LowerCase(at.Word()).ends_with("grpc"))
      at.Fail("OTLP is not sent over gRPC: set 'protocol: otlp', and the receiver's HTTP port, which is usually 4318");
    read(at, held);
  };
  return protocol;
}

/// jmx_exporter's `openTelemetry` as the file has it.
struct OpenTelemetry {
  Url endpoint = ParseUrl("http://localhost:4318");
  std::optional<std::string> protocol, name, instance, space, version;
  std::int64_t interval = 60, timeout = 10;
  Texts headers, attributes;
};

T PushOf(const Setting& at, OpenTelemetry written) {
  if (written.protocol && LowerCase(*written.protocol) != "http/protobuf") at.At("protocol").Fail(kNoGrpc);
  // Without the key, jmx_exporter speaks gRPC.
  const bool has_endpoint = std::ranges::count(at.Entries(), "endpoint", &Setting::name) != 0;
  const bool is_for_http = written.endpoint.port == kOtlpHttpPort || written.endpoint.path.ends_with("/v1/metrics");
  if (!written.protocol && !(has_endpoint && is_for_http)) at.Fail(kNoGrpc);
  if (written.space) written.attributes["service.namespace"] = *written.space;
  if (written.version) written.attributes["service.version"] = *written.version;
  return {written.endpoint,
          PushProtocol::kOtlp,
          written.name,
          written.instance,
          std::chrono::seconds(written.interval),
          std::chrono::seconds(written.timeout),
          written.headers,
          written.attributes};
}

}  // namespace

Declared<T> PushKeys() {
  const auto text = Optional(AnyText());
  return Checked(
      Discreet(Keys<T>({
          Key<T>("url", &T::url, UrlValue(), "The receiver, with any `user:password@`.", Presence::kRequired),
          Key<T>("protocol", &T::protocol, Protocol(), "OTLP goes over HTTP, as protobuf."),
          Key<T>("job", &T::job, text, "By default the application's name. In OTLP it is `service.name`."),
          Key<T>("instance", &T::instance, text, "By default `host:pid`. In OTLP it is `service.instance.id`."),
          Key<T>("interval", &T::interval, Duration(100ms, 24h), "There is one more push at exit."),
          Key<T>("timeout", &T::timeout, Duration(100ms, 24h), "Of one attempt."),
          Key<T>("headers", &T::headers, Headers(), "Such as `Authorization`."),
          Key<T>("resource_attributes", &T::resource_attributes, ResourceAttributes(), "For OTLP."),
          Key<T>("tls_config", &T::tls, ClientTlsKeys(), "For an `https://` URL."),
      })),
      CheckPush);
}

Declared<T> OpenTelemetryKeys() {
  using O = OpenTelemetry;
  const auto text = Optional(AnyText());
  const auto seconds = Count(1, 86'400);
  const Declared<O> keys = Keys<O>({
      Key<O>("endpoint", &O::endpoint, UrlValue(), "As `push.url`."),
      Key<O>("protocol", &O::protocol, text, "`http/protobuf`. gRPC, which is jmx_exporter's default, is refused."),
      Key<O>("interval", &O::interval, seconds, "In seconds."),
      Key<O>("timeoutSeconds", &O::timeout, seconds, "Of one attempt."),
      Key<O>("headers", &O::headers, Headers(), "As `push.headers`."),
      Key<O>("resourceAttributes", &O::attributes, ResourceAttributes(), "As `push.resource_attributes`."),
      Key<O>("serviceName", &O::name, text, "As `push.job`."),
      Key<O>("serviceInstanceId", &O::instance, text, "As `push.instance`."),
      Key<O>("serviceNamespace", &O::space, text, "The attribute `service.namespace`."),
      Key<O>("serviceVersion", &O::version, text, "The attribute `service.version`."),
  });
  const auto read = [read_keys = Discreet(keys).read](const Setting& at, T& push) {
    O written;
    read_keys(at, written);
    push = PushOf(at, std::move(written));
  };
  return {keys.shape, read, [](const T& /*push*/) { return YAML::Node(); }};
}

}  // namespace jvm_exporter
