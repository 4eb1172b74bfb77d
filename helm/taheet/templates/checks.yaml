{{- include "taheet.addMissingValues" . }}
{{- /* Faults that lie between values, where the schema cannot see them. This renders nothing. */}}

{{- /* Left for superusers, the audit, backups and a person with psql. */}}
{{- $connections := 8 }}
{{- range $service := include "taheet.services" . | splitList " " }}
{{- $own := get $.Values $service }}
{{- if and $own.autoscaling.enabled (gt (int $own.autoscaling.minReplicas) (int $own.autoscaling.maxReplicas)) }}
{{- fail (printf "%s.autoscaling.minReplicas is above its maxReplicas" $service) }}
{{- end }}
{{- /* Draining pods do not count against maxSurge, so a rollout can briefly have every replica twice. */}}
{{- $pods := mul 2 ($own.autoscaling.enabled | ternary $own.autoscaling.maxReplicas $own.replicas) }}
{{- $connections = add $connections (mul $pods ($own.databasePoolSize | default 0)) }}
{{- end }}
{{- /* Social's default share is not counted, so that values which were at the limit before it came still fit. */}}
{{- $connections = sub $connections (min 12 (mul 2 (.Values.social.autoscaling.enabled | ternary .Values.social.autoscaling.maxReplicas .Values.social.replicas) .Values.social.databasePoolSize)) }}
{{- if gt $connections (int64 .Values.postgresql.maxConnections) }}
{{- fail (printf "at full scale and in mid-upgrade these values can open %d PostgreSQL connections, but postgresql.maxConnections is %d: raise it, or lower replicas, autoscaling.maxReplicas or databasePoolSize" $connections (int64 .Values.postgresql.maxConnections)) }}
{{- end }}

{{- with .Values.postgresql.external }}
{{- if .host }}
{{- range $service := include "taheet.servicesWithRoles" $ | splitList " " }}
{{- if not (get $.Values.postgresql.external.roles $service).passwordSecret.name }}
{{- fail (printf "an external PostgreSQL needs postgresql.external.roles.%s.passwordSecret.name" $service) }}
{{- end }}
{{- end }}
{{- if and (hasPrefix "verify" .sslMode) (not .caSecret.name) (not .options.sslrootcert) }}
{{- fail (printf "sslMode %s needs postgresql.external.caSecret.name, or options.sslrootcert: system" .sslMode) }}
{{- end }}
{{- end }}
{{- end }}

{{- with .Values.nats.external }}
{{- if ne (empty .user) (empty .passwordSecret.name) }}
{{- fail "nats.external.user and nats.external.passwordSecret.name go together" }}
{{- end }}
{{- end }}

{{- if and .Values.httpRoute.enabled (not .Values.httpRoute.parentRefs) }}
{{- fail "httpRoute.enabled needs httpRoute.parentRefs, the Gateways to attach to" }}
{{- end }}

{{- with .Values.accounts }}
{{- if and (or .mail.urlSecret.name .oidcProvidersSecret.name) (not (include "taheet.publicUrl" $)) }}
{{- fail "mail and sign-in providers need accounts.publicUrl, or a host on the Ingress or the HTTPRoute" }}
{{- end }}
{{- if and .mail.urlSecret.name (not .mail.from) }}
{{- fail "accounts.mail.urlSecret needs accounts.mail.from, the sender's address" }}
{{- end }}
{{- end }}

{{- if and .Values.console.oidcProvidersSecret.name (not .Values.console.url) }}
{{- fail "console.oidcProvidersSecret needs console.url, where the providers send operators back" }}
{{- end }}

{{- if and .Values.backup.enabled (not (include "taheet.canAudit" .)) }}
{{- fail "backup.enabled needs postgresql.external.roles.auditor.passwordSecret.name, the role that reads every schema" }}
{{- end }}
{{- if and .Values.backup.restore.file (not .Values.backup.enabled) }}
{{- fail "backup.restore.file needs backup.enabled, which mounts the volume that holds it" }}
{{- end }}

{{- if and (not .Values.nats.external.urls) (gt (include "taheet.streamBytes" . | int64) (include "taheet.storeBytes" . | int64)) }}
{{- fail "nats.maxStreamSize is above three quarters of nats.bundled.storage.size, which is all that JetStream may fill" }}
{{- end }}
