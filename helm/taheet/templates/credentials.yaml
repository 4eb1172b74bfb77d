{{- include "taheet.addMissingValues" . -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "taheet.fullname" . }}
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "taheet.labels" (list . "credentials") | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- if not .Values.secrets.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "taheet.secretName" .)).data | default dict }}
{{- $keys := list "service-token" "operator-token" "nats-password" "postgres-password" "auditor-database-password" }}
{{- range include "taheet.servicesWithRoles" . | splitList " " }}
{{- $keys = append $keys (printf "%s-database-password" .) }}
{{- end }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "taheet.metadata" (list . "credentials") | nindent 2 }}
  annotations:
    # The database's volume outlives the release, and is of no use without its passwords.
    helm.sh/resource-policy: keep
type: Opaque
data:
  {{- range $keys }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
