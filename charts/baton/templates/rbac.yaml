{{- $rules := .Files.Get "files/operator-rules.yaml" | fromYaml }}
{{- $namespace := .Release.Namespace }}
apiVersion: v1
kind: ServiceAccount
metadata: { name: baton-operator, namespace: {{ $namespace | quote }} }
{{- range $scope := list "served" "cluster" }}
{{- $name := printf "baton:%s:%s" $namespace $scope | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: {{ $name }} }
rules: {{- get $rules $scope | toYaml | nindent 2 }}
{{- range eq $scope "served" | ternary (uniq $.Values.watchNamespaces) list | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if . }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata: { name: {{ $name }}{{ if . }}, namespace: {{ . | quote }}{{ end }} }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: baton-operator, namespace: {{ $namespace | quote }} }
{{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: baton-operator, namespace: {{ $namespace | quote }} }
rules: {{- toYaml $rules.own | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: baton-operator, namespace: {{ $namespace | quote }} }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: baton-operator }
subjects:
  - { kind: ServiceAccount, name: baton-operator, namespace: {{ $namespace | quote }} }
