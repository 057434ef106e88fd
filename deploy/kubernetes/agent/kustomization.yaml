# A component that adds the agent to the first container of each Deployment, StatefulSet or DaemonSet with the label
# `jvm-exporter: agent`. It adds no probe: a long pause must not take a pod out of service unasked.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - container.yaml

patches:
  - path: pod.yaml
    target: &workloads {group: apps, labelSelector: jvm-exporter=agent}

# A patch would have to know the container's name, and would overwrite its JAVA_TOOL_OPTIONS.
replacements:
  - source: {kind: JvmExporterContainer, fieldPath: option}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.env.[name=JAVA_TOOL_OPTIONS].value"]
        # An index of -1 puts the option before those that are there.
        options: {create: true, delimiter: " ", index: -1}
  - source: {kind: JvmExporterContainer, fieldPath: port}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.ports.[name=jvm-metrics]"]
        options: {create: true}
  - source: {kind: JvmExporterContainer, fieldPath: agentMount}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.volumeMounts.[name=jvm-exporter]"]
        options: {create: true}
  - source: {kind: JvmExporterContainer, fieldPath: configMount}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.volumeMounts.[name=jvm-exporter-config]"]
        options: {create: true}
