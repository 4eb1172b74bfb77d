{{- include "taheet.addMissingValues" . }}
{{- if include "taheet.canAudit" . }}
{{- $it := list . "audit" }}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
spec:
  suspend: {{ or .Values.audit.suspend (ne .Values.backup.restore.file "") }}
  schedule: {{ .Values.audit.schedule | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        metadata:
          {{- include "taheet.podMetadata" $it | nindent 10 }}
        spec:
          {{- include "taheet.pod" (list . 10001) | nindent 10 }}
          restartPolicy: Never
          initContainers: {{ include "taheet.sidecars" $it }}
          containers:
            - name: audit
              {{- include "taheet.container" . | nindent 14 }}
              command: [taheet, audit, --json]
              {{- include "taheet.withExtraEnvironment" (append $it (include "taheet.databaseEnvironment" (list . "auditor"))) | nindent 14 }}
              resources: {{ toJson .Values.audit.resources }}
              {{- include "taheet.volumeMounts" $it | nindent 14 }}
          {{- include "taheet.volumes" $it | nindent 10 }}
{{- end }}
