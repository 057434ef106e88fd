#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <map>
#include <string>

#include "tests/support/configs.h"
#include "tests/support/process.h"

namespace jvm_exporter::test {
namespace {

constexpr std::string_view kOption =
    "-agentpath:/opt/jvm_exporter/libjvm_exporter.so=9404:/etc/jvm_exporter/config.yaml";

std::string Deploy(const std::string& path) { return SOURCE_DIR "/deploy/" + path; }

/// The item of a list that has this name.
YAML::Node Named(const YAML::Node& list, const std::string& name) {
  for (const YAML::Node& item : list) {
    if (item["name"].Scalar() == name) return item;
  }
  throw std::runtime_error("there is no " + name + " in\n" + YAML::Dump(list));
}

TEST(PrometheusRule, HoldsTheRuleFile) {
  const YAML::Node rule = YAML::LoadFile(Deploy("kubernetes/monitoring/prometheus-rule.yaml"));
  EXPECT_EQ(YAML::Dump(rule["spec"]), YAML::Dump(YAML::LoadFile(Deploy("prometheus/alerts.yaml"))))
      << "Run scripts/prometheus-rule.";
}

TEST(Compose, MountsOnlyWhatExists) {
  int mounts = 0;
  for (const auto& service : YAML::LoadFile(Deploy("docker/compose.yaml"))["services"]) {
    for (const YAML::Node& volume : service.second["volumes"]) {
      const std::string source = volume.Scalar().substr(0, volume.Scalar().find(':'));
      if (!source.starts_with('.')) continue;
      ++mounts;
      EXPECT_TRUE(std::filesystem::exists(Deploy("docker/" + source))) << source;
    }
  }
  EXPECT_GT(mounts, 0);
}

TEST(Compose, HasAPrometheusConfigurationThatLoadsTheRules) {
  const TempDir files;
  files.Write("alerts.yaml", ReadFile(Deploy("prometheus/alerts.yaml")));
  const Finished check = RunCommand(
      {"promtool", "check", "config", files.Write("prometheus.yml", ReadFile(Deploy("docker/prometheus.yaml")))});
  EXPECT_EQ(check.status, 0) << check.out << check.err;
  EXPECT_THAT(check.out, testing::HasSubstr("1 rule files found"));
}

class Kustomize : public testing::Test {
 protected:
  void SetUp() override {
    if (RunCommand({"sh", "-c", "command -v kustomize"}).status != 0) GTEST_SKIP() << "kustomize is not on PATH";
  }

  /// The objects that a kustomization gives, by "Kind/name".
  static std::map<std::string, YAML::Node> Build(const std::string& folder) {
    const Finished built = RunCommand({"kustomize", "build", folder});
    if (built.status != 0) throw std::runtime_error(built.err);
    std::map<std::string, YAML::Node> objects;
    for (const YAML::Node& object : YAML::LoadAll(built.out)) {
      objects.emplace(object["kind"].Scalar() + "/" + object["metadata"]["name"].Scalar(), object);
    }
    return objects;
  }

  static std::map<std::string, YAML::Node> BuildWithTheAgent(const std::string& resources) {
    const TempDir files;
    std::filesystem::copy(Deploy("kubernetes/agent"), files / "agent");
    files.Write("resources.yaml", resources);
    files.Write("kustomization.yaml", "{resources: [resources.yaml], components: [agent]}");
    return Build(files.path());
  }

  static std::string Workload(const std::string& kind, const std::string& name, const std::string& labels) {
    return "---\napiVersion: apps/v1\nkind: " + kind + "\nmetadata: {name: " + name + ", namespace: team, labels: {" +
           labels + "}}\nspec: {template: {spec: {containers: [{name: main}, {name: sidecar}]}}}\n";
  }
};

TEST_F(Kustomize, AddsTheAgentAndKeepsWhatTheContainerHad) {
  const auto objects = Build(Deploy("kubernetes/example"));
  ASSERT_THAT(objects, testing::ElementsAre(testing::Key("Deployment/shop")));
  const YAML::Node pod = objects.at("Deployment/shop")["spec"]["template"];
  const YAML::Node app = Named(pod["spec"]["containers"], "shop");

  EXPECT_EQ(Named(app["env"], "JAVA_TOOL_OPTIONS")["value"].Scalar(),
            std::string(kOption) + " -XX:MaxRAMPercentage=75");
  EXPECT_EQ(Named(app["ports"], "http")["containerPort"].Scalar(), "8080");
  EXPECT_THAT(YAML::Dump(pod), testing::Not(testing::HasSubstr("Probe")));
  const std::string config = pod["metadata"]["annotations"]["jvm-exporter/config"].Scalar();
  EXPECT_EQ(ParseConfig(config).thresholds.size(), 1);
  EXPECT_NO_THROW(ParseConfig("")) << "without the annotation";
}

TEST_F(Kustomize, MountsTheFilesWhereTheOptionLooksAndDeclaresThePortThatIsScraped) {
  const YAML::Node pod = Build(Deploy("kubernetes/example")).at("Deployment/shop")["spec"]["template"];
  const YAML::Node app = Named(pod["spec"]["containers"], "shop");
  const YAML::Node init = Named(pod["spec"]["initContainers"], "jvm-exporter");
  const YAML::Node monitor = Build(Deploy("kubernetes/monitoring")).at("PodMonitor/jvm-exporter")["spec"];
  const auto mount = [](const YAML::Node& container, const std::string& volume) {
    return Named(container["volumeMounts"], volume)["mountPath"].Scalar() + "/";
  };

  EXPECT_EQ(init["command"].as<Strings>().back(), mount(init, "jvm-exporter"));
  EXPECT_EQ("-agentpath:" + mount(app, "jvm-exporter") + "libjvm_exporter.so=" +
                Named(app["ports"], monitor["podMetricsEndpoints"][0]["port"].Scalar())["containerPort"].Scalar() +
                ":" + mount(app, "jvm-exporter-config") +
                Named(pod["spec"]["volumes"], "jvm-exporter-config")["downwardAPI"]["items"][0]["path"].Scalar(),
            kOption);
  EXPECT_EQ(YAML::Load(pod["metadata"]["annotations"]["jvm-exporter/config"].Scalar())["state_dir"].Scalar() + "/",
            mount(app, "jvm-exporter-state"));
  EXPECT_TRUE(Named(pod["spec"]["volumes"], "jvm-exporter-state")["emptyDir"].IsMap());
  EXPECT_TRUE(pod["metadata"]["labels"][monitor["selector"]["matchExpressions"][0]["key"].Scalar()].IsDefined());
}

TEST_F(Kustomize, LeavesLookAlikeNamesAloneAndDoesNotInheritRoot) {
  const YAML::Node pod = BuildWithTheAgent(R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: a, labels: {jvm-exporter: agent}}
spec:
  template:
    spec:
      securityContext: {runAsUser: 0}
      containers:
        - name: main
          env: [{name: MY_JAVA_TOOL_OPTIONS, value: a}, {name: JAVA_TOOL_OPTIONS_OLD, value: b}]
          ports: [{name: jvm-metrics-old, containerPort: 1}]
          volumeMounts: [{name: jvm-exporter-rules, mountPath: /a}, {name: my-jvm-exporter-config, mountPath: /b}]
)")
                             .at("Deployment/a")["spec"]["template"]["spec"];
  const YAML::Node app = pod["containers"][0];
  const auto names = [](const YAML::Node& list) {
    Strings all;
    for (const YAML::Node& item : list) all.push_back(item["name"].Scalar());
    return all;
  };
  using testing::ElementsAre;
  EXPECT_THAT(names(app["env"]), ElementsAre("MY_JAVA_TOOL_OPTIONS", "JAVA_TOOL_OPTIONS_OLD", "JAVA_TOOL_OPTIONS"));
  EXPECT_EQ(app["env"][0]["value"].Scalar() + app["env"][1]["value"].Scalar(), "ab");
  EXPECT_THAT(names(app["ports"]), ElementsAre("jvm-metrics-old", "jvm-metrics"));
  EXPECT_THAT(names(app["volumeMounts"]), ElementsAre("jvm-exporter-rules", "my-jvm-exporter-config", "jvm-exporter",
                                                      "jvm-exporter-config", "jvm-exporter-state"));
  EXPECT_GT(pod["initContainers"][0]["securityContext"]["runAsUser"].as<int>(), 0);
}

TEST_F(Kustomize, ChangesOnlyTheFirstContainerOfLabelledWorkloads) {
  const auto objects =
      BuildWithTheAgent(Workload("Deployment", "a", "jvm-exporter: agent") +
                        Workload("StatefulSet", "b", "jvm-exporter: agent") + Workload("Deployment", "other", "x: z"));
  for (const std::string name : {"Deployment/a", "StatefulSet/b"}) {
    const YAML::Node pod = objects.at(name)["spec"]["template"]["spec"];
    EXPECT_THAT(Named(Named(pod["containers"], "main")["env"], "JAVA_TOOL_OPTIONS")["value"].Scalar(),
                testing::MatchesRegex(std::string(kOption) + " ?"));
    EXPECT_EQ(Named(pod["containers"], "sidecar").size(), 1);
    EXPECT_EQ(pod["initContainers"].size(), 1);
  }
  EXPECT_THAT(YAML::Dump(objects.at("Deployment/other")), testing::Not(testing::HasSubstr("exporter")));
}

}  // namespace
}  // namespace jvm_exporter::test
