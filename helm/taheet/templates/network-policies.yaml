{{- include "taheet.addMissingValues" . }}
{{- /* (direction, peers, port): a rule for something outside the release. With no peers it allows any. */}}
{{- define "taheet.outsideRule" -}}
- ports: [{protocol: TCP, port: {{ index . 2 }}}]
  {{- if index . 1 }}
  {{ first . }}: {{ index . 1 | toJson }}
  {{- end }}
{{- end }}

{{- /* (direction, root, other component, port) */}}
{{- define "taheet.insideRule" -}}
- ports: [{protocol: TCP, port: {{ index . 3 }}}]
  {{ first . }}:
    - podSelector:
        matchLabels:
          {{- include "taheet.selector" (list (index . 1) (index . 2)) | nindent 10 }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $outside := .Values.networkPolicy }}
{{- $calls := .Files.Get "files/calls.yaml" | fromYaml }}
{{- $services := include "taheet.services" . | splitList " " }}
{{- $ports := dict "postgresql" 5432 "nats" 4222 }}
{{- $components := $services }}
{{- if not .Values.postgresql.external.host }}{{ $components = append $components "postgresql" }}{{ end }}
{{- if not .Values.nats.external.urls }}{{ $components = append $components "nats" }}{{ end }}
{{- if include "taheet.canAudit" . }}{{ $components = append $components "audit" }}{{ end }}
{{- if .Values.backup.enabled }}{{ $components = concat $components (list "backup" "restore") }}{{ end }}
{{- $natsPorts := list }}
{{- range .Values.nats.external.urls }}
{{- $natsPorts = append $natsPorts (regexFind "[0-9]+$" .) | uniq }}
{{- end }}

{{- range $component := $components }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "taheet.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "taheet.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- if not (has $component (list "audit" "backup" "restore")) }}
  ingress:
    {{- range $caller := $components }}
    {{- if has $component (get $calls $caller | default list) }}
    {{- include "taheet.insideRule" (list "from" $ $caller (get $ports $component | default 8080)) | nindent 4 }}
    {{- end }}
    {{- end }}
    {{- if eq $component "gateway" }}
    {{- include "taheet.outsideRule" (list "from" $outside.gatewayFrom 8080) | nindent 4 }}
    {{- if $outside.gatewayFrom }}
    {{- include "taheet.insideRule" (list "from" $ "test" 8080) | nindent 4 }}
    {{- include "taheet.insideRule" (list "from" $ "loadtest" 8080) | nindent 4 }}
    {{- end }}
    {{- if $.Values.console.service.enabled }}
    {{- include "taheet.outsideRule" (list "from" $outside.consoleFrom 8081) | nindent 4 }}
    {{- end }}
    {{- end }}
    {{- if has $component $services }}
    {{- include "taheet.outsideRule" (list "from" $outside.metricsFrom 9090) | nindent 4 }}
    {{- range $outside.extraIngress }}
    - {{ toJson . }}
    {{- end }}
    {{- end }}
  {{- end }}
  {{- with get $calls $component }}
  egress:
    - ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
      {{- with $outside.dnsTo }}
      to: {{ toJson . }}
      {{- end }}
    {{- range $callee := . }}
    {{- if has $callee $components }}
    {{- include "taheet.insideRule" (list "to" $ $callee (get $ports $callee | default 8080)) | nindent 4 }}
    {{- else if eq $callee "postgresql" }}
    {{- include "taheet.outsideRule" (list "to" $outside.postgresqlTo $.Values.postgresql.external.port) | nindent 4 }}
    {{- else }}
    {{- range $natsPorts }}
    {{- include "taheet.outsideRule" (list "to" $outside.natsTo .) | nindent 4 }}
    {{- end }}
    {{- end }}
    {{- end }}
    {{- if and $.Values.tracing.endpoint (has $component $services) }}
    {{- include "taheet.outsideRule" (list "to" $outside.tracingTo (regexFind "[0-9]+$" $.Values.tracing.endpoint)) | nindent 4 }}
    {{- end }}
    {{- if and (eq $component "accounts") $.Values.accounts.mail.urlSecret.name }}
    {{- include "taheet.outsideRule" (list "to" $outside.smtpTo $.Values.accounts.mail.port) | nindent 4 }}
    {{- end }}
    {{- if and (eq $component "accounts") (or $.Values.accounts.oidcProvidersSecret.name $.Values.console.oidcProvidersSecret.name) }}
    {{- include "taheet.outsideRule" (list "to" $outside.oidcTo 443) | nindent 4 }}
    {{- end }}
    {{- if and (eq $component "social") $.Values.social.push.enabled }}
    {{- include "taheet.outsideRule" (list "to" $outside.pushTo 443) | nindent 4 }}
    {{- end }}
    {{- range $outside.extraEgress }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
