{{/*
`helm upgrade --reuse-values` puts the installed chart's values in place of this chart's, so newer keys are missing.
Every template starts by adding them. Sprig's `merge` would not do: it takes false and 0 for missing.
*/}}
{{- define "taheet.addMissingValues" -}}
{{- $defaults := .Files.Get "files/defaults.json" | fromJson }}
{{- include "taheet.addMissingKeys" (list .Values $defaults) }}
{{- /* These groups are newer than 0.1.0, so they lack resources as soon as one of their other keys is set. */}}
{{- range $name, $group := pick .Values "history" "social" "backup" }}
{{- if not (hasKey $group "resources") }}{{ $_ := set $group "resources" (get $defaults $name).resources }}{{ end }}
{{- end }}
{{- end }}

{{/* (values, defaults). A resource or a label that is missing was removed on purpose, with null. */}}
{{- define "taheet.addMissingKeys" -}}
{{- $values := first . }}
{{- range $key, $default := omit (last .) "resources" "labels" }}
{{- if not (hasKey $values $key) }}
{{- $_ := set $values $key $default }}
{{- else if kindIs "map" $default }}
{{- include "taheet.addMissingKeys" (list (get $values $key) $default) }}
{{- end }}
{{- end }}
{{- end }}
