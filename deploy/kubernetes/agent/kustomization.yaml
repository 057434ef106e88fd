# A component that adds the agent to the first container of each Deployment, StatefulSet or DaemonSet with the label
# `jvm-exporter: agent`. It adds no probe: a long pause must not take a pod out of service unasked.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - container.yaml

patches:
  - path: pod.yaml
    target: &workloads {group: apps, kind: Deployment|StatefulSet|DaemonSet, labelSelector: jvm-exporter=agent}

# A patch would have to know the container's name, and would overwrite its JAVA_TOOL_OPTIONS.
#
# A name in a path is a pattern, and would also match MY_JAVA_TOOL_OPTIONS unless it is anchored. Where nothing matches,
# kustomize makes an item with the pattern for its name and looks again, for ever if that does not match either. So each
# pattern's second half matches the pattern itself, and the item then gets its true name.
replacements:
  - source: {kind: JvmExporterContainer, fieldPath: option}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.env.[name=^JAVA_TOOL_OPTIONS$|^\\^JAVA].value"]
        # An index of -1 puts the option before those that are there.
        options: {create: true, delimiter: " ", index: -1}
  - source: {kind: JvmExporterContainer, fieldPath: variable}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.env.[name=^JAVA_TOOL_OPTIONS$|^\\^JAVA].name"]
  - source: {kind: JvmExporterContainer, fieldPath: port}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.ports.[name=^jvm-metrics$|^\\^jvm]"]
        options: {create: true}
  - source: {kind: JvmExporterContainer, fieldPath: agentMount}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.volumeMounts.[name=^jvm-exporter$|^\\^jvm]"]
        options: {create: true}
  - source: {kind: JvmExporterContainer, fieldPath: configMount}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.volumeMounts.[name=^jvm-exporter-config$|^\\^jvm]"]
        options: {create: true}
  - source: {kind: JvmExporterContainer, fieldPath: stateMount}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.volumeMounts.[name=^jvm-exporter-state$|^\\^jvm]"]
        options: {create: true}
