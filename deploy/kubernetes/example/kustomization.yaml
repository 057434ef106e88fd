# An application's own kustomization, with the agent added.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml

components:
  - ../agent

images:
  - name: jvm_exporter
    newName: registry.example.com/jvm_exporter
    newTag: 0.1.0
