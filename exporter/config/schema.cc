#include "exporter/config/schema.h"

#include <algorithm>

#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"
#include "exporter/config/variables.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kExtraThresholds = "extra_thresholds";

Declared<HostOptions> HostKeys() {
  using T = HostOptions;
  constexpr std::int64_t kMaxPatterns = 256;
  const auto patterns = ListOf(AnyText(), kMaxPatterns);
  return Keys<T>({
      Key<T>("include_apps", &T::include_apps, patterns, "Shell patterns for `app`. With none, all are included."),
      Key<T>("exclude_apps", &T::exclude_apps, patterns,
             "These win. Exclude short-lived tools: each run makes new series."),
      Key<T>("include_users", &T::include_users, patterns, "The same for users, by name or by id."),
      Key<T>("exclude_users", &T::exclude_users, patterns, "These win."),
      Key<T>("verbose_gc_logs", &T::verbose_gc_logs, ListOf(FilePath(), kMaxPatterns),
             "Globs of OpenJ9 logs to follow. No filter applies to them."),
      Key<T>("poll_interval", &T::poll_interval, Duration(10ms, 1min),
             "Of PerfData. Processes are listed every 8 polls, or after 2 s if that is sooner."),
  });
}

auto OfWeb(auto member) {
  return [member](auto& config) -> auto& { return config.web.*member; };
}

bool AreTheDefaults(const std::vector<ThresholdSpec>& thresholds) { return thresholds == DefaultThresholds(); }

void CheckExtraNames(const Setting& root, const Config& config) {
  for (std::size_t i = 0; i < config.extra_thresholds.size(); ++i) {
    const std::string& name = config.extra_thresholds[i].name;
    if (std::ranges::count(config.thresholds, name, &ThresholdSpec::name) == 0) continue;
    root.At(kExtraThresholds)
        .Items(config.extra_thresholds.size())
        .at(i)
        .Fail(Quoted(name) + (AreTheDefaults(config.thresholds)
                                  ? " is a default's name: rename it, or replace the defaults with 'thresholds'"
                                  : " is already used in 'thresholds': rename one"));
  }
}

Declared<Config> RootKeys(std::span<const SourceSpec> sources, const Config& defaults) {
  using T = Config;
  const Shape address{.words = "an address", .pattern = "(.*:)?[0-9]+(-[0-9]+)?", .may_be_number = true};
  std::vector<Declared<T>> keys = {
      Key<T>(
          "listen", OfWeb(&WebConfig::listen),
          WithVariables(Scalar<ListenAddress>(address, ParseListenAddress, &ListenAddress::ToString)),
          R"(`host:port`, or a port for all interfaces; `9404-9420` for the first that is free. Put IPv6 in quotes: `"[::1]:9404"`.)"),
      Key<T>("metrics_path", OfWeb(&WebConfig::metrics_path), WithVariables(MetricsPath()),
             "Serves the metrics as well as `/metrics` does."),
      Key<T>("labels", OfWeb(&WebConfig::labels), WithVariables(LabelKeys()),
             "[Labels](many-jvms.md#labels) for every series."),
      Key<T>("native_histograms", OfWeb(&WebConfig::native_histograms),
             WithVariables(ShownUnless(OnOrOff(), std::logical_not())),
             "Off unless set: pauses and stalls as [native histograms](http.md#formats), in protobuf and OTLP."),
      Key<T>("legacy_names", OfWeb(&WebConfig::legacy_names), OnOrOff(),
             "Also emit the names of jmx_exporter 0.x, which older dashboards query."),
      Key<T>("ready_stall_limit", OfWeb(&WebConfig::ready_stall_limit), Duration(100ms, 24h),
             "`/-/ready` answers 503 once the JVM has been stopped for longer."),
      Key<T>("tls_server_config", OfWeb(&WebConfig::tls), Optional(TlsKeys()),
             "TLS, spelt as in Prometheus's exporter-toolkit, whose other keys are refused."),
      Key<T>("basic_auth_users", OfWeb(&WebConfig::basic_auth_users), UserKeys(),
             "Passwords. Make a hash with `htpasswd -nBC 10 USER`."),
      Key<T>("thresholds", &T::thresholds, ShownUnless(ThresholdList(), AreTheDefaults),
             "Thresholds in place of the defaults; `[]` for none."),
      Key<T>(kExtraThresholds, &T::extra_thresholds, WithVariables(ThresholdList()),
             "Thresholds beside those, with the same keys."),
      Key<T>("collectors", &T::sources, SourceKeys(sources), "Sources to switch on or off, and their options."),
      Key<T>("state_dir", &T::state_dir, Optional(WithVariables(FilePath())),
             "A folder of this JVM's own for its [last words](last-words.md). Host mode ignores it."),
      Key<T>("push", &T::push, Optional(WithVariables(PushKeys())),
             "[Pushing](push.md), for JVMs that end before a scrape. Host mode ignores it."),
      Key<T>("httpServer", &T::web, HttpServerKeys(), "jmx_exporter's path, passwords and TLS."),
      Key<T>("host", &T::host, HostKeys(), "For host mode. The agent ignores it."),
  };
  for (Declared<T>& key : MBeanKeys()) keys.push_back(std::move(key));
  return Keys<T>(std::move(keys), YAML::EmitterStyle::Block, defaults);
}

}  // namespace

Schema::Schema(std::span<const SourceSpec> sources)
    : defaults_(Defaults(sources)),
      root_(std::make_shared<Declared<Config>>(Checked(RootKeys(sources, defaults_), CheckExtraNames))) {
  for (const Declared<Config>& key : MBeanKeys()) keys_of_the_peer_.insert(key.shape.name);
  keys_of_the_peer_.erase("explain_rules");
}

Config Schema::Parse(const std::string& text, const std::filesystem::path& file, bool through_jar) const {
  try {
    const YamlTree tree(text);
    Config config = defaults_;
    const YamlNode& root = tree.root();
    config.mbeans.enabled = through_jar && root.children.empty();
    for (std::size_t i = 0; i < root.children.size(); i += 2) {
      if (keys_of_the_peer_.contains(root.children[i]->text)) config.mbeans.enabled = true;
    }
    root_->read(Setting(file, root, config.mbeans.enabled ? &config.warnings : nullptr), config);
    RefuseBothSpellings(Setting(file, tree.root()), config);
    return config;
  } catch (const YamlError& error) {
    throw ConfigError(file.string() + ":" + std::to_string(error.line) + ": " + error.what());
  }
}

std::string Schema::Text(const Config& config) const {
  return YAML::Dump(root_->show(config)) + "\n" + (AreTheDefaults(config.thresholds) ? DefaultThresholdsComment() : "");
}

const Shape& Schema::shape() const { return root_->shape; }

}  // namespace jvm_exporter
