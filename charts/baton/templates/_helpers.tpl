{{- define "baton.image" -}}
{{ required "set image.repository to the operator's image" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* As the operator puts the prefix before its pods' images. */}}
{{- define "baton.pulledImage" -}}
{{- $image := include "baton.image" . }}
{{- $host := splitList "/" $image | first }}
{{- if or (not .Values.registry) (eq $host (splitList "/" .Values.registry | first)) }}{{ $image }}
{{- else if not (contains "/" $image) }}{{ .Values.registry }}/docker.io/library/{{ $image }}
{{- else if regexMatch "[.:]|^localhost$" $host }}{{ .Values.registry }}/{{ $image }}
{{- else }}{{ .Values.registry }}/docker.io/{{ $image }}
{{- end }}
{{- end }}

{{- define "baton.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: { type: RuntimeDefault }
{{- with .Values.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- with .Values.scheduling }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "baton.container" -}}
image: {{ include "baton.pulledImage" . | quote }}
resources: {{ toJson .Values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}
