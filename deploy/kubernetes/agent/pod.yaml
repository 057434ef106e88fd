# A patch for the pod. Its kind and name are ignored: kustomization.yaml chooses the targets.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels:
        jvm-exporter: agent
    spec:
      initContainers:
        - name: jvm-exporter
          image: jvm_exporter
          # An init container can run again. Unlike cp, install never writes into a file that a JVM has mapped.
          command: [install, -m, "0644", /usr/lib/libjvm_exporter.so, /opt/jvm_exporter/]
          volumeMounts:
            - name: jvm-exporter
              mountPath: /opt/jvm_exporter
          # Requests equal limits, so that a Guaranteed pod stays one.
          resources:
            requests: {cpu: 100m, memory: 32Mi}
            limits: {cpu: 100m, memory: 32Mi}
          securityContext:
            runAsNonRoot: true
            # Or it would inherit the pod's, which may be root.
            runAsUser: 65534
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: jvm-exporter
          emptyDir: {}
        # For `state_dir: /var/lib/jvm_exporter`. It outlives a restart of the container, but not the pod.
        - name: jvm-exporter-state
          emptyDir: {}
        # Without the annotation the file is empty, which means the defaults.
        - name: jvm-exporter-config
          downwardAPI:
            items:
              - path: config.yaml
                fieldRef:
                  fieldPath: metadata.annotations['jvm-exporter/config']
