# Host mode on every node. Set the image to the one that you have pushed, and see docs/host.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: jvm-exporter
resources:
  - namespace.yaml
  - daemonset.yaml
images:
  - name: jvm_exporter
    newTag: 0.1.0
