{{/*
`helm upgrade --reuse-values` puts the installed chart's values in place of this chart's, so newer keys are missing.
Every template starts by adding them. Sprig's `merge` would not do: it takes false and 0 for missing.
*/}}
{{- define "taheet.addMissingValues" -}}
{{- range $name, $default := .Files.Get "files/defaults.json" | fromJson }}
{{- if not (hasKey $.Values $name) }}
{{- $_ := set $.Values $name $default }}
{{- else if kindIs "map" $default }}
{{- $group := get $.Values $name }}
{{- /* `resources: null` is how one asks for none. */}}
{{- range $key, $value := omit $default "resources" }}
{{- if not (hasKey $group $key) }}{{ $_ := set $group $key $value }}{{ end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
