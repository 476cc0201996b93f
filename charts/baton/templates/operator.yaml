apiVersion: apps/v1
kind: Deployment
metadata:
  name: baton-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: &labels
    app.kubernetes.io/name: baton-operator
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: *labels
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: baton-operator
      {{- include "baton.pod" . | nindent 6 }}
      # A standby is of use only on another node.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector:
            matchLabels: *labels
      containers:
        - name: operator
          {{- include "baton.container" . | nindent 10 }}
          args:
            # Left alone, V8 lets the heap grow to several times what is in use.
            - --heap-growing-percent=10
            - --max-semi-space-size=4
            - /baton/operator.cjs
            - --namespace={{ .Release.Namespace }}
            - --agent-image={{ include "baton.image" . }}
            - --max-concurrent-rollouts={{ int .Values.maxConcurrentRollouts }}
            {{- with .Values.registry }}
            - --registry={{ . }}
            {{- end }}
            {{- range .Values.pullSecrets }}
            - --pull-secret={{ . }}
            {{- end }}
            {{- range uniq .Values.watchNamespaces }}
            - --watch={{ . }}
            {{- end }}
            {{- if .Values.assignedUsers }}
            - --assigned-users
            {{- end }}
            {{- with .Values.certificates.lifetime }}
            - --certificate-lifetime={{ . }}
            {{- end }}
            {{- with .Values.certificates.authorityLifetime }}
            - --authority-lifetime={{ . }}
            {{- end }}
            {{- with .Values.certificates.clusterDomain }}
            - --cluster-domain={{ . }}
            {{- end }}
          env:
            # Node gives each TLS connection a buffer of 64 KiB. Mapped apart, only the page in use takes memory.
            - { name: GLIBC_TUNABLES, value: glibc.malloc.mmap_threshold=65536 }
          ports:
            - { name: metrics, containerPort: 8081 }
          readinessProbe:
            httpGet: { path: /ready, port: 8081 }
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /live, port: 8081 }
            initialDelaySeconds: 10
            timeoutSeconds: 10
---
# A leader whose node is drained needs an operator for its handover.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: baton-operator
  namespace: {{ .Release.Namespace | quote }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: baton-operator
  unhealthyPodEvictionPolicy: AlwaysAllow
