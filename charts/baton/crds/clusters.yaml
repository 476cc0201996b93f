# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.baton.dev
spec:
  group: baton.dev
  scope: Namespaced
  names:
    kind: Cluster
    plural: clusters
    singular: cluster
    shortNames:
      - bcl
    categories:
      - baton
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Engine
          type: string
          jsonPath: .spec.engine
        - name: Version
          type: string
          jsonPath: .status.pinned.version
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Leader
          type: string
          jsonPath: .status.components.*.leader
        - name: Operation
          type: string
          jsonPath: .status.operations[0].name
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Last backup
          type: date
          jsonPath: .status.backup.lastGood.completionTime
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: "One database or broker: an engine, a version and its components."
          required:
            - spec
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 40
              message: "metadata.name is too long for the Services named after it: give the Cluster a name of at most 40 characters"
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
              message: "metadata.name becomes part of Service names: start it with a letter, and use only a-z, 0-9 and '-'"
            - rule: '!(self.spec.engine in ["postgres","valkey","etcd","nats","emqx"]) || !has(self.spec.components) ||
                !(self.spec.engine in self.spec.components) || [self.spec.components[self.spec.engine]].all(c,
                !has(c.replicas) || (c.replicas >= 1 && c.replicas <= 15))'
              message: "spec.components must give this engine 1 to 15 replicas: to run no members, set spec.stopped"
          properties:
            spec:
              type: object
              required:
                - engine
              properties:
                engine:
                  type: string
                  minLength: 1
                  maxLength: 253
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: "engine cannot change: create another Cluster"
                  description: The name of an Engine, such as postgres.
                version:
                  description: '"15" or "15.20", in quotes. It is resolved once and pinned in status.'
                  type: string
                  maxLength: 32
                  pattern: ^[0-9]+(\.[0-9]+){0,3}$
                components:
                  description: Settings for the Engine's components. An engine with one component names it after itself.
                  type: object
                  maxProperties: 8
                  x-kubernetes-validations:
                    - rule: self.all(name, name.matches('^[a-z][a-z0-9]{0,13}$'))
                      message: a component's name is a letter and up to 13 more letters or digits, with no '-'
                  additionalProperties:
                    type: object
                    properties:
                      replicas:
                        type: integer
                        minimum: 0
                        maximum: 200
                        description: "How many members to run: 1 to 15, or 0 to 200 where stateless. The default is 3."
                      storage:
                        type: object
                        properties:
                          size:
                            description: A minimum for each volume. The default is 10Gi.
                            x-kubernetes-validations:
                              - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                                message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                            x-kubernetes-int-or-string: true
                            minimum: 0
                            maxLength: 32
                          storageClassName:
                            description: For new volumes. The default is the cluster's default class.
                            type: string
                            minLength: 1
                            maxLength: 253
                          onNodeLoss:
                            description: With Rebuild, a member whose node is lost gets new claims elsewhere. The default is Wait.
                            type: string
                            enum:
                              - Wait
                              - Rebuild
                          rebuildAfterSeconds:
                            description: How long a node may be lost before Rebuild gives its volumes up. The default is 600.
                            type: integer
                            minimum: 1
                            maximum: 604800
                          autoGrow:
                            description: Grows every member's volume by half whenever one is 80% full.
                            type: object
                            required:
                              - limit
                            properties:
                              limit:
                                x-kubernetes-validations:
                                  - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                                    message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                                description: The largest size to ask for.
                                x-kubernetes-int-or-string: true
                                minimum: 0
                                maxLength: 32
                      resources:
                        description: For the engine and its agent together. Changed in place where that is possible.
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
                      parameters:
                        description: Strings, numbers or booleans, checked against the Engine's catalogue.
                        type: object
                        maxProperties: 256
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                      configFrom:
                        maxItems: 16
                        type: array
                        description: Secrets with configuration, for an engine that takes documents. Each must carry the label baton.dev/watch.
                        items:
                          type: object
                          required:
                            - secretRef
                          properties:
                            secretRef:
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                      durability:
                        description: The default is Preferred for two members, and otherwise the strongest.
                        type: string
                        enum:
                          - Required
                          - Preferred
                          - Async
                      retire:
                        maxItems: 64
                        type: array
                        description: Members to remove, by pod name. Others take their place, up to replicas.
                        items:
                          type: string
                          maxLength: 63
                      failover:
                        type: object
                        properties:
                          mode:
                            description: With Manual, Baton waits for a failed leader to return. The default is Automatic.
                            type: string
                            enum:
                              - Automatic
                              - Manual
                          detectionSeconds:
                            description: How long a leader may be silent before it is replaced. The default is 2.
                            type: integer
                            minimum: 2
                            maximum: 600
                      update:
                        type: object
                        x-kubernetes-validations:
                          - rule: "!(has(self.maxSurge) && (type(self.maxSurge) == int ? self.maxSurge == 0 : self.maxSurge == '0%') &&
                              has(self.maxUnavailable) && (type(self.maxUnavailable) == int ? self.maxUnavailable == 0 :
                              self.maxUnavailable == '0%'))"
                            message: "with maxSurge and maxUnavailable both at zero, no member could ever be replaced: raise one"
                        properties:
                          strategy:
                            description: One member at a time (the default), as many as a majority can spare, or all at once.
                            type: string
                            enum:
                              - Serial
                              - BestEffortParallel
                              - Parallel
                          minReadySeconds:
                            description: How long a restarted member must stay healthy before the rollout goes on. The default is 0.
                            type: integer
                            minimum: 0
                            maximum: 86400
                          maxSurge:
                            description: "Where stateless: how many members may run beyond replicas. Rounded up. The default is 25%."
                            x-kubernetes-validations:
                              - rule: type(self) == int || self == '100%' || self.matches('^\\d\\d?%$')
                                message: write a whole number, or a percentage from 0% to 100%
                            x-kubernetes-int-or-string: true
                            minimum: 0
                            maxLength: 8
                          maxUnavailable:
                            description: "Where stateless: how many of replicas may be out of service. Rounded down. The default is 0, or 1 with no
                              surge."
                            x-kubernetes-validations:
                              - rule: type(self) == int || self == '100%' || self.matches('^\\d\\d?%$')
                                message: write a whole number, or a percentage from 0% to 100%
                            x-kubernetes-int-or-string: true
                            minimum: 0
                            maxLength: 8
                          revisionHistoryLimit:
                            description: "Where stateless: how many revisions that no member runs stay in status. The default is 3."
                            type: integer
                            minimum: 0
                            maximum: 10
                          drainDeadlineSeconds:
                            type: integer
                            minimum: 1
                            maximum: 86400
                            description: How long a member may drain before it goes with the sessions that it still has. The default is 600.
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
                      service:
                        type: object
                        description: For the Service that takes writes. The read Service gets neither, so the two never claim one address.
                        properties:
                          type:
                            description: The default is ClusterIP.
                            type: string
                            enum:
                              - ClusterIP
                              - NodePort
                              - LoadBalancer
                          annotations:
                            type: object
                            maxProperties: 64
                            x-kubernetes-validations:
                              - rule: self.all(key,
                                  key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: "a key is not a valid name: write one such as team or example.com/team"
                              - rule: self.all(key, !key.startsWith('baton.dev/') && !key.contains('.baton.dev/'))
                                message: "keys under baton.dev are Baton's own: choose another prefix"
                            additionalProperties:
                              type: string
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
                restartedAt:
                  type: string
                  maxLength: 64
                  description: Any change of this text restarts every member once.
                credentials:
                  description: A Secret with the application's password, and the label baton.dev/watch. By default Baton makes one up.
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                tls:
                  description: For clients. Members always use TLS.
                  type: object
                  properties:
                    mode:
                      description: Whether clients may (the default), must or cannot use TLS. A change restarts the members.
                      type: string
                      enum:
                        - Preferred
                        - Required
                        - Disabled
                    secretName:
                      description: A Secret with tls.crt, tls.key and ca.crt, and the label baton.dev/watch. By default Baton issues one.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                roles:
                  description: Further database roles. One that is removed can no longer log in, and keeps what it owns.
                  maxItems: 64
                  type: array
                  x-kubernetes-validations:
                    - rule: self.all(a, self.exists_one(b, b.name == a.name))
                      message: "two roles have the same name: give each its own"
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                      secretName:
                        description: A Secret with a password, and the label baton.dev/watch. Without one the role cannot log in.
                        type: string
                        minLength: 1
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      memberOf:
                        description: Other declared roles, the application's user, or those that the Engine lets a Cluster grant.
                        maxItems: 16
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                databases:
                  description: Further databases, or extensions for the first. Nothing is dropped when it is removed.
                  maxItems: 64
                  type: array
                  x-kubernetes-validations:
                    - rule: self.all(a, self.exists_one(b, b.name == a.name))
                      message: "two databases have the same name: give each its own"
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                      owner:
                        description: A declared role. The default is the application's user.
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                      extensions:
                        description: From the Engine's list. They are created in this order.
                        maxItems: 128
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                networkPolicy:
                  description: If set, only the members, the operator and these clients reach the engine.
                  type: object
                  properties:
                    from:
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        description: As in a NetworkPolicy.
                        x-kubernetes-preserve-unknown-fields: true
                backup:
                  description: Where backups go, and when. An engine's log is archived there too.
                  type: object
                  required:
                    - repository
                  properties:
                    repository:
                      type: object
                      required:
                        - s3
                      properties:
                        s3:
                          type: object
                          required:
                            - bucket
                          properties:
                            endpoint:
                              description: The default is Amazon's.
                              type: string
                              maxLength: 512
                              x-kubernetes-validations:
                                - rule: self.matches('^(https?://[^/?#@ ]+/?)?$')
                                  message: write https:// or http:// and the server, such as https://s3.example.com:9000, with no bucket and no login
                            bucket:
                              type: string
                              maxLength: 255
                              x-kubernetes-validations:
                                - rule: self.matches('^[A-Za-z0-9][-A-Za-z0-9._]*$')
                                  message: "write the bucket's name alone, without s3:// or a path: a folder goes into prefix"
                            prefix:
                              description: A folder in the bucket. Each dataset gets a folder of its own below it.
                              type: string
                              maxLength: 512
                              x-kubernetes-validations:
                                - rule: self.matches('^/?([-A-Za-z0-9_=][-A-Za-z0-9_=.]*(/|$))*$')
                                  message: write folders of letters, digits, '-', '_', '=' and '.', none of which is empty or begins with a dot
                            region:
                              description: The default is us-east-1.
                              type: string
                              maxLength: 63
                              x-kubernetes-validations:
                                - rule: self.matches('^[-A-Za-z0-9]*$')
                                  message: write a region, such as eu-west-1
                            addressing:
                              description: The default is Path with an endpoint, and otherwise VirtualHost.
                              type: string
                              enum:
                                - Path
                                - VirtualHost
                            secretName:
                              description: A Secret with the label baton.dev/watch, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and perhaps
                                AWS_SESSION_TOKEN and ca.crt.
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches('^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$')
                                  message: write the name of a Secret in this namespace
                            encryption:
                              description: By the server. The default is the bucket's own.
                              type: object
                              required:
                                - type
                              x-kubernetes-validations:
                                - rule: "!has(self.kmsKeyId) || self.type == 'aws:kms'"
                                  message: kmsKeyId needs the type aws:kms
                              properties:
                                type:
                                  type: string
                                  enum:
                                    - AES256
                                    - aws:kms
                                kmsKeyId:
                                  type: string
                                  maxLength: 2048
                                  pattern: ^[!-~]+$
                    schedule:
                      description: Five fields of cron, such as "0 3 * * *". Without it, only a Backup that you create is taken.
                      type: string
                      minLength: 1
                      maxLength: 128
                    timeZone:
                      description: Of the schedule, such as Europe/Berlin. The default is UTC.
                      type: string
                      minLength: 1
                      maxLength: 64
                    retention:
                      description: How far back a recovery must reach, such as 14d. Without it nothing is ever removed.
                      type: string
                      maxLength: 8
                      x-kubernetes-validations:
                        - rule: self.matches('^[1-9][0-9]{0,4}[hdw]$')
                          message: write 1 or more hours, days or weeks, such as 48h, 14d or 8w. There is no m, which could mean minutes or months
                bootstrap:
                  type: object
                  x-kubernetes-validations:
                    - rule: "[has(self.recovery), has(self.adopt), has(self.replicate)].filter(way, way).size() <= 1"
                      message: "the data can come from only one place: keep recovery, adopt or replicate"
                  description: Where the first data comes from. It is ignored once Baton leads a dataset.
                  properties:
                    recovery:
                      type: object
                      x-kubernetes-validations:
                        - rule: "!has(self.ifMissing) || self.ifMissing == 'Fail' || !(has(self.dataset) || has(self.backup) ||
                            has(self.targetTime))"
                          message: "a recovery that names a dataset, a backup or a time must find it: remove ifMissing"
                      properties:
                        repository:
                          description: It is only read. The default is backup.repository.
                          type: object
                          required:
                            - s3
                          properties:
                            s3:
                              type: object
                              required:
                                - bucket
                              properties:
                                endpoint:
                                  description: The default is Amazon's.
                                  type: string
                                  maxLength: 512
                                  x-kubernetes-validations:
                                    - rule: self.matches('^(https?://[^/?#@ ]+/?)?$')
                                      message: write https:// or http:// and the server, such as https://s3.example.com:9000, with no bucket and no login
                                bucket:
                                  type: string
                                  maxLength: 255
                                  x-kubernetes-validations:
                                    - rule: self.matches('^[A-Za-z0-9][-A-Za-z0-9._]*$')
                                      message: "write the bucket's name alone, without s3:// or a path: a folder goes into prefix"
                                prefix:
                                  description: A folder in the bucket. Each dataset gets a folder of its own below it.
                                  type: string
                                  maxLength: 512
                                  x-kubernetes-validations:
                                    - rule: self.matches('^/?([-A-Za-z0-9_=][-A-Za-z0-9_=.]*(/|$))*$')
                                      message: write folders of letters, digits, '-', '_', '=' and '.', none of which is empty or begins with a dot
                                region:
                                  description: The default is us-east-1.
                                  type: string
                                  maxLength: 63
                                  x-kubernetes-validations:
                                    - rule: self.matches('^[-A-Za-z0-9]*$')
                                      message: write a region, such as eu-west-1
                                addressing:
                                  description: The default is Path with an endpoint, and otherwise VirtualHost.
                                  type: string
                                  enum:
                                    - Path
                                    - VirtualHost
                                secretName:
                                  description: A Secret with the label baton.dev/watch, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and perhaps
                                    AWS_SESSION_TOKEN and ca.crt.
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches('^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$')
                                      message: write the name of a Secret in this namespace
                                encryption:
                                  description: By the server. The default is the bucket's own.
                                  type: object
                                  required:
                                    - type
                                  x-kubernetes-validations:
                                    - rule: "!has(self.kmsKeyId) || self.type == 'aws:kms'"
                                      message: kmsKeyId needs the type aws:kms
                                  properties:
                                    type:
                                      type: string
                                      enum:
                                        - AES256
                                        - aws:kms
                                    kmsKeyId:
                                      type: string
                                      maxLength: 2048
                                      pattern: ^[!-~]+$
                        dataset:
                          description: The default is the latest of this name and namespace, or of the only Cluster that has written there.
                          type: string
                          maxLength: 63
                          x-kubernetes-validations:
                            - rule: self.matches('^[A-Za-z0-9]+$')
                              message: write a dataset's id, which is the name of a folder below the prefix
                        backup:
                          description: Recovers to the end of this backup. With targetTime, it is the one to start from.
                          type: string
                          maxLength: 280
                          x-kubernetes-validations:
                            - rule: self.matches('^[A-Za-z0-9][-A-Za-z0-9.]*$')
                              message: write a Backup's name, or its id in the bucket
                        targetTime:
                          description: Recovers what was committed up to then. The default is the latest state.
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                            - rule: self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}[T
                                ][0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]{1,9})?(Z|[+-][0-9]{2}(:[0-9]{2})?)$')
                              message: write a time with its zone, in quotes, such as "2026-01-31T14:05:00Z"
                        ifMissing:
                          description: What to do if the repository answers, and holds no backup. The default is Fail.
                          type: string
                          enum:
                            - Fail
                            - Initialize
                    adopt:
                      type: object
                      x-kubernetes-validations:
                        - rule: has(self.statefulSet) != has(self.claimSelector)
                          message: write either statefulSet or claimSelector
                      description: Takes existing claims over, once their owner has consented with the label baton.dev/adopt.
                      properties:
                        statefulSet:
                          description: One that runs. Its pods are replaced one at a time, the leader last.
                          type: string
                          minLength: 1
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        claimSelector:
                          description: Claims that no pod uses any more, one for each member.
                          type: object
                          x-kubernetes-validations:
                            - rule: (has(self.matchLabels) && size(self.matchLabels) > 0) || (has(self.matchExpressions) &&
                                size(self.matchExpressions) > 0)
                              message: "it would select every claim: add matchLabels"
                          properties:
                            matchLabels:
                              type: object
                              maxProperties: 32
                              additionalProperties:
                                type: string
                                maxLength: 63
                            matchExpressions:
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                required:
                                  - key
                                  - operator
                                properties:
                                  key:
                                    type: string
                                    minLength: 1
                                    maxLength: 317
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                  values:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                        secretName:
                          description: A Secret with the old administrator's password, and perhaps username. It needs the label baton.dev/watch.
                          type: string
                          minLength: 1
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    replicate:
                      type: object
                      required:
                        - secretName
                      description: Follows a primary outside Baton, until a switchover takes over from it.
                      properties:
                        secretName:
                          type: string
                          minLength: 1
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          description: A Secret with host, username and password, and perhaps port, sslmode, ca.crt, tls.crt and tls.key. It needs
                            the label baton.dev/watch.
                identity:
                  type: object
                  description: Gives the members a ServiceAccount of their own, for a cloud identity. A change restarts them.
                  properties:
                    annotations:
                      description: Only those that the Engine's identityAnnotations allow.
                      type: object
                      maxProperties: 16
                      additionalProperties:
                        type: string
                        maxLength: 2048
                deletionProtection:
                  description: While it is set, neither the Cluster nor its namespace can be deleted.
                  type: boolean
                maintenanceWindow:
                  type: object
                  required:
                    - start
                    - durationMinutes
                  description: A rollout begins only while it is open, or for an Operation. Failovers and node drains never wait.
                  properties:
                    days:
                      description: The days that it opens on. The default is all.
                      minItems: 1
                      maxItems: 7
                      type: array
                      items:
                        type: string
                        enum:
                          - Mon
                          - Tue
                          - Wed
                          - Thu
                          - Fri
                          - Sat
                          - Sun
                    start:
                      type: string
                      maxLength: 16
                      x-kubernetes-validations:
                        - rule: self.matches('^([01][0-9]|2[0-3]):[0-5][0-9]$')
                          message: write hours and minutes, from "00:00" to "23:59", in quotes
                      description: 'When it opens, in quotes: "02:30".'
                    durationMinutes:
                      type: integer
                      minimum: 1
                      maximum: 10080
                      description: How long it stays open.
                    timeZone:
                      description: Such as Europe/Berlin. The default is UTC.
                      type: string
                      minLength: 1
                      maxLength: 64
                retention:
                  type: object
                  properties:
                    whenDeleted:
                      description: What becomes of the claims and generated Secrets. The default is Retain.
                      type: string
                      enum:
                        - Retain
                        - Delete
                    whenScaled:
                      description: What becomes of the claims of a member that has left. The default is Retain.
                      type: string
                      enum:
                        - Retain
                        - Delete
                paused:
                  type: boolean
                  description: Holds back planned changes. Failover, volume growth and deletion go on.
                stopped:
                  type: boolean
                  description: Removes the pods, and keeps the volumes.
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
                pinned:
                  description: What the Engine said when the version was resolved.
                  type: object
                  required:
                    - requested
                    - version
                    - image
                    - components
                  properties:
                    requested:
                      type: string
                      maxLength: 32
                      description: The spec.version that was resolved, or empty for the default.
                    version:
                      type: string
                      maxLength: 32
                      pattern: ^[0-9]+(\.[0-9]+){0,3}$
                    image:
                      type: string
                      maxLength: 512
                    components:
                      type: object
                      maxProperties: 8
                      additionalProperties:
                        type: object
                        required:
                          - command
                          - port
                          - user
                        properties:
                          driver:
                            description: How the agent talks to the engine. The default is command, which runs the actions.
                            type: string
                            enum:
                              - postgres
                              - valkey
                              - etcd
                              - nats
                              - nats-leaf
                              - emqx
                              - emqx-replicant
                              - rbd-mirror
                              - rbd-admin
                              - command
                          roles:
                            description: A built-in driver has its own, of which only the access can be changed.
                            maxItems: 16
                            type: array
                            x-kubernetes-validations:
                              - rule: self.all(a, self.exists_one(b, b.name == a.name))
                                message: "two roles have the same name: declare each once"
                              - rule: size(self.filter(r, has(r.leader) && r.leader)) <= 1
                                message: "two roles are marked as leader: mark one"
                            items:
                              type: object
                              required:
                                - name
                              x-kubernetes-validations:
                                - rule: "!(has(self.leader) && self.leader && has(self.voter) && !self.voter)"
                                  message: "a leader votes: remove voter: false, or leader: true"
                              properties:
                                name:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                                  description: What roleProbe prints, and the value of the label baton.dev/role.
                                leader:
                                  description: Whether the one member in this role leads. The default is false.
                                  type: boolean
                                voter:
                                  description: Whether it counts towards the majority. The default is true.
                                  type: boolean
                                access:
                                  description: What clients may do there. The default is ReadOnly beside a leader, and otherwise ReadWrite.
                                  type: string
                                  enum:
                                    - None
                                    - ReadOnly
                                    - ReadWrite
                          actions:
                            type: object
                            x-kubernetes-validations:
                              - rule: has(self.backup) == has(self.restore)
                                message: "backup and restore come as a pair: add the other"
                              - rule: has(self.memberList) || !(has(self.memberJoin) || has(self.memberLeave) || has(self.promote))
                                message: "a change of members is judged by memberList: add that action"
                              - rule: has(self.drain) || !has(self.undrain)
                                message: "undrain undoes a drain: add drain, or remove it"
                            properties:
                              configure:
                                type: object
                                description: Runs on a member before each start of its engine, to write what the command needs.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              roleProbe:
                                type: object
                                description: Prints the member's role, and then its term if it has one.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                                  periodSeconds:
                                    description: The default is 1.
                                    type: integer
                                    minimum: 1
                                    maximum: 60
                              memberList:
                                type: object
                                description: "Prints a line for each member that the engine knows: its name, and voter or learner."
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              switchover:
                                type: object
                                description: Runs on the leader, and passes the lead to the target.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              memberJoin:
                                type: object
                                description: Runs on the leader, and adds the target to the group.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              logSync:
                                type: object
                                description: Runs on a member that does not lead, and succeeds if that member has caught up.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              promote:
                                type: object
                                description: Runs on the leader, and makes a voter of the target.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              memberLeave:
                                type: object
                                description: Runs on a member that stays, and removes the target from the group.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              drain:
                                type: object
                                description: Runs on a member that is to go, again and again until it succeeds. Success means no sessions.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              undrain:
                                type: object
                                description: Runs on a member that is to stay after all. Without it, a drain ends in a new pod.
                                x-kubernetes-validations:
                                  - rule: has(self.exec) != has(self.http)
                                    message: give the action either exec or http
                                  - rule: "!has(self.image) || has(self.exec)"
                                    message: "only an exec action runs in an image: remove image"
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  http:
                                    description: A request to the member's own pod.
                                    type: object
                                    required:
                                      - port
                                      - path
                                    properties:
                                      port:
                                        type: integer
                                        minimum: 1
                                        maximum: 65535
                                      path:
                                        type: string
                                        maxLength: 2048
                                        pattern: ^\/
                                      method:
                                        description: The default is GET.
                                        type: string
                                        enum:
                                          - GET
                                          - POST
                                          - PUT
                                          - DELETE
                                      headers:
                                        type: object
                                        maxProperties: 16
                                        additionalProperties:
                                          type: string
                                          maxLength: 1024
                                      body:
                                        type: string
                                        maxLength: 16384
                                  image:
                                    description: The image that exec runs in. The default is the engine's own.
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                                  timeoutSeconds:
                                    description: The default is 5 for a probe, and otherwise 30.
                                    type: integer
                                    minimum: 1
                                    maximum: 3600
                              backup:
                                description: Prints a consistent copy of the data on standard output. It runs in the engine's own image.
                                type: object
                                required:
                                  - exec
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  onFollower:
                                    description: Whether a member that does not lead may run it.
                                    type: boolean
                              restore:
                                description: Reads that copy on standard input, into the empty data directory of each founder.
                                type: object
                                required:
                                  - exec
                                properties:
                                  exec:
                                    type: object
                                    required:
                                      - command
                                    properties:
                                      command:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        description: It is run without a shell.
                                        items:
                                          type: string
                                          maxLength: 16384
                                  timeoutSeconds:
                                    description: The default is a day.
                                    type: integer
                                    minimum: 1
                                    maximum: 604800
                          stateless:
                            description: "For the command driver: members have no volume and no role, and a rollout replaces them by others."
                            type: boolean
                          dependsOn:
                            description: "For a stateless component: the one that it needs. It then runs only where a Cluster lists it."
                            type: string
                            maxLength: 14
                          command:
                            minItems: 1
                            maxItems: 64
                            type: array
                            description: The engine's command, which the agent runs.
                            items:
                              type: string
                              maxLength: 16384
                          env:
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              required:
                                - name
                                - value
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                value:
                                  type: string
                                  maxLength: 4096
                          port:
                            type: integer
                            minimum: 1
                            maximum: 65535
                            x-kubernetes-validations:
                              - rule: "!(self in [7471, 7472])"
                                message: "ports 7471 and 7472 are the agent's: choose another"
                          user:
                            type: integer
                            minimum: 1
                            maximum: 2147483647
                            description: The uid and gid that the image runs the engine as.
                          sizedAtStart:
                            description: What the engine measures only when it starts, as a JVM does. A change of these restarts the members.
                            maxItems: 2
                            type: array
                            items:
                              type: string
                              enum:
                                - cpu
                                - memory
                          application:
                            description: What the application's Secret holds beside the password and the address.
                            type: object
                            required:
                              - type
                              - scheme
                              - username
                            properties:
                              type:
                                type: string
                                maxLength: 63
                              scheme:
                                type: string
                                maxLength: 32
                              username:
                                type: string
                                maxLength: 63
                              database:
                                type: string
                                maxLength: 63
                newerVersion:
                  description: What an upgrade would move to, if the Engine has a newer match.
                  type: string
                  maxLength: 32
                  pattern: ^[0-9]+(\.[0-9]+){0,3}$
                highestVersionRun:
                  description: Downgrades are judged against this.
                  type: string
                  maxLength: 32
                  pattern: ^[0-9]+(\.[0-9]+){0,3}$
                entry:
                  description: "Where the Engine had two tiers from the start: the Service that they share."
                  type: string
                  maxLength: 63
                sizes:
                  description: Each MemberSet's replicas, so that one that is deleted returns at that size.
                  type: object
                  additionalProperties:
                    type: integer
                    minimum: 0
                    maximum: 200
                    description: "How many members to run: 1 to 15, or 0 to 200 where stateless. The default is 3."
                components:
                  type: object
                  additionalProperties:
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
                backup:
                  type: object
                  required:
                    - dataset
                    - location
                    - count
                  description: What the bucket held when a member last read it.
                  properties:
                    dataset:
                      type: string
                      maxLength: 63
                    location:
                      type: string
                      description: The dataset's folder in the bucket.
                    count:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                      description: How many whole backups it holds.
                    lastGood:
                      type: object
                      required:
                        - name
                        - startTime
                        - completionTime
                      properties:
                        name:
                          type: string
                        startTime:
                          type: string
                          maxLength: 40
                        completionTime:
                          type: string
                          maxLength: 40
                    earliestRecoverableTime:
                      description: With a log, any time from this on can be recovered. Without one, it is that of the oldest backup.
                      type: string
                      maxLength: 40
                recoveredFrom:
                  type: object
                  description: What the recovery began from. Both are unset if it found nothing, and started empty.
                  properties:
                    dataset:
                      type: string
                      maxLength: 63
                    backup:
                      description: Its id in the bucket.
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
