{{/* (variable, Secret, key) */}}
{{- define "taheet.secretVariable" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }}}
{{- end }}

{{/* The same, for a key that is there only during a rotation. */}}
{{- define "taheet.optionalSecretVariable" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }}, optional: true}
{{- end }}

{{/* A map of variables. Kubernetes would expand $(NAME) in a value, and reads $$ as one $. */}}
{{- define "taheet.variables" -}}
{{- range $name, $value := . }}
{{- /* YAML reads a bare `off` as false. The services take on and off for any switch. */}}
{{- if kindIs "bool" $value }}{{ $value = ternary "on" "off" $value }}{{ end }}
- name: {{ $name }}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | replace "$" "$$" | quote }}
{{- end }}
{{- end }}

{{/* (root, role): its user and passwordSecret. */}}
{{- define "taheet.login" -}}
{{- $ := first . }}
{{- $role := include "taheet.role" . }}
{{- if $.Values.postgresql.external.host }}
{{- get $.Values.postgresql.external.roles $role | toYaml }}
{{- else -}}
user: taheet_{{ $role }}
passwordSecret: {name: {{ include "taheet.secretName" $ | quote }}, key: {{ $role }}-database-password}
{{- end }}
{{- end }}

{{/* libpq does not read + as a space. */}}
{{- define "taheet.urlPart" -}}
{{ urlquery . | replace "+" "%20" }}
{{- end }}

{{/* (root, user or "") */}}
{{- define "taheet.databaseUrl" -}}
{{- $ := first . }}
{{- $external := $.Values.postgresql.external -}}
postgresql://{{ with last . }}{{ include "taheet.urlPart" . }}@{{ end }}
{{- if $external.host }}
{{- contains ":" $external.host | ternary (printf "[%s]" (trimAll "[]" $external.host)) $external.host }}:{{ $external.port }}/
{{- include "taheet.urlPart" $external.database }}?sslmode={{ $external.sslMode }}
{{- if $external.caSecret.name }}&sslrootcert=/etc/taheet/postgresql-ca.crt{{ end }}
{{- range $name, $value := $external.options }}&{{ $name }}={{ include "taheet.urlPart" (toString $value) }}{{ end }}
{{- else }}
{{- include "taheet.name" (list $ "postgresql") }}:5432/taheet?sslmode=disable
{{- end }}
{{- end }}

{{/* (root, role) */}}
{{- define "taheet.databaseEnvironment" -}}
{{- $login := include "taheet.login" . | fromYaml -}}
- name: TAHEET_DATABASE_URL
  value: {{ include "taheet.databaseUrl" (list (first .) $login.user) | quote }}
{{ include "taheet.secretVariable" (list "TAHEET_DATABASE_PASSWORD" $login.passwordSecret.name $login.passwordSecret.key) }}
{{- end }}

{{- define "taheet.natsEnvironment" -}}
{{- $external := .Values.nats.external }}
{{- if $external.urls }}
{{- $variables := dict "TAHEET_NATS_URL" (join "," $external.urls) "TAHEET_NATS_REPLICAS" $external.streamReplicas }}
{{- with $external.user }}{{ $_ := set $variables "TAHEET_NATS_USER" . }}{{ end }}
{{- if $external.caSecret.name }}{{ $_ := set $variables "TAHEET_NATS_CA_FILE" "/etc/taheet/nats-ca.crt" }}{{ end }}
{{- if $external.credentialsSecret.name }}{{ $_ := set $variables "TAHEET_NATS_CREDENTIALS_FILE" "/etc/taheet/nats.creds" }}{{ end }}
{{- include "taheet.variables" $variables | trim }}
{{- if $external.passwordSecret.name }}
{{ include "taheet.secretVariable" (list "TAHEET_NATS_PASSWORD" $external.passwordSecret.name $external.passwordSecret.key) }}
{{- end }}
{{- else -}}
- name: TAHEET_NATS_URL
  value: nats://{{ include "taheet.name" (list . "nats") }}:4222
- name: TAHEET_NATS_USER
  value: taheet
{{ include "taheet.secretVariable" (list "TAHEET_NATS_PASSWORD" (include "taheet.secretName" .) "nats-password") }}
{{- end }}
{{- end }}

{{- define "taheet.publicUrl" -}}
{{- $hosts := concat (.Values.ingress.enabled | ternary (list .Values.ingress.host) list) (.Values.httpRoute.enabled | ternary .Values.httpRoute.hostnames list) }}
{{- $host := $hosts | default list | compact | first | default "*" }}
{{- .Values.accounts.publicUrl | default (hasPrefix "*" $host | ternary "" (print "https://" $host)) }}
{{- end }}

{{- define "taheet.accountsEnvironment" -}}
{{- with include "taheet.publicUrl" . }}{{ include "taheet.variables" (dict "TAHEET_PUBLIC_URL" .) }}{{ end }}
{{- with .Values.console.url }}{{ include "taheet.variables" (dict "TAHEET_CONSOLE_URL" .) }}{{ end }}
{{- with .Values.accounts }}
{{- with .mail.from }}{{ include "taheet.variables" (dict "TAHEET_MAIL_FROM" .) }}{{ end }}
{{- if .mail.caSecret.name }}{{ include "taheet.variables" (dict "TAHEET_SMTP_CA_FILE" "/etc/taheet/smtp-ca.crt") }}{{ end }}
{{- range $name, $secret := dict "TAHEET_SMTP_URL" .mail.urlSecret "TAHEET_OIDC_PROVIDERS" .oidcProvidersSecret "TAHEET_OPERATOR_OIDC_PROVIDERS" $.Values.console.oidcProvidersSecret "TAHEET_SIGNING_KEY_SECRET" .signingKeySecret }}
{{- if $secret.name }}
{{ include "taheet.secretVariable" (list $name $secret.name $secret.key) }}
{{- end }}
{{- end }}
{{- if .signingKeySecret.name }}
{{ include "taheet.optionalSecretVariable" (list "TAHEET_SIGNING_KEY_SECRET_ALSO" .signingKeySecret.name (print .signingKeySecret.key "-also")) }}
{{- end }}
{{- end }}
{{- end }}

{{- define "taheet.socialEnvironment" -}}
{{- $push := .Values.social.push }}
{{- with $push.enabled | ternary (join "," $push.services) "off" }}{{ include "taheet.variables" (dict "TAHEET_PUSH_SERVICES" .) }}{{ end }}
{{- $host := (include "taheet.publicUrl" . | urlParse).hostname }}
{{- with $push.contact | default (and $host (print "postmaster@" $host)) }}{{ include "taheet.variables" (dict "TAHEET_PUSH_CONTACT" .) }}{{ end }}
{{- if $push.privateKeySecret.name }}
{{ include "taheet.secretVariable" (list "TAHEET_PUSH_PRIVATE_KEY" $push.privateKeySecret.name $push.privateKeySecret.key) }}
{{- end }}
{{- end }}

{{/* The size limit of the stream. Empty leaves it to the services. */}}
{{- define "taheet.streamBytes" -}}
{{- if .Values.nats.maxStreamSize }}
{{- include "taheet.bytes" .Values.nats.maxStreamSize }}
{{- else if not .Values.nats.external.urls }}
{{- div (include "taheet.bytes" .Values.nats.bundled.storage.size) 2 }}
{{- end }}
{{- end }}

{{/* What the bundled JetStream may fill. The rest of its volume is for the file system and for compacting. */}}
{{- define "taheet.storeBytes" -}}
{{ div (mul (include "taheet.bytes" .Values.nats.bundled.storage.size) 3) 4 }}
{{- end }}

{{/* (root, service): the `settings` that it is given, the most particular last. History has the table's too. */}}
{{- define "taheet.settings" -}}
{{- $values := (first .).Values }}
{{- $all := dict }}
{{- range list $values.settings (eq (last .) "history" | ternary $values.table.settings dict) (get $values (last .)).settings }}
{{- range $name, $value := . }}{{ $_ := set $all $name $value }}{{ end }}
{{- end }}
{{- include "taheet.variables" $all }}
{{- end }}

{{/* (root, component, variables): `env` and `envFrom`. The last of a name wins, since Helm 4 refuses repeats. */}}
{{- define "taheet.withExtraEnvironment" -}}
{{- $it := initial . }}
{{- $all := concat (last . | fromYamlArray) (include "taheet.extras" (append $it "extraEnv") | fromJsonArray) }}
{{- $last := dict }}
{{- range $place, $variable := $all }}{{ $_ := set $last $variable.name $place }}{{ end -}}
env:
  {{- range $place, $variable := $all }}
  {{- if eq $place (get $last $variable.name) }}
  {{- list $variable | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
{{- with include "taheet.extras" (append $it "extraEnvFrom") | fromJsonArray }}
envFrom: {{ toJson . }}
{{- end }}
{{- end }}

{{/* (root, service): all but its `settings`. */}}
{{- define "taheet.environment" -}}
{{- $ := first . }}
{{- $service := last . }}
{{- $own := get $.Values $service }}
{{- $secret := include "taheet.secretName" $ }}
{{- $variables := dict "TAHEET_HOST" "*" "TAHEET_PORT" 8080 "TAHEET_ADMIN_PORT" 9090 }}
{{- $_ := set $variables "TAHEET_DRAIN_DELAY_SECONDS" $own.drain.delaySeconds }}
{{- $_ := set $variables "TAHEET_DRAIN_SECONDS" $own.drain.seconds }}
{{- with $.Values.tracing.endpoint }}
{{- $_ := set $variables "TAHEET_OTLP_ENDPOINT" . }}
{{- $_ := set $variables "TAHEET_TRACE_SAMPLE_RATIO" $.Values.tracing.sampleRatio }}
{{- end }}
{{- if $.Values.mutualTls.secretName }}
{{- $_ := set $variables "TAHEET_TLS_CERT_FILE" "/etc/taheet/services.crt" }}
{{- $_ := set $variables "TAHEET_TLS_KEY_FILE" "/etc/taheet/services.key" }}
{{- $_ := set $variables "TAHEET_TLS_CA_FILE" "/etc/taheet/services-ca.crt" }}
{{- $_ := set $variables "TAHEET_TLS_SERVER_NAME" $.Values.mutualTls.serverName }}
{{- end }}
{{- include "taheet.secretVariable" (list "TAHEET_SERVICE_TOKEN" $secret "service-token") }}
{{ include "taheet.optionalSecretVariable" (list "TAHEET_SERVICE_TOKEN_ALSO" $secret "service-token-also") }}
{{- if eq $service "accounts" }}{{ include "taheet.accountsEnvironment" $ }}{{ end }}
{{- if eq $service "social" }}{{ include "taheet.socialEnvironment" $ }}{{ end }}
{{- if eq $service "gateway" }}
{{- $_ := set $variables "TAHEET_CONSOLE_PORT" 8081 }}
{{- /* Loopback keeps other pods out even where network policies are not enforced. */}}
{{- $_ := set $variables "TAHEET_CONSOLE_HOST" ($.Values.console.service.enabled | ternary "*" "127.0.0.1") }}
{{- with include "taheet.publicUrl" $ }}{{ $_ := set $variables "TAHEET_PUBLIC_URL" . }}{{ end }}
{{- with $own.appLinks.android }}{{ $_ := set $variables "TAHEET_ANDROID_ASSET_LINKS" . }}{{ end }}
{{- with $own.appLinks.apple }}{{ $_ := set $variables "TAHEET_APPLE_APP_SITE_ASSOCIATION" . }}{{ end }}
{{- end }}
{{- if has $service (list "gateway" "accounts") }}
{{ include "taheet.secretVariable" (list "TAHEET_OPERATOR_TOKEN" $secret "operator-token") }}
{{- else if eq $service "table" }}
- name: TAHEET_ADVERTISE_HOST
  valueFrom:
    fieldRef: {fieldPath: status.podIP}
{{- end }}
{{- range $callee := include "taheet.callees" . | splitList " " }}
{{- if eq $callee "postgresql" }}
{{ include "taheet.databaseEnvironment" (list $ $service) }}
{{- $_ := set $variables "TAHEET_DATABASE_POOL_SIZE" $own.databasePoolSize }}
{{- $_ := set $variables "TAHEET_MIGRATE_ON_START" false }}
{{- else if eq $callee "nats" }}
{{ include "taheet.natsEnvironment" $ }}
{{- with include "taheet.streamBytes" $ }}{{ $_ := set $variables "TAHEET_NATS_MAX_BYTES" . }}{{ end }}
{{- else }}
{{- $_ := set $variables (printf "TAHEET_%s_ADDRESS" (upper $callee)) (printf "%s:8080" (include "taheet.name" (list $ $callee))) }}
{{- end }}
{{- end }}
{{- include "taheet.variables" $variables }}
{{- end }}
