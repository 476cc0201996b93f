{{- $image := printf "%s:%s" (required "set image.repository to the operator's image" .Values.image.repository) (.Values.image.tag | default .Chart.AppVersion | toString) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: baton-operator
  namespace: {{ .Release.Namespace }}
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
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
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
          image: {{ $image | quote }}
          args:
            # Left alone, V8 lets the heap grow to several times what is in use.
            - --heap-growing-percent=10
            - --max-semi-space-size=4
            - /baton/operator.cjs
            - --namespace={{ .Release.Namespace }}
            - --agent-image={{ $image }}
          env:
            # Node gives each TLS connection a buffer of 64 KiB. Mapped apart, only the page in use takes memory.
            - { name: GLIBC_TUNABLES, value: glibc.malloc.mmap_threshold=65536 }
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          readinessProbe:
            httpGet: { path: /ready, port: 8081 }
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /live, port: 8081 }
            initialDelaySeconds: 10
            timeoutSeconds: 10
