# One watcher on each node. Build the image from packaging/Containerfile, and name it below.
# Findings go to the pod's log. A change of the ConfigMap is taken without a restart.
apiVersion: v1
kind: Namespace
metadata:
  name: telltale
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: telltale
  namespace: telltale
data:
  telltale.toml: |
    state = "/var/lib/telltale"

    [watch]
    all = true

    [[output]]
    format = "jsonl"

    [keep]
    folder = "/var/lib/telltale/kept"

    # The pod's own address, for the kubelet's probe and for Prometheus.
    [metrics]
    listen = "0.0.0.0:9635"
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: telltale
  namespace: telltale
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: telltale
  template:
    metadata:
      labels:
        app.kubernetes.io/name: telltale
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9635"
    spec:
      hostPID: true
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      containers:
        - name: telltale
          image: telltale:latest
          imagePullPolicy: IfNotPresent
          command: [/usr/bin/telltale, watch, --config, /etc/telltale/telltale.toml, --host, $(NODE_NAME)]
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          securityContext:
            # Kubernetes gives added capabilities only to root.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [PERFMON, SYS_PTRACE, DAC_READ_SEARCH, IPC_LOCK]
            # The runtime's profile would keep it from reading the host's processes.
            appArmorProfile:
              type: Unconfined
          ports:
            - name: metrics
              containerPort: 9635
          readinessProbe:
            httpGet:
              path: /metrics
              port: metrics
          resources:
            requests:
              cpu: 50m
              memory: 64Mi
            limits:
              memory: 1Gi
          volumeMounts:
            - name: settings
              mountPath: /etc/telltale
              readOnly: true
            - name: state
              mountPath: /var/lib/telltale
      volumes:
        - name: settings
          configMap:
            name: telltale
        - name: state
          hostPath:
            path: /var/lib/telltale
            type: DirectoryOrCreate
