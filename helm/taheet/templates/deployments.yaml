{{- include "taheet.addMissingValues" . }}
{{- range $service := include "taheet.services" . | splitList " " }}
{{- $own := get $.Values $service }}
{{- $it := list $ $service }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
spec:
  {{- if $.Values.backup.restore.file }}
  replicas: 0
  {{- else if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  minReadySeconds: {{ $.Values.pods.minReadySeconds }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "taheet.selector" $it | nindent 6 }}
  template:
    metadata:
      {{- include "taheet.podMetadata" $it | nindent 6 }}
    spec:
      {{- include "taheet.pod" (list $ 10001) | nindent 6 }}
      # The drain, and then time to close channels and the database and to send the last spans.
      terminationGracePeriodSeconds: {{ add $own.drain.delaySeconds $own.drain.seconds 15 }}
      topologySpreadConstraints:
        {{- range $key, $otherwise := dict "kubernetes.io/hostname" $.Values.pods.spread "topology.kubernetes.io/zone" "ScheduleAnyway" }}
        - topologyKey: {{ $key }}
          maxSkew: 1
          whenUnsatisfiable: {{ $otherwise }}
          nodeTaintsPolicy: Honor
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "taheet.selector" $it | nindent 14 }}
        {{- end }}
      {{- $settings := include "taheet.settings" $it }}
      {{- $sidecars := include "taheet.sidecars" $it | fromJsonArray }}
      {{- $migrates := has $service (include "taheet.storingServices" $ | splitList " ") }}
      {{- if or $sidecars $migrates }}
      initContainers:
      {{- end }}
        {{- range $sidecars }}
        - {{ toJson . }}
        {{- end }}
        {{- if $migrates }}
        # The first pod of a release migrates, under a lock, and the rest find nothing to do. A hook could not do
        # this: on a first install it would run before the bundled PostgreSQL exists.
        - name: migrate
          {{- include "taheet.container" $ | nindent 10 }}
          command: [taheet, migrate, {{ $service }}]
          {{- include "taheet.withExtraEnvironment" (append $it (print (include "taheet.databaseEnvironment" $it) $settings)) | nindent 10 }}
          resources: {{ toJson $own.resources }}
          {{- include "taheet.volumeMounts" $it | nindent 10 }}
        {{- end }}
      containers:
        - name: {{ $service }}
          {{- include "taheet.container" $ | nindent 10 }}
          command: [taheet, serve, {{ $service }}]
          {{- include "taheet.withExtraEnvironment" (append $it (print (include "taheet.environment" $it) $settings)) | nindent 10 }}
          ports:
            - {name: {{ eq $service "gateway" | ternary "http" "grpc" }}, containerPort: 8080}
            - {name: admin, containerPort: 9090}
            {{- if eq $service "gateway" }}
            - {name: console, containerPort: 8081}
            {{- end }}
          # Not /readyz: a pod that only waits for another service gains nothing from a restart.
          startupProbe:
            httpGet: {path: /livez, port: admin}
            {{- toYaml $.Values.pods.probes.startup | nindent 12 }}
          # Fails while the service starts or stops, or lacks what it needs to answer, such as its database.
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            {{- toYaml $.Values.pods.probes.readiness | nindent 12 }}
          # Answered by the event loop that does the work, so it fails when that loop is stuck. It asks nothing of a
          # store or a peer: an outage that all pods share must not restart them all.
          livenessProbe:
            httpGet: {path: /livez, port: admin}
            {{- toYaml $.Values.pods.probes.liveness | nindent 12 }}
          resources: {{ toJson $own.resources }}
          {{- include "taheet.volumeMounts" $it | nindent 10 }}
      {{- include "taheet.volumes" $it | nindent 6 }}
{{- end }}
