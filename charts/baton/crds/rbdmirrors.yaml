# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rbdmirrors.baton.dev
spec:
  group: baton.dev
  scope: Namespaced
  names:
    kind: RbdMirror
    plural: rbdmirrors
    singular: rbdmirror
    shortNames:
      - brm
    categories:
      - baton
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Daemons
          type: integer
          jsonPath: .status.daemons.readyReplicas
        - name: Ceph
          type: string
          jsonPath: .status.cephVersion
        - name: Operation
          type: string
          jsonPath: .status.operations[0].name
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: "Ceph's rbd-mirror daemons and their peers. It uses Ceph's admin key: let only storage admins write one."
          required:
            - spec
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 40
              message: "metadata.name is too long for the Services named after it: give the RbdMirror a name of at most 40 characters"
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
              message: "metadata.name becomes part of Service names: start it with a letter, and use only a-z, 0-9 and '-'"
          properties:
            spec:
              type: object
              required:
                - ceph
              x-kubernetes-validations:
                - rule: has(self.ceph.rookCluster) || (has(self.image) && self.image != '')
                  message: "without a Rook cluster there is no default image: set image, such as quay.io/ceph/ceph:v16.2.15"
              properties:
                count:
                  description: How many rbd-mirror daemons to run. The default is 1.
                  type: integer
                  minimum: 1
                  maximum: 32
                ceph:
                  type: object
                  x-kubernetes-validations:
                    - rule: has(self.rookCluster) != has(self.secretName)
                      message: give either rookCluster or secretName
                  properties:
                    rookCluster:
                      description: A Rook CephCluster in this namespace.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    secretName:
                      description: "For any other Ceph: a Secret with fsid, monHost, username and key, and the label baton.dev/watch."
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                image:
                  description: The Ceph image to run. The default is the Rook cluster's.
                  type: string
                  maxLength: 512
                peers:
                  type: object
                  properties:
                    secretNames:
                      description: Secrets with token, pool and perhaps direction, and the label baton.dev/watch. One for a pool.
                      maxItems: 32
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                resources:
                  description: For each daemon and its agent together.
                  type: object
                  properties:
                    requests:
                      type: object
                      properties:
                        cpu:
                          x-kubernetes-validations:
                            - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                              message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                          x-kubernetes-int-or-string: true
                          minimum: 0
                          maxLength: 32
                        memory:
                          x-kubernetes-validations:
                            - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                              message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                          x-kubernetes-int-or-string: true
                          minimum: 0
                          maxLength: 32
                        ephemeral-storage:
                          x-kubernetes-validations:
                            - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                              message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                          x-kubernetes-int-or-string: true
                          minimum: 0
                          maxLength: 32
                    limits:
                      type: object
                      properties:
                        cpu:
                          x-kubernetes-validations:
                            - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                              message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                          x-kubernetes-int-or-string: true
                          minimum: 0
                          maxLength: 32
                        memory:
                          x-kubernetes-validations:
                            - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                              message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                          x-kubernetes-int-or-string: true
                          minimum: 0
                          maxLength: 32
                        ephemeral-storage:
                          x-kubernetes-validations:
                            - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                              message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                          x-kubernetes-int-or-string: true
                          minimum: 0
                          maxLength: 32
                scheduling:
                  type: object
                  properties:
                    nodeSelector:
                      type: object
                      maxProperties: 64
                      additionalProperties:
                        type: string
                        maxLength: 63
                    affinity:
                      type: object
                      description: As in a pod.
                      x-kubernetes-preserve-unknown-fields: true
                    tolerations:
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        description: As in a pod.
                        x-kubernetes-preserve-unknown-fields: true
                    topologySpreadConstraints:
                      description: The default spreads members by host, and by zone where it can.
                      maxItems: 16
                      type: array
                      items:
                        type: object
                        description: As in a pod.
                        x-kubernetes-preserve-unknown-fields: true
                    priorityClassName:
                      type: string
                      minLength: 1
                      maxLength: 253
                podMetadata:
                  type: object
                  description: For every pod. Changed in place, without a restart.
                  properties:
                    labels:
                      type: object
                      maxProperties: 64
                      x-kubernetes-validations:
                        - rule: self.all(key,
                            key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: "a key is not a valid name: write one such as team or example.com/team"
                        - rule: self.all(key, !key.startsWith('baton.dev/') && !key.contains('.baton.dev/'))
                          message: "keys under baton.dev are Baton's own: choose another prefix"
                        - rule: self.all(key, !(key in
                            ["app.kubernetes.io/name","app.kubernetes.io/instance","app.kubernetes.io/component","app.kubernetes.io/managed-by"]))
                          message: "Baton sets app.kubernetes.io/name, instance, component and managed-by itself: remove that label"
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                    annotations:
                      type: object
                      maxProperties: 64
                      x-kubernetes-validations:
                        - rule: self.all(key,
                            key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: "a key is not a valid name: write one such as team or example.com/team"
                        - rule: self.all(key, !key.startsWith('baton.dev/') && !key.contains('.baton.dev/'))
                          message: "keys under baton.dev are Baton's own: choose another prefix"
                        - rule: self.all(key, !key.contains('.security.beta.kubernetes.io/') && !key.contains('.security.alpha.kubernetes.io/'))
                          message: "AppArmor and seccomp profiles are not a Cluster's to set: remove that annotation"
                      additionalProperties:
                        type: string
                paused:
                  description: Holds back changes to daemons and peers. Promotions and deletion go on.
                  type: boolean
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Creating
                    - Running
                    - Updating
                    - Degraded
                    - Failed
                    - Stopping
                    - Stopped
                    - Deleting
                observedGeneration:
                  type: integer
                  format: int64
                message:
                  description: What Baton is doing or waiting for, if anything.
                  type: string
                operations:
                  type: array
                  description: The Operations that are under way.
                  items:
                    type: object
                    required:
                      - name
                      - uid
                      - verb
                    properties:
                      name:
                        type: string
                        maxLength: 253
                      uid:
                        type: string
                        maxLength: 63
                      verb:
                        type: string
                        maxLength: 32
                      isFromGit:
                        type: boolean
                begunFromGit:
                  type: array
                  description: The last 256 Operations that a GitOps tool applied, so that none runs a second time.
                  items:
                    type: object
                    required:
                      - name
                      - uid
                    properties:
                      name:
                        type: string
                        maxLength: 253
                      uid:
                        type: string
                        maxLength: 63
                cephVersion:
                  description: The lowest of the monitors' versions.
                  type: string
                fsid:
                  description: The Ceph cluster that has its user. It cannot move to another.
                  type: string
                user:
                  description: The daemons' cephx user.
                  type: string
                daemons:
                  type: object
                  required:
                    - members
                    - replicas
                    - readyReplicas
                    - availableReplicas
                    - updatedReplicas
                    - currentRevision
                    - updateRevision
                  properties:
                    leader:
                      description: The pod that is seen serving as leader.
                      type: string
                      maxLength: 63
                    members:
                      type: array
                      items:
                        type: object
                        required:
                          - name
                          - ready
                        properties:
                          name:
                            type: string
                            maxLength: 63
                          role:
                            type: string
                            maxLength: 63
                          ready:
                            type: boolean
                          available:
                            description: "Where members drain or are stateless: whether it takes new clients."
                            type: boolean
                          revision:
                            type: string
                            maxLength: 63
                    durability:
                      type: string
                      enum:
                        - Required
                        - Preferred
                        - Async
                    replicas:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    readyReplicas:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    availableReplicas:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                      description: Those that are ready and take new clients, and where stateless have done so for minReadySeconds.
                    updatedReplicas:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    currentRevision:
                      type: string
                      maxLength: 63
                      description: The last revision that every member ran.
                    updateRevision:
                      type: string
                      maxLength: 63
                      description: The revision that the spec asks for.
                peers:
                  description: One for each Secret that the spec names.
                  type: array
                  items:
                    type: object
                    required:
                      - secretName
                      - state
                    properties:
                      secretName:
                        type: string
                      pool:
                        type: string
                      direction:
                        type: string
                        enum:
                          - rx-tx
                          - rx-only
                      site:
                        description: The other site's name, which by default is its fsid.
                        type: string
                      state:
                        type: string
                        enum:
                          - Pending
                          - Connected
                          - Invalid
                          - Unreachable
                          - Failed
                      message:
                        description: Why it is not Connected.
                        type: string
                pools:
                  description: Every pool of this Ceph cluster that has mirroring enabled.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                      mode:
                        description: image or pool.
                        type: string
                      peers:
                        description: Every peer that Ceph has for it, whoever added it.
                        type: array
                        items:
                          type: object
                          required:
                            - site
                            - direction
                          properties:
                            site:
                              type: string
                            direction:
                              type: string
                      daemonHealth:
                        type: string
                        description: OK, WARNING, ERROR or UNKNOWN, as Ceph last said.
                      imageHealth:
                        type: string
                        description: OK, WARNING, ERROR or UNKNOWN, as Ceph last said.
                      states:
                        description: How many images Ceph counts in each state.
                        type: object
                        additionalProperties:
                          type: integer
                          format: int64
                      images:
                        description: How many have mirroring enabled.
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                      replaying:
                        description: How many of those have a copy that a daemon keeps up, at either site.
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                      leader:
                        description: The pod whose daemon leads this pool.
                        type: string
                      message:
                        description: What is wrong with it, if anything.
                        type: string
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                        maxLength: 63
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                      reason:
                        type: string
                        maxLength: 63
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                        format: int64
                      lastTransitionTime:
                        type: string
                        maxLength: 40
              default:
                observedGeneration: -1
