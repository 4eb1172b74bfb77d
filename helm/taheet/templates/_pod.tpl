{{/* (root, user id): what every pod of the release has, which meets the restricted Pod Security level. */}}
{{- define "taheet.pod" -}}
{{- $ := first . -}}
serviceAccountName: {{ include "taheet.fullname" $ }}
automountServiceAccountToken: false
# Links would add variables such as TAHEET_PORT=tcp://..., which the services would take for settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with $.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $key, $value := pick $.Values.pods "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "taheet.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* What every container of TAHEET's own image has. */}}
{{- define "taheet.container" -}}
{{- $image := .Values.image }}
{{- $version := $image.digest | empty | ternary (printf ":%s" ($image.tag | default .Chart.AppVersion)) (printf "@%s" $image.digest) -}}
image: {{ print $image.repository $version | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
{{ include "taheet.containerSecurity" . }}
{{- end }}

{{/* (root, component): the Secrets that it reads as files, by file name. */}}
{{- define "taheet.secretFiles" -}}
{{- $ := first . }}
{{- $callees := include "taheet.callees" . | splitList " " }}
{{- $files := dict }}
{{- if and (has "postgresql" $callees) $.Values.postgresql.external.host }}
{{- $_ := set $files "postgresql-ca.crt" $.Values.postgresql.external.caSecret }}
{{- end }}
{{- if and (has "nats" $callees) $.Values.nats.external.urls }}
{{- $_ := set $files "nats-ca.crt" $.Values.nats.external.caSecret }}
{{- $_ := set $files "nats.creds" $.Values.nats.external.credentialsSecret }}
{{- end }}
{{- if has (last .) (include "taheet.services" . | splitList " ") }}
{{- range $file, $key := dict "services.crt" "tls.crt" "services.key" "tls.key" "services-ca.crt" "ca.crt" }}
{{- $_ := set $files $file (dict "name" $.Values.mutualTls.secretName "key" $key) }}
{{- end }}
{{- end }}
{{- if eq (last .) "accounts" }}{{ $_ := set $files "smtp-ca.crt" $.Values.accounts.mail.caSecret }}{{ end }}
{{- range $file, $secret := $files }}
{{- if $secret.name }}
{{ $file }}: {{ toJson $secret }}
{{- end }}
{{- end }}
{{- end }}

{{/* (root, component) */}}
{{- define "taheet.volumeMounts" -}}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  {{- if include "taheet.secretFiles" . }}
  - {name: secrets, mountPath: /etc/taheet, readOnly: true}
  {{- end }}
  {{- range include "taheet.extras" (append . "extraVolumeMounts") | fromJsonArray }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* (root, component) */}}
{{- define "taheet.volumes" -}}
volumes:
  - name: tmp
    emptyDir: {sizeLimit: 256Mi}
  {{- with include "taheet.secretFiles" . | fromYaml }}
  - name: secrets
    projected:
      defaultMode: 288 # 0440
      sources:
        {{- range $file, $secret := . }}
        - secret:
            name: {{ $secret.name | quote }}
            items: [{key: {{ $secret.key | quote }}, path: {{ $file }}}]
        {{- end }}
  {{- end }}
  {{- range include "taheet.extras" (append . "extraVolumes") | fromJsonArray }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* A `storage` group of values. */}}
{{- define "taheet.claimSpec" -}}
accessModes: [ReadWriteOnce]
{{- with .className }}
storageClassName: {{ . | quote }}
{{- end }}
resources:
  requests: {storage: {{ .size | quote }}}
{{- end }}

{{/* A bundled store's `storage` values. */}}
{{- define "taheet.claim" -}}
volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec:
      {{- include "taheet.claimSpec" . | nindent 6 }}
{{- end }}

{{/* (root, component) */}}
{{- define "taheet.podMetadata" -}}
{{- $pods := (first .).Values.pods -}}
labels:
  {{- merge (include "taheet.labels" . | fromYaml) $pods.labels | toYaml | nindent 2 }}
{{- with $pods.annotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* (root, component, key): the list under that key in `pods`, then the service's own, as JSON. */}}
{{- define "taheet.extras" -}}
{{- $values := (first .).Values }}
{{- $component := index . 1 }}
{{- $groups := list $values.pods }}
{{- /* Whatever the table's variables say of its database holds for history, and they may name files. */}}
{{- if and (eq $component "history") (ne (last .) "sidecars") }}{{ $groups = append $groups $values.table }}{{ end }}
{{- if and (eq $component "social") (eq (include "taheet.role" (initial .)) "ranking") }}{{ $groups = append $groups $values.ranking }}{{ end }}
{{- if has $component (include "taheet.services" . | splitList " ") }}{{ $groups = append $groups (get $values $component) }}{{ end }}
{{- $all := list }}
{{- range $groups }}{{ $all = concat $all (get . (last $) | default list) }}{{ end }}
{{- $all | default list | toJson }}
{{- end }}

{{/* (root, component): Kubernetes' own kind of sidecar, which starts before migrations and lets a Job end. */}}
{{- define "taheet.sidecars" -}}
{{- $sidecars := list }}
{{- range include "taheet.extras" (append . "sidecars") | fromJsonArray }}
{{- $sidecars = append $sidecars (mergeOverwrite (include "taheet.containerSecurity" . | fromYaml) . (dict "restartPolicy" "Always")) }}
{{- end }}
{{- toJson $sidecars }}
{{- end }}

{{/*
(root, probe, period, failures): a bundled store's timing, which `pods.probes` can only loosen. A figure that is left
at its default counts for nothing here, or upgrading from 0.1.0 would change the database's pod and so restart it.
*/}}
{{- define "taheet.storeProbe" -}}
{{- $asked := get (first .).Values.pods.probes (index . 1) }}
{{- $usual := get ((first .).Files.Get "files/defaults.json" | fromJson).pods.probes (index . 1) }}
{{- $timing := dict "periodSeconds" (index . 2) "timeoutSeconds" 5 "failureThreshold" (index . 3) }}
{{- range $key, $own := $timing }}
{{- if gt (int (get $asked $key)) (int (get $usual $key)) }}{{ $_ := set $timing $key (max (get $asked $key) $own) }}{{ end }}
{{- end }}
{{- toYaml $timing }}
{{- end }}
