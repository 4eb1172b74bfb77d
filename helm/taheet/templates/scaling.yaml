{{- include "taheet.addMissingValues" . }}
{{- range $service := include "taheet.services" . | splitList " " }}
{{- $it := list $ $service }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: {{ $.Values.pods.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "taheet.selector" $it | nindent 6 }}
{{- with (get $.Values $service).autoscaling }}
{{- if and .enabled (not $.Values.backup.restore.file) }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "taheet.name" $it }}}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .targetCpuPercent }}}
  behavior:
    # A pod that leaves moves its rooms or its players' connections, so they go one at a time.
    scaleDown:
      stabilizationWindowSeconds: 300
      policies:
        - {type: Pods, value: 1, periodSeconds: 60}
{{- end }}
{{- end }}
{{- end }}
