{{- include "taheet.addMissingValues" . }}
{{- if not .Values.nats.external.urls }}
{{- $it := list . "nats" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
data:
  nats.conf: |
    {{- .Files.Get "files/nats.conf" | trim | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
spec:
  clusterIP: None
  ports:
    - {name: nats, port: 4222, targetPort: nats}
  selector:
    {{- include "taheet.selector" $it | nindent 4 }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "taheet.name" $it }}
  selector:
    matchLabels:
      {{- include "taheet.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "taheet.selector" $it | nindent 8 }}
      annotations:
        checksum/config: {{ .Files.Get "files/nats.conf" | sha256sum }}
    spec:
      {{- include "taheet.pod" (list . 10001) | nindent 6 }}
      containers:
        - name: nats
          image: {{ .Values.nats.bundled.image | quote }}
          command: [nats-server, --config, /etc/nats/nats.conf]
          {{- include "taheet.containerSecurity" . | nindent 10 }}
          env:
            {{- include "taheet.secretVariable" (list "PASSWORD" (include "taheet.secretName" .) "nats-password") | nindent 12 }}
            # NATS parses a variable as configuration, and would read a bare 10k as a number.
            - {name: QUOTED_PASSWORD, value: "'$(PASSWORD)'"}
            - {name: STORE_BYTES, value: {{ include "taheet.storeBytes" . | quote }}}
          ports:
            - {name: nats, containerPort: 4222}
            - {name: monitor, containerPort: 8222}
          startupProbe:
            httpGet: {path: /healthz, port: monitor}
            {{- include "taheet.storeProbe" (list . "startup" 2 150) | nindent 12 }}
          readinessProbe:
            httpGet: {path: "/healthz?js-server-only=true", port: monitor}
            {{- include "taheet.storeProbe" (list . "readiness" 5 3) | nindent 12 }}
          livenessProbe:
            httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}
            {{- include "taheet.storeProbe" (list . "liveness" 20 3) | nindent 12 }}
          resources: {{ toJson .Values.nats.bundled.resources }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /etc/nats, readOnly: true}
      volumes:
        - name: config
          configMap: {name: {{ include "taheet.name" $it }}}
  {{- include "taheet.claim" .Values.nats.bundled.storage | nindent 2 }}
{{- end }}
