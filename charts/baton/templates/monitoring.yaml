{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (dict) ($monitoring.labels | default dict) (dict "app.kubernetes.io/name" "baton") }}
{{- if $monitoring.podMonitors }}
{{- $served := empty .Values.watchNamespaces | ternary (dict "any" true) (dict "matchNames" (uniq .Values.watchNamespaces)) }}
{{- $namespaces := dict "operator" (dict "matchNames" (list .Release.Namespace)) "members" $served }}
{{- range $name, $spec := .Files.Get "files/monitoring/pod-monitors.yaml" | fromYaml }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: baton-{{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec: {{ set $spec "namespaceSelector" (get $namespaces $name) | toYaml | nindent 2 }}
{{- end }}
{{- end }}

{{- if $monitoring.alerts }}
{{- $groups := list }}
{{- range (.Files.Get "files/monitoring/alerts.yaml" | fromYaml).groups }}
{{- range .rules }}
{{- $_ := set . "expr" (replace "\"baton-system\"" (quote $.Release.Namespace) .expr) }}
{{- if $monitoring.docsUrl }}
{{- $_ := set .annotations "runbook_url" (print (trimSuffix "/" $monitoring.docsUrl) (trimPrefix "docs" .annotations.runbook_url)) }}
{{- end }}
{{- end }}
{{- /* The other group is about every Cluster, so one release has it. */}}
{{- if or $.Values.shared (eq .name "baton-operator") }}{{ $groups = append $groups . }}{{ end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: baton
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec:
  groups: {{ toYaml $groups | nindent 4 }}
{{- end }}

{{- if and $monitoring.grafanaDashboard .Values.shared }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: baton-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ merge (dict) $labels (dict "grafana_dashboard" "1") | toJson }}
data:
  baton.json: {{ .Files.Get "files/monitoring/grafana.json" | toJson }}
{{- end }}
