{{- include "taheet.addMissingValues" . -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "taheet.fullname" . }}
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "taheet.labels" (list . "gateway") | nindent 4 }}
  {{- with .Values.gateway.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.gateway.service }}
  type: {{ .type }}
  {{- with .ipFamilyPolicy }}
  ipFamilyPolicy: {{ . }}
  {{- end }}
  {{- if eq .type "LoadBalancer" }}
  # Keeps each player's own address, by which sign-ups are limited.
  externalTrafficPolicy: Local
  {{- end }}
  ports:
    - name: http
      port: {{ .port }}
      targetPort: http
      {{- if and .nodePort (ne .type "ClusterIP") }}
      nodePort: {{ .nodePort }}
      {{- end }}
  {{- end }}
  selector:
    {{- include "taheet.selector" (list . "gateway") | nindent 4 }}
{{- with .Values.console.service }}
{{- if .enabled }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "taheet.metadata" (list $ "console") | nindent 2 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  ports:
    - {name: http, port: {{ .port }}, targetPort: console}
  selector:
    {{- include "taheet.selector" (list $ "gateway") | nindent 4 }}
{{- end }}
{{- end }}
{{- range $service := include "taheet.services" . | splitList " " }}
---
# Headless, so that callers see every replica and balance each call, not each connection.
apiVersion: v1
kind: Service
metadata:
  {{- include "taheet.metadata" (list $ $service) | nindent 2 }}
spec:
  clusterIP: None
  ports:
    {{- if ne $service "gateway" }}
    - {name: grpc, port: 8080, targetPort: grpc, appProtocol: {{ $.Values.mutualTls.secretName | empty | ternary "kubernetes.io/h2c" "tls" }}}
    {{- end }}
    - {name: admin, port: 9090, targetPort: admin}
  selector:
    {{- include "taheet.selector" (list $ $service) | nindent 4 }}
{{- end }}
