{{/* Templates that take a list are given the root context first. */}}

{{- define "taheet.services" -}}
gateway accounts matchmaking table history economy ranking social
{{- end }}

{{/* The services that own a schema. History reads the table's. */}}
{{- define "taheet.storingServices" -}}
{{ include "taheet.servicesWithRoles" . }} social
{{- end }}

{{/* Those whose role every installation has. A new one would need an administrator, and so hand work at an upgrade. */}}
{{- define "taheet.servicesWithRoles" -}}
accounts matchmaking table economy ranking
{{- end }}

{{/* (root, component): whose database role it has. */}}
{{- define "taheet.role" -}}
{{- $external := (first .).Values.postgresql.external }}
{{- $social := and $external.host $external.roles.social.passwordSecret.name | empty | ternary "ranking" "social" }}
{{- get (dict "history" "table" "social" $social) (last .) | default (last .) }}
{{- end }}

{{/* Short enough that the longest suffix fits a StatefulSet's or CronJob's 52 characters. */}}
{{- define "taheet.fullname" -}}
{{- $name := contains "taheet" .Release.Name | ternary .Release.Name (printf "%s-taheet" .Release.Name) }}
{{- $name = .Values.fullnameOverride | default $name }}
{{- if gt (len $name) 40 }}
{{- $name = printf "%s-%s" (trunc 33 $name | trimSuffix "-") (sha256sum $name | trunc 6) }}
{{- end }}
{{- $name }}
{{- end }}

{{/* (root, component) */}}
{{- define "taheet.name" -}}
{{ include "taheet.fullname" (first .) }}-{{ last . }}
{{- end }}

{{/* (root, component) */}}
{{- define "taheet.selector" -}}
app.kubernetes.io/name: taheet
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* (root, component) */}}
{{- define "taheet.labels" -}}
{{- $ := first . -}}
{{ include "taheet.selector" . }}
app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_" }}
{{- end }}

{{/* (root, component) */}}
{{- define "taheet.metadata" -}}
name: {{ include "taheet.name" . }}
namespace: {{ (first .).Release.Namespace }}
labels:
  {{- include "taheet.labels" . | nindent 2 }}
{{- end }}

{{- define "taheet.secretName" -}}
{{ .Values.secrets.existingSecret | default (include "taheet.name" (list . "credentials")) }}
{{- end }}

{{/* The `job` label of this release's metrics, by which dashboards and alerts select them. */}}
{{- define "taheet.job" -}}
{{ .Release.Namespace }}/{{ include "taheet.fullname" . }}
{{- end }}

{{/* (root, component): those that it calls, with spaces between. */}}
{{- define "taheet.callees" -}}
{{ get ((first .).Files.Get "files/calls.yaml" | fromYaml) (last .) | default list | join " " }}
{{- end }}

{{/* Not empty if the audit and the backup have a role to run as. */}}
{{- define "taheet.canAudit" -}}
{{- $external := .Values.postgresql.external }}
{{- if or (not $external.host) $external.roles.auditor.passwordSecret.name }}yes{{ end }}
{{- end }}

{{/* A Kubernetes quantity, such as 2Gi, in bytes. */}}
{{- define "taheet.bytes" -}}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $text := kindIs "string" . | ternary . (toJson .) }}
{{- mulf (regexFind "^[0-9.]+" $text) (get $units (regexFind "[A-Za-z]*$" $text)) | int64 }}
{{- end }}
