{{- include "taheet.addMissingValues" . }}
{{- $it := list . "test" -}}
apiVersion: v1
kind: Pod
metadata:
  {{- include "taheet.metadata" $it | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "taheet.pod" (list . 10001) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "taheet.container" . | nindent 6 }}
      command:
        - python
        - -c
        - |
          {{- .Files.Get "files/play_match.py" | trim | nindent 10 }}
        - http://{{ include "taheet.fullname" . }}:{{ .Values.gateway.service.port }}
      resources:
        requests: {cpu: 50m, memory: 64Mi}
        limits: {memory: 256Mi}
      {{- include "taheet.volumeMounts" $it | nindent 6 }}
  {{- include "taheet.volumes" $it | nindent 2 }}
