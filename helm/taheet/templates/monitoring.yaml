{{- include "taheet.addMissingValues" . }}
{{- $labels := include "taheet.labels" (list . "monitoring") | fromYaml }}
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "taheet.fullname" $ }}
  namespace: {{ $.Release.Namespace }}
  labels: {{ merge dict $labels .labels | toJson }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: taheet
      app.kubernetes.io/instance: {{ $.Release.Name | quote }}
  endpoints:
    - port: admin
      path: /metrics
      interval: {{ .interval }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "taheet.job" $ | quote }}}
        - action: replace
          targetLabel: component
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
{{- end }}
{{- end }}
{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "taheet.fullname" $ }}
  namespace: {{ $.Release.Namespace }}
  labels: {{ merge dict $labels .labels | toJson }}
spec:
  {{- $rules := $.Files.Get "files/alerts.yaml" | replace `job="taheet"` (printf "job=%q" (include "taheet.job" $)) }}
  {{- $cronJob := printf "namespace=%q, cronjob=%q" $.Release.Namespace (include "taheet.name" (list $ "backup")) }}
  {{- $rules = replace `namespace="taheet", cronjob="taheet-backup"` $cronJob $rules }}
  {{- $rules | replace "docs/runbook.md" .runbookUrl | trim | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboards }}
{{- if .enabled }}
{{- $dashboards := . }}
{{- range $path, $_ := $.Files.Glob "dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "taheet.fullname" $ }}-dashboard-{{ base $path | trimSuffix ".json" }}
  namespace: {{ $.Release.Namespace }}
  labels: {{ merge dict $labels $dashboards.labels | toJson }}
  {{- with $dashboards.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
data:
  taheet-{{ base $path }}: |
    {{- $.Files.Get $path | trim | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
