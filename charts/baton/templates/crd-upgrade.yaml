{{- /* Helm installs the folder crds, and never upgrades or deletes it. These rights go once the Job has succeeded. */}}
{{- if .Values.shared }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $first := merge (dict "helm.sh/hook-weight" "-1") $hook | toJson }}
{{- $name := printf "baton:%s:crds" .Release.Namespace | quote }}
apiVersion: v1
kind: ServiceAccount
metadata: { name: baton-crds, namespace: {{ .Release.Namespace | quote }}, annotations: {{ $first }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: {{ $name }}, annotations: {{ $first }} }
rules: {{- (.Files.Get "files/operator-rules.yaml" | fromYaml).crds | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: {{ $name }}, annotations: {{ $first }} }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: baton-crds, namespace: {{ .Release.Namespace | quote }} }
---
apiVersion: batch/v1
kind: Job
metadata: { name: baton-crds, namespace: {{ .Release.Namespace | quote }}, annotations: {{ toJson $hook }} }
spec:
  backoffLimit: 2
  template:
    spec:
      serviceAccountName: baton-crds
      restartPolicy: Never
      {{- include "baton.pod" . | nindent 6 }}
      containers:
        - name: crds
          {{- include "baton.container" . | nindent 10 }}
          args: [/baton/operator.cjs, apply-crds]
{{- end }}
