{{- include "taheet.addMissingValues" . }}
{{- if not .Values.postgresql.external.host }}
{{- $it := list . "postgresql" }}
{{- $secret := include "taheet.secretName" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
data:
  roles.sql: |
    {{- .Files.Get "files/roles.sql" | trim | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
spec:
  clusterIP: None
  ports:
    - {name: postgresql, port: 5432, targetPort: postgresql}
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
      # No version here, so that upgrading TAHEET does not restart its database.
      labels:
        {{- include "taheet.selector" $it | nindent 8 }}
    spec:
      {{- /* 70 is `postgres` in the Alpine image. */}}
      {{- include "taheet.pod" (list . 70) | nindent 6 }}
      terminationGracePeriodSeconds: 60
      containers:
        - name: postgresql
          image: {{ .Values.postgresql.bundled.image | quote }}
          args: [postgres, -c, "max_connections={{ int .Values.postgresql.maxConnections }}"]
          {{- include "taheet.containerSecurity" . | nindent 10 }}
          env:
            - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
            - {name: POSTGRES_DB, value: taheet}
            {{- include "taheet.secretVariable" (list "POSTGRES_PASSWORD" $secret "postgres-password") | nindent 12 }}
            {{- range append (include "taheet.servicesWithRoles" . | splitList " ") "auditor" }}
            {{- include "taheet.secretVariable" (list (printf "%s_PASSWORD" (upper .)) $secret (printf "%s-database-password" .)) | nindent 12 }}
            {{- end }}
          ports:
            - {name: postgresql, containerPort: 5432}
          {{- /* Over TCP, because the server that runs roles.sql on a first start listens only on its socket. */}}
          {{- range $probe, $failures := dict "startup" 120 "readiness" 3 "liveness" 12 }}
          {{ $probe }}Probe:
            exec:
              command: [pg_isready, --host, 127.0.0.1, --port, "5432", --username, postgres]
            {{- include "taheet.storeProbe" (list $ $probe 5 $failures) | nindent 12 }}
          {{- end }}
          resources: {{ toJson .Values.postgresql.bundled.resources }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: roles, mountPath: /docker-entrypoint-initdb.d, readOnly: true}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: roles
          configMap: {name: {{ include "taheet.name" $it }}}
        - {name: socket, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  {{- include "taheet.claim" .Values.postgresql.bundled.storage | nindent 2 }}
{{- end }}
