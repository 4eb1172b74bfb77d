{{- include "taheet.addMissingValues" . }}

{{- /* (root, script, arguments...): a container of PostgreSQL's image that runs a script on the backups' volume. */}}
{{- define "taheet.dumpContainer" -}}
{{- $ := first . -}}
image: {{ $.Values.backup.image | default $.Values.postgresql.bundled.image | quote }}
terminationMessagePolicy: FallbackToLogsOnError
{{ include "taheet.containerSecurity" $ }}
command: {{ concat (list "bash" (printf "/scripts/%s.sh" (index . 1))) (slice . 2) | toJson }}
resources: {{ toJson $.Values.backup.resources }}
{{ include "taheet.volumeMounts" (list $ (index . 1)) }}
  - {name: scripts, mountPath: /scripts, readOnly: true}
  - {name: backups, mountPath: /backups}
{{- end }}

{{- /* (root, component) */}}
{{- define "taheet.dumpVolumes" -}}
{{- $ := first . -}}
{{ include "taheet.volumes" . }}
  - name: scripts
    configMap: {name: {{ include "taheet.name" (list $ "backup") }}}
  - name: backups
    persistentVolumeClaim: {claimName: {{ $.Values.backup.existingClaim | default (include "taheet.name" (list $ "backups")) | quote }}}
{{- end }}

{{- define "taheet.restorePod" -}}
{{- $it := list . "restore" -}}
metadata:
  {{- include "taheet.podMetadata" $it | nindent 2 }}
spec:
  {{- include "taheet.pod" (list . 70) | nindent 2 }}
  restartPolicy: Never
  initContainers: {{ include "taheet.sidecars" $it }}
  containers:
    - name: restore
      {{- include "taheet.dumpContainer" (list . "restore" (printf "/backups/%s" .Values.backup.restore.file)) | nindent 6 }}
      {{- $variables := dict "DATABASE_URL" (include "taheet.databaseUrl" (list . "")) "REPLACE" (toString .Values.backup.restore.replace) }}
      {{- $passwords := "" }}
      {{- range include "taheet.storingServices" . | splitList " " }}
      {{- $login := include "taheet.login" (list $ .) | fromYaml }}
      {{- $_ := set $variables (printf "%s_USER" (upper .)) $login.user }}
      {{- $passwords = print $passwords "\n" (include "taheet.secretVariable" (list (printf "%s_PASSWORD" (upper .)) $login.passwordSecret.name $login.passwordSecret.key)) }}
      {{- end }}
      {{- include "taheet.withExtraEnvironment" (append $it (print (include "taheet.variables" $variables) $passwords)) | nindent 6 }}
  {{- include "taheet.dumpVolumes" $it | nindent 2 }}
{{- end }}

{{- define "taheet.volumeCheckPod" -}}
metadata:
  {{- include "taheet.podMetadata" (list . "backup-volume") | nindent 2 }}
spec:
  {{- include "taheet.pod" (list . 70) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: check
      {{- $container := include "taheet.dumpContainer" (list . "backup") | fromYaml }}
      {{- set $container "command" (list "test" "-w" "/backups") | toYaml | nindent 6 }}
  {{- include "taheet.dumpVolumes" (list . "backup") | nindent 2 }}
{{- end }}

{{- with .Values.backup }}
{{- if .enabled }}
{{- $it := list $ "backup" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
data:
  {{- ($.Files.Glob "files/*.sh").AsConfig | nindent 2 }}
{{- if not .existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "taheet.metadata" (list $ "backups") | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  {{- include "taheet.claimSpec" .storage | nindent 2 }}
{{- end }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
spec:
  suspend: {{ ne .restore.file "" }}
  schedule: {{ .schedule | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      # A dump that hangs would hold back every later one.
      activeDeadlineSeconds: {{ int .deadlineSeconds }}
      template:
        metadata:
          {{- include "taheet.podMetadata" $it | nindent 10 }}
        spec:
          {{- include "taheet.pod" (list $ 70) | nindent 10 }}
          restartPolicy: Never
          {{- $login := include "taheet.login" (list $ "auditor") | fromYaml }}
          {{- $url := include "taheet.variables" (dict "DATABASE_URL" (include "taheet.databaseUrl" (list $ $login.user))) }}
          {{- $password := include "taheet.secretVariable" (list "PGPASSWORD" $login.passwordSecret.name $login.passwordSecret.key) }}
          {{- $environment := include "taheet.withExtraEnvironment" (append $it (print $url "\n" $password)) }}
          {{- $dump := print "name: backup\n" (include "taheet.dumpContainer" (list $ "backup" "/backups" (toString (int .keep)))) "\n" $environment | fromYaml }}
          {{- $first := include "taheet.sidecars" $it | fromJsonArray }}
          {{- if .upload }}
          {{- $upload := mergeOverwrite (dict "name" "upload") (include "taheet.containerSecurity" $ | fromYaml) .upload }}
          {{- $mounts := list (dict "name" "backups" "mountPath" "/backups" "readOnly" true) (dict "name" "tmp" "mountPath" "/tmp") }}
          initContainers: {{ append $first $dump | toJson }}
          containers: [{{ set $upload "volumeMounts" (concat $mounts ($upload.volumeMounts | default list)) | toJson }}]
          {{- else }}
          initContainers: {{ toJson $first }}
          containers:
            {{- list $dump | toYaml | nindent 12 }}
          {{- end }}
          {{- include "taheet.dumpVolumes" $it | nindent 10 }}
{{- /* Many storage classes bind a claim only for its first pod, and `helm --wait` would wait until the first backup. */}}
{{- if or .restore.file (not .existingClaim) }}
{{- $job := .restore.file | empty | ternary "backup-volume" "restore" }}
{{- $pod := include (.restore.file | empty | ternary "taheet.volumeCheckPod" "taheet.restorePod") $ }}
---
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed, so each version of it has a name of its own.
  name: {{ include "taheet.name" (list $ $job) }}-{{ sha256sum $pod | trunc 6 }}
  namespace: {{ $.Release.Namespace }}
  labels:
    {{- include "taheet.labels" (list $ $job) | nindent 4 }}
spec:
  backoffLimit: 0
  template:
    {{- $pod | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
