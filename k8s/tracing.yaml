# An OpenTelemetry Collector, and Jaeger to look at what it collects. Jaeger keeps traces in memory only.
#   helm upgrade ... --set tracing.endpoint=http://otel-collector:4317
#   kubectl --namespace taheet port-forward service/jaeger 16686
apiVersion: v1
kind: ServiceAccount
metadata: {name: tracing, namespace: taheet}
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata: {name: otel-collector, namespace: taheet}
data:
  config.yaml: |
    # To a Go program, 0.0.0.0 is every address of both families.
    receivers:
      otlp:
        protocols:
          grpc: {endpoint: "0.0.0.0:4317"}
    processors:
      memory_limiter: {check_interval: 1s, limit_percentage: 80, spike_limit_percentage: 20}
      batch: {}
    exporters:
      otlp:
        endpoint: jaeger:4317
        tls: {insecure: true}
    extensions:
      health_check: {endpoint: "0.0.0.0:13133"}
    service:
      extensions: [health_check]
      pipelines:
        traces:
          receivers: [otlp]
          processors: [memory_limiter, batch]
          exporters: [otlp]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: otel-collector, namespace: taheet}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: otel-collector}
  template:
    metadata:
      labels: {app.kubernetes.io/name: otel-collector}
    spec:
      serviceAccountName: tracing
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: collector
          image: otel/opentelemetry-collector:0.135.0
          args: [--config, /etc/collector/config.yaml]
          ports:
            - {name: otlp, containerPort: 4317}
            - {name: health, containerPort: 13133}
          readinessProbe:
            httpGet: {path: /, port: health}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/collector, readOnly: true}
      volumes:
        - name: config
          configMap: {name: otel-collector}
---
apiVersion: v1
kind: Service
metadata: {name: otel-collector, namespace: taheet}
spec:
  selector: {app.kubernetes.io/name: otel-collector}
  ports:
    - {name: otlp, port: 4317, targetPort: otlp}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: jaeger, namespace: taheet}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: jaeger}
  template:
    metadata:
      labels: {app.kubernetes.io/name: jaeger}
    spec:
      serviceAccountName: tracing
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: jaeger
          image: jaegertracing/jaeger:2.10.0
          env:
            - {name: JAEGER_LISTEN_HOST, value: 0.0.0.0}
          ports:
            - {name: otlp, containerPort: 4317}
            - {name: viewer, containerPort: 16686}
          readinessProbe:
            httpGet: {path: /, port: viewer}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: jaeger, namespace: taheet}
spec:
  selector: {app.kubernetes.io/name: jaeger}
  ports:
    - {name: otlp, port: 4317, targetPort: otlp}
    - {name: viewer, port: 16686, targetPort: viewer}
---
# Traces name rooms, and the viewer has no sign-in. `kubectl port-forward` is not subject to policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: jaeger, namespace: taheet}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: jaeger}
  ingress:
    - ports: [{protocol: TCP, port: 4317}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: otel-collector}
