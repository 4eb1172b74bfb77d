{{- include "taheet.addMissingValues" . }}
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $streams := dict
  "nginx.ingress.kubernetes.io/proxy-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-read-timeout" "3600"
  "nginx.org/proxy-buffering" "False"
  "nginx.org/proxy-read-timeout" "3600s"
  "projectcontour.io/response-timeout" "infinity"
  "ingress.cilium.io/request-timeout" "0s" }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "taheet.metadata" (list $ "gateway") | nindent 2 }}
  annotations:
    {{- mergeOverwrite $streams .annotations | toYaml | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - secretName: {{ .tlsSecret | quote }}
      {{- with .host }}
      hosts: [{{ . | quote }}]
      {{- end }}
  {{- end }}
  rules:
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "taheet.fullname" $ }}
                port: {name: http}
      {{- with .host }}
      host: {{ . | quote }}
      {{- end }}
{{- end }}
{{- end }}
{{- with .Values.httpRoute }}
{{- if .enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "taheet.metadata" (list $ "gateway") | nindent 2 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  parentRefs: {{ toJson .parentRefs }}
  {{- with .hostnames }}
  hostnames: {{ toJson . }}
  {{- end }}
  rules:
    - matches:
        - path: {type: PathPrefix, value: /}
      # A stream lasts as long as its match. Zero turns off the proxy's limit, which is 15 s in Envoy.
      timeouts: {request: 0s}
      backendRefs:
        - name: {{ include "taheet.fullname" $ }}
          port: {{ $.Values.gateway.service.port }}
{{- end }}
{{- end }}
