# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: v1
kind: Namespace
metadata:
  name: baton-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: operations.baton.dev
spec:
  group: baton.dev
  scope: Namespaced
  names:
    kind: Operation
    plural: operations
    singular: operation
    shortNames:
      - bop
    categories:
      - baton
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Target
          type: string
          jsonPath: .spec.target.name
        - name: Verb
          type: string
          jsonPath: .status.verb
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Progress
          type: string
          jsonPath: .status.progress
        - name: Reason
          type: string
          jsonPath: .status.reason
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
          description: "One job on a Cluster, a MemberSet or an RbdMirror: queued, with progress for each member or image."
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - target
              x-kubernetes-validations:
                - rule: "(has(self.restart) ? 1 : 0) + (has(self.switchover) ? 1 : 0) + (has(self.failover) ? 1 : 0) + (has(self.rebuild)
                    ? 1 : 0) + (has(self.scale) ? 1 : 0) + (has(self.resize) ? 1 : 0) + (has(self.expandVolume) ? 1 : 0)
                    + (has(self.upgrade) ? 1 : 0) + (has(self.reconfigure) ? 1 : 0) + (has(self.stop) ? 1 : 0) +
                    (has(self.start) ? 1 : 0) + (has(self.rotateCredentials) ? 1 : 0) + (has(self.rebalance) ? 1 : 0) +
                    (has(self.promote) ? 1 : 0) + (has(self.demote) ? 1 : 0) + (has(self.resync) ? 1 : 0) == 1"
                  message: "give exactly one verb, such as restart: {}. The verbs are restart, switchover, failover, rebuild, scale,
                    resize, expandVolume, upgrade, reconfigure, stop, start, rotateCredentials, rebalance, promote,
                    demote, resync"
                - rule: (has(self.target.kind) && self.target.kind == 'RbdMirror') || !(has(self.promote) || has(self.demote) ||
                    has(self.resync))
                  message: "promote, demote and resync are for an RbdMirror: set target.kind to that"
                - rule: "!(has(self.target.kind) && self.target.kind == 'RbdMirror') || has(self.restart) || (has(self.promote) ||
                    has(self.demote) || has(self.resync))"
                  message: "an RbdMirror takes only promote, demote, resync and restart: for anything else, edit its spec"
                - rule: has(self.target) == has(oldSelf.target) && (!has(self.target) || self.target == oldSelf.target)
                  message: "target cannot change: set cancel, and create another Operation"
                - rule: has(self.restart) == has(oldSelf.restart) && (!has(self.restart) || self.restart == oldSelf.restart)
                  message: "restart cannot change: set cancel, and create another Operation"
                - rule: has(self.switchover) == has(oldSelf.switchover) && (!has(self.switchover) || self.switchover ==
                    oldSelf.switchover)
                  message: "switchover cannot change: set cancel, and create another Operation"
                - rule: has(self.failover) == has(oldSelf.failover) && (!has(self.failover) || self.failover == oldSelf.failover)
                  message: "failover cannot change: set cancel, and create another Operation"
                - rule: has(self.rebuild) == has(oldSelf.rebuild) && (!has(self.rebuild) || self.rebuild == oldSelf.rebuild)
                  message: "rebuild cannot change: set cancel, and create another Operation"
                - rule: has(self.scale) == has(oldSelf.scale) && (!has(self.scale) || self.scale == oldSelf.scale)
                  message: "scale cannot change: set cancel, and create another Operation"
                - rule: has(self.resize) == has(oldSelf.resize) && (!has(self.resize) || self.resize == oldSelf.resize)
                  message: "resize cannot change: set cancel, and create another Operation"
                - rule: has(self.expandVolume) == has(oldSelf.expandVolume) && (!has(self.expandVolume) || self.expandVolume ==
                    oldSelf.expandVolume)
                  message: "expandVolume cannot change: set cancel, and create another Operation"
                - rule: has(self.upgrade) == has(oldSelf.upgrade) && (!has(self.upgrade) || self.upgrade == oldSelf.upgrade)
                  message: "upgrade cannot change: set cancel, and create another Operation"
                - rule: has(self.reconfigure) == has(oldSelf.reconfigure) && (!has(self.reconfigure) || self.reconfigure ==
                    oldSelf.reconfigure)
                  message: "reconfigure cannot change: set cancel, and create another Operation"
                - rule: has(self.stop) == has(oldSelf.stop) && (!has(self.stop) || self.stop == oldSelf.stop)
                  message: "stop cannot change: set cancel, and create another Operation"
                - rule: has(self.start) == has(oldSelf.start) && (!has(self.start) || self.start == oldSelf.start)
                  message: "start cannot change: set cancel, and create another Operation"
                - rule: has(self.rotateCredentials) == has(oldSelf.rotateCredentials) && (!has(self.rotateCredentials) ||
                    self.rotateCredentials == oldSelf.rotateCredentials)
                  message: "rotateCredentials cannot change: set cancel, and create another Operation"
                - rule: has(self.rebalance) == has(oldSelf.rebalance) && (!has(self.rebalance) || self.rebalance == oldSelf.rebalance)
                  message: "rebalance cannot change: set cancel, and create another Operation"
                - rule: has(self.promote) == has(oldSelf.promote) && (!has(self.promote) || self.promote == oldSelf.promote)
                  message: "promote cannot change: set cancel, and create another Operation"
                - rule: has(self.demote) == has(oldSelf.demote) && (!has(self.demote) || self.demote == oldSelf.demote)
                  message: "demote cannot change: set cancel, and create another Operation"
                - rule: has(self.resync) == has(oldSelf.resync) && (!has(self.resync) || self.resync == oldSelf.resync)
                  message: "resync cannot change: set cancel, and create another Operation"
                - rule: has(self.timeoutSeconds) == has(oldSelf.timeoutSeconds) && (!has(self.timeoutSeconds) || self.timeoutSeconds ==
                    oldSelf.timeoutSeconds)
                  message: "timeoutSeconds cannot change: set cancel, and create another Operation"
                - rule: has(self.ttlSecondsAfterFinished) == has(oldSelf.ttlSecondsAfterFinished) && (!has(self.ttlSecondsAfterFinished)
                    || self.ttlSecondsAfterFinished == oldSelf.ttlSecondsAfterFinished)
                  message: "ttlSecondsAfterFinished cannot change: set cancel, and create another Operation"
                - rule: "!has(oldSelf.cancel) || !oldSelf.cancel || (has(self.cancel) && self.cancel)"
                  message: "cancel cannot be taken back: create another Operation"
              properties:
                target:
                  type: object
                  required:
                    - name
                  properties:
                    kind:
                      description: The default is Cluster.
                      type: string
                      enum:
                        - Cluster
                        - MemberSet
                        - RbdMirror
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: In the Operation's own namespace.
                restart:
                  type: object
                  description: Restarts each member once, the leader last. The default is all of them.
                  properties:
                    components:
                      description: Every member of these components.
                      minItems: 1
                      maxItems: 128
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 63
                    members:
                      description: These members, by pod name.
                      minItems: 1
                      maxItems: 128
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 63
                switchover:
                  type: object
                  description: Passes the lead from a healthy leader, and loses no write.
                  properties:
                    component:
                      description: It may be left out where the Cluster has only one.
                      type: string
                      minLength: 1
                      maxLength: 63
                    candidate:
                      description: The default is the fittest follower.
                      type: string
                      minLength: 1
                      maxLength: 63
                failover:
                  type: object
                  description: Overrides a refused failover or a lost quorum. It runs at once.
                  properties:
                    component:
                      description: It may be left out where the Cluster has only one.
                      type: string
                      minLength: 1
                      maxLength: 63
                    candidate:
                      description: The default is the member that answers and has the most writes.
                      type: string
                      minLength: 1
                      maxLength: 63
                    expectedEpoch:
                      description: It fails in any other epoch. The epoch rises before each choice of a leader.
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    acceptDataLoss:
                      description: Goes ahead although acknowledged writes may be lost, and the old leader may still be writing.
                      type: boolean
                rebuild:
                  type: object
                  required:
                    - member
                  description: Deletes a follower's claims, and gives it new ones and a fresh copy. It runs at once.
                  properties:
                    member:
                      type: string
                      minLength: 1
                      maxLength: 63
                      description: By pod name.
                scale:
                  type: object
                  x-kubernetes-validations:
                    - rule: has(self.replicas) || has(self.retire)
                      message: give replicas, retire or both
                  description: Changes the number of members.
                  properties:
                    component:
                      description: It may be left out where the Cluster has only one.
                      type: string
                      minLength: 1
                      maxLength: 63
                    replicas:
                      description: How many members to run.
                      type: integer
                      minimum: 0
                      maximum: 200
                    retire:
                      description: Members to remove, by pod name. They are added to those in the spec.
                      maxItems: 64
                      type: array
                      items:
                        type: string
                        maxLength: 63
                resize:
                  type: object
                  required:
                    - resources
                  description: Changes CPU and memory, in place where that can be done.
                  properties:
                    component:
                      description: It may be left out where the Cluster has only one.
                      type: string
                      minLength: 1
                      maxLength: 63
                    resources:
                      type: object
                      description: Amounts that are left out stay as they are.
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
                expandVolume:
                  type: object
                  required:
                    - size
                  description: Grows every member's volume.
                  properties:
                    component:
                      description: It may be left out where the Cluster has only one.
                      type: string
                      minLength: 1
                      maxLength: 63
                    volume:
                      description: Which of a MemberSet's claim templates. The default is the first.
                      type: string
                      maxLength: 20
                    size:
                      x-kubernetes-validations:
                        - rule: type(self) == int || (isQuantity(self) && !self.startsWith('-'))
                          message: write a Kubernetes quantity, such as 10Gi, 512Mi or 100m
                      x-kubernetes-int-or-string: true
                      minimum: 0
                      maxLength: 32
                upgrade:
                  type: object
                  description: Moves to a newer version, and to what the Engine now says.
                  properties:
                    version:
                      description: For a Cluster. The default is the newest of its major version.
                      type: string
                      maxLength: 32
                      pattern: ^[0-9]+(\.[0-9]+){0,3}$
                    image:
                      description: "For a MemberSet: the engine container's new image."
                      type: string
                      minLength: 1
                      maxLength: 512
                reconfigure:
                  type: object
                  x-kubernetes-validations:
                    - rule: "size(dyn(self)) > (has(self.component) ? 1 : 0)"
                      message: give parameters, reset or both
                  description: Changes the engine's parameters.
                  properties:
                    component:
                      description: It may be left out where the Cluster has only one.
                      type: string
                      minLength: 1
                      maxLength: 63
                    parameters:
                      description: Strings, numbers or booleans. Parameters that are left out stay as they are.
                      type: object
                      maxProperties: 256
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    reset:
                      description: These return to their defaults.
                      minItems: 1
                      maxItems: 256
                      type: array
                      items:
                        type: string
                        maxLength: 128
                stop:
                  type: object
                  description: Removes the pods, and keeps the volumes.
                start:
                  type: object
                  description: Starts what was stopped.
                rotateCredentials:
                  type: object
                  description: Gives the application a new password, in the Cluster's Secret.
                rebalance:
                  type: object
                  description: Evens out the sessions of a broker that can move them.
                  properties:
                    component:
                      description: The default is the one that clients are sent to.
                      type: string
                      minLength: 1
                      maxLength: 63
                    connectionEvictionRate:
                      description: Connections a second, from each member. The default is 500.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                    sessionEvictionRate:
                      description: Sessions a second, from each member. The default is 500.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                    waitHealthCheckSeconds:
                      description: How long load balancers get to notice that a member takes no clients. The default is 60.
                      type: integer
                      minimum: 0
                      maximum: 86400
                    waitTakeoverSeconds:
                      description: How long clients get to reconnect. The default is 60.
                      type: integer
                      minimum: 0
                      maximum: 86400
                    absoluteConnectionThreshold:
                      description: A difference that counts as even. The default is 1000.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                    absoluteSessionThreshold:
                      description: The same for sessions. The default is 1000.
                      type: integer
                      minimum: 1
                      maximum: 1000000
                    relativeConnectionThreshold:
                      description: A ratio above 1, in quotes, that counts as even. The default is "1.1".
                      type: string
                      maxLength: 16
                      pattern: ^(1\.[0-9]*[1-9][0-9]*|([2-9]|[1-9][0-9]+)(\.[0-9]+)?)$
                    relativeSessionThreshold:
                      description: The same for sessions. The default is "1.1".
                      type: string
                      maxLength: 16
                      pattern: ^(1\.[0-9]*[1-9][0-9]*|([2-9]|[1-9][0-9]+)(\.[0-9]+)?)$
                promote:
                  type: object
                  required:
                    - pool
                  description: Makes images primary at this site, once the other site has demoted them and their last write is here.
                  properties:
                    pool:
                      type: string
                      maxLength: 128
                      pattern: ^[^/@\x00-\x1f]+$
                    images:
                      description: The default is every mirrored image.
                      minItems: 1
                      maxItems: 500
                      type: array
                      items:
                        type: string
                        maxLength: 128
                        pattern: ^[^/@\x00-\x1f]+$
                    force:
                      description: Asks no other site, and runs at once. Writes may be lost, and both sites may be primary.
                      type: boolean
                demote:
                  type: object
                  required:
                    - pool
                  description: Makes images read-only at this site, so that the other can promote them.
                  properties:
                    pool:
                      type: string
                      maxLength: 128
                      pattern: ^[^/@\x00-\x1f]+$
                    images:
                      description: The default is every mirrored image.
                      minItems: 1
                      maxItems: 500
                      type: array
                      items:
                        type: string
                        maxLength: 128
                        pattern: ^[^/@\x00-\x1f]+$
                    force:
                      description: Waits neither for clients to close an image, nor for the other site to follow it.
                      type: boolean
                resync:
                  type: object
                  required:
                    - pool
                  description: Discards this site's copy of images, and copies them anew from the primary.
                  properties:
                    pool:
                      type: string
                      maxLength: 128
                      pattern: ^[^/@\x00-\x1f]+$
                    images:
                      description: The default is every mirrored image.
                      minItems: 1
                      maxItems: 500
                      type: array
                      items:
                        type: string
                        maxLength: 128
                        pattern: ^[^/@\x00-\x1f]+$
                    force:
                      description: Demotes an image first, where it is primary at both sites.
                      type: boolean
                timeoutSeconds:
                  description: How long it may wait for its turn, and then how long it may run. The default is 3600.
                  type: integer
                  minimum: 1
                  maximum: 31622400
                ttlSecondsAfterFinished:
                  description: When to delete it. The default is never.
                  type: integer
                  minimum: 0
                  maximum: 31622400
                cancel:
                  description: Stops it, and puts back what it changed in the spec where that is safe.
                  type: boolean
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  format: int64
                verb:
                  type: string
                  maxLength: 32
                phase:
                  type: string
                  enum:
                    - Pending
                    - Running
                    - Succeeded
                    - Failed
                    - Cancelling
                    - Cancelled
                reason:
                  description: One word for why it waits, or how it ended.
                  type: string
                  maxLength: 63
                message:
                  description: The same as a sentence.
                  type: string
                progress:
                  description: How many of its members are done, such as "2/3".
                  type: string
                  maxLength: 16
                members:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - phase
                    properties:
                      name:
                        type: string
                        description: A member's, or an image's.
                      phase:
                        type: string
                        enum:
                          - Pending
                          - Running
                          - Succeeded
                          - Failed
                      message:
                        type: string
                startTime:
                  type: string
                  maxLength: 40
                completionTime:
                  type: string
                  maxLength: 40
                conditions:
                  description: Complete or Failed, once it has ended. A cancelled one is Failed.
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
                sequence:
                  description: Orders Operations that were created within the same second.
                  type: string
                  maxLength: 40
                specDigest:
                  description: Of the target's spec as last seen, so that an edit is noticed.
                  type: string
                  maxLength: 16
                work:
                  description: What it has set out to do.
                  type: object
                  required:
                    - format
                    - targetUid
                    - sets
                  properties:
                    format:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    targetUid:
                      type: string
                      maxLength: 63
                    sets:
                      type: array
                      description: The MemberSets that it concerns.
                      items:
                        type: string
                        maxLength: 63
                    members:
                      description: The members that it concerns, if not all of theirs.
                      type: array
                      items:
                        type: string
                        maxLength: 63
                    request:
                      type: object
                      properties:
                        restart:
                          description: The pods to replace.
                          type: array
                          items:
                            type: string
                            maxLength: 63
                        switchover:
                          type: object
                          required:
                            - epoch
                            - from
                          properties:
                            epoch:
                              type: integer
                              minimum: 0
                              description: The record's epoch, or the roster's serial, when it was asked for.
                              format: int64
                            from:
                              type: string
                              maxLength: 63
                            candidate:
                              type: string
                              maxLength: 63
                        failover:
                          type: object
                          required:
                            - epoch
                            - acceptDataLoss
                          properties:
                            epoch:
                              type: integer
                              minimum: 0
                              description: The record's epoch, or the roster's serial, when it was asked for.
                              format: int64
                            candidate:
                              type: string
                              maxLength: 63
                            acceptDataLoss:
                              type: boolean
                        rebuild:
                          description: The claims to replace.
                          type: array
                          items:
                            type: string
                            maxLength: 63
                        rebalance:
                          type: object
                          required:
                            - podUid
                            - settings
                          properties:
                            podUid:
                              type: string
                              maxLength: 63
                              description: The pod that runs it.
                            settings:
                              type: object
                              properties:
                                connectionEvictionRate:
                                  description: Connections a second, from each member. The default is 500.
                                  type: integer
                                  minimum: 1
                                  maximum: 1000000
                                sessionEvictionRate:
                                  description: Sessions a second, from each member. The default is 500.
                                  type: integer
                                  minimum: 1
                                  maximum: 1000000
                                waitHealthCheckSeconds:
                                  description: How long load balancers get to notice that a member takes no clients. The default is 60.
                                  type: integer
                                  minimum: 0
                                  maximum: 86400
                                waitTakeoverSeconds:
                                  description: How long clients get to reconnect. The default is 60.
                                  type: integer
                                  minimum: 0
                                  maximum: 86400
                                absoluteConnectionThreshold:
                                  description: A difference that counts as even. The default is 1000.
                                  type: integer
                                  minimum: 1
                                  maximum: 1000000
                                absoluteSessionThreshold:
                                  description: The same for sessions. The default is 1000.
                                  type: integer
                                  minimum: 1
                                  maximum: 1000000
                                relativeConnectionThreshold:
                                  description: A ratio above 1, in quotes, that counts as even. The default is "1.1".
                                  type: string
                                  maxLength: 16
                                  pattern: ^(1\.[0-9]*[1-9][0-9]*|([2-9]|[1-9][0-9]+)(\.[0-9]+)?)$
                                relativeSessionThreshold:
                                  description: The same for sessions. The default is "1.1".
                                  type: string
                                  maxLength: 16
                                  pattern: ^(1\.[0-9]*[1-9][0-9]*|([2-9]|[1-9][0-9]+)(\.[0-9]+)?)$
                    edit:
                      type: object
                      required:
                        - generation
                        - changes
                      properties:
                        generation:
                          type: integer
                          minimum: 0
                          description: The target's generation that it is made to.
                          format: int64
                        changes:
                          type: array
                          items:
                            type: object
                            required:
                              - path
                            properties:
                              path:
                                type: array
                                description: Below spec.
                                items:
                                  type: string
                              value:
                                description: Unset removes the field.
                                x-kubernetes-preserve-unknown-fields: true
                              previous:
                                x-kubernetes-preserve-unknown-fields: true
                        implied:
                          description: Fields that the spec left out. A cancel sets them to what was in force, and then removes them.
                          type: array
                          items:
                            type: array
                            items:
                              type: string
                        pinned:
                          type: object
                          description: What the Cluster is to pin.
                          x-kubernetes-preserve-unknown-fields: true
                        previousPinned:
                          type: object
                          description: What it had pinned.
                          x-kubernetes-preserve-unknown-fields: true
                    secrets:
                      description: The resourceVersion of each Secret to change.
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 40
                    ending:
                      description: How it will end, once it has wound down.
                      type: object
                      required:
                        - phase
                        - reason
                        - message
                      properties:
                        phase:
                          type: string
                          enum:
                            - Failed
                            - Cancelled
                        reason:
                          type: string
                          maxLength: 63
                        message:
                          type: string
              default:
                observedGeneration: -1
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.baton.dev
spec:
  group: baton.dev
  scope: Namespaced
  names:
    kind: Backup
    plural: backups
    singular: backup
    shortNames:
      - bbk
    categories:
      - baton
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Target
          type: string
          jsonPath: .spec.target.name
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Member
          type: string
          jsonPath: .status.member
        - name: Completed
          type: string
          jsonPath: .status.completionTime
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
          description: One copy of a Cluster, in its repository. Deleting this object removes nothing from the bucket.
          required:
            - spec
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 128
              message: "metadata.name becomes part of a folder in the bucket: give the Backup a name of at most 128 characters"
          properties:
            spec:
              type: object
              required:
                - target
              x-kubernetes-validations:
                - rule: self == oldSelf
                  message: "a Backup cannot change: create another"
              properties:
                target:
                  type: object
                  required:
                    - name
                  properties:
                    kind:
                      description: The default is Cluster.
                      type: string
                      enum:
                        - Cluster
                        - MemberSet
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                timeoutSeconds:
                  description: From its creation. The default is a day.
                  type: integer
                  minimum: 1
                  maximum: 2147483647
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Pending
                    - Running
                    - Succeeded
                    - Failed
                    - Expired
                observedGeneration:
                  type: integer
                  format: int64
                reason:
                  type: string
                  maxLength: 63
                message:
                  type: string
                id:
                  description: Its folder in the bucket, below backups/.
                  type: string
                location:
                  description: Its dataset's folder in the bucket.
                  type: string
                member:
                  description: The member that it is taken from.
                  type: string
                  maxLength: 63
                agentRun:
                  description: The one run of that member's agent that may take it.
                  type: string
                  maxLength: 63
                readBytes:
                  type: integer
                  minimum: 0
                  format: int64
                storedBytes:
                  description: After compression.
                  type: integer
                  minimum: 0
                  format: int64
                startTime:
                  type: string
                  maxLength: 40
                completionTime:
                  type: string
                  maxLength: 40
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
---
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: membersets.baton.dev
spec:
  group: baton.dev
  scope: Namespaced
  names:
    kind: MemberSet
    plural: membersets
    singular: memberset
    shortNames:
      - bms
    categories:
      - baton
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.selector
      additionalPrinterColumns:
        - name: Leader
          type: string
          jsonPath: .status.leader
        - name: Members
          type: integer
          jsonPath: .status.replicas
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: UpToDate
          type: string
          jsonPath: .status.conditions[?(@.type=="UpToDate")].status
        - name: Operation
          type: string
          jsonPath: .status.operations[0].name
        - name: Epoch
          type: integer
          jsonPath: .status.record.epoch
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: "A replicated state machine: pods and volumes that have roles."
          required:
            - spec
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 55
              message: "metadata.name is too long for the Services named after it: give the MemberSet a name of at most 55 characters"
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
              message: "metadata.name becomes part of Service names: start it with a letter, and use only a-z, 0-9 and '-'"
            - rule: "!has(self.spec.retire) || self.spec.retire.all(m, m.matches('-(0|[1-9][0-9]*)$') && m.substring(0,
                m.lastIndexOf('-')) == self.metadata.name)"
              message: "spec.retire names a pod that is no member: write the MemberSet's name, a '-' and the member's number"
            - rule: "!has(self.spec.dependsOn) || self.spec.dependsOn != self.metadata.name"
              message: "spec.dependsOn names this very set: name the one that it needs"
            - rule: "!has(self.spec.services) || size(self.metadata.name) + ([0] + self.spec.services.map(s, size(s.name))).max() <
                63"
              message: "spec.services has a name that is too long: with the MemberSet's it may have 62 characters"
          properties:
            spec:
              type: object
              required:
                - template
              x-kubernetes-validations:
                - rule: (!has(self.driver) || self.driver == 'command') || !has(self.actions)
                  message: "a built-in driver has its own actions: remove driver or actions"
                - rule: "!(!has(self.driver) || self.driver == 'command') || !has(self.roles) || size(self.roles) == 0 ||
                    (has(self.actions) && has(self.actions.roleProbe))"
                  message: "roles are learnt from actions.roleProbe: add it, or remove roles"
                - rule: "!has(self.actions) || !has(self.actions.switchover) || (has(self.roles) && self.roles.exists(r, has(r.leader) &&
                    r.leader))"
                  message: "actions.switchover needs a role with leader: true"
                - rule: (!has(self.driver) || self.driver == 'command') || !has(self.stateless)
                  message: "a built-in driver knows whether it is stateless: remove stateless"
                - rule: "!has(self.stateless) || !self.stateless || ((!has(self.roles) || size(self.roles) == 0) && !(has(self.actions) &&
                    has(self.actions.memberList)))"
                  message: "stateless members have no roles and form no group: remove roles and actions.memberList, or stateless"
                - rule: "!has(self.driver) || self.driver != 'postgres' || !has(self.roles) || self.roles.all(r, r.name == 'leader' &&
                    (!has(r.leader) || r.leader == true) && (!has(r.voter) || r.voter == true) && (!has(r.access) ||
                    r.access == 'ReadWrite') || r.name == 'follower' && (!has(r.leader) || r.leader == false) &&
                    (!has(r.voter) || r.voter == true) && (!has(r.access) || r.access != 'ReadWrite'))"
                  message: "roles contradict the postgres driver, whose roles are leader (voter, ReadWrite), follower (voter, ReadOnly):
                    remove roles, or only lower the access of those that do not lead"
                - rule: "!has(self.driver) || self.driver != 'valkey' || !has(self.roles) || self.roles.all(r, r.name == 'leader' &&
                    (!has(r.leader) || r.leader == true) && (!has(r.voter) || r.voter == true) && (!has(r.access) ||
                    r.access == 'ReadWrite') || r.name == 'follower' && (!has(r.leader) || r.leader == false) &&
                    (!has(r.voter) || r.voter == true) && (!has(r.access) || r.access != 'ReadWrite'))"
                  message: "roles contradict the valkey driver, whose roles are leader (voter, ReadWrite), follower (voter, ReadOnly):
                    remove roles, or only lower the access of those that do not lead"
                - rule: "!has(self.driver) || self.driver != 'etcd' || !has(self.roles) || self.roles.all(r, r.name == 'leader' &&
                    (!has(r.leader) || r.leader == true) && (!has(r.voter) || r.voter == true) && (!has(r.access) ||
                    r.access == 'ReadWrite') || r.name == 'follower' && (!has(r.leader) || r.leader == false) &&
                    (!has(r.voter) || r.voter == true) || r.name == 'learner' && (!has(r.leader) || r.leader == false)
                    && (!has(r.voter) || r.voter == false) && (!has(r.access) || r.access != 'ReadWrite'))"
                  message: "roles contradict the etcd driver, whose roles are leader (voter, ReadWrite), follower (voter, ReadWrite),
                    learner (no voter, None): remove roles, or only lower the access of those that do not lead"
                - rule: "!has(self.driver) || self.driver != 'nats' || !has(self.roles) || self.roles.all(r, r.name == 'leader' &&
                    (!has(r.leader) || r.leader == true) && (!has(r.voter) || r.voter == true) && (!has(r.access) ||
                    r.access == 'ReadWrite') || r.name == 'follower' && (!has(r.leader) || r.leader == false) &&
                    (!has(r.voter) || r.voter == true))"
                  message: "roles contradict the nats driver, whose roles are leader (voter, ReadWrite), follower (voter, ReadWrite):
                    remove roles, or only lower the access of those that do not lead"
                - rule: "!has(self.driver) || self.driver != 'nats-leaf' || !has(self.roles) || size(self.roles) == 0"
                  message: "the nats-leaf driver has no roles: remove roles"
                - rule: "!has(self.driver) || self.driver != 'emqx' || !has(self.roles) || size(self.roles) == 0"
                  message: "the emqx driver has no roles: remove roles"
                - rule: "!has(self.driver) || self.driver != 'emqx-replicant' || !has(self.roles) || size(self.roles) == 0"
                  message: "the emqx-replicant driver has no roles: remove roles"
                - rule: "!has(self.driver) || self.driver != 'rbd-mirror' || !has(self.roles) || size(self.roles) == 0"
                  message: "the rbd-mirror driver has no roles: remove roles"
                - rule: "!has(self.driver) || self.driver != 'rbd-admin' || !has(self.roles) || size(self.roles) == 0"
                  message: "the rbd-admin driver has no roles: remove roles"
                - rule: "(has(self.driver) ? self.driver : 'command') == (has(oldSelf.driver) ? oldSelf.driver : 'command')"
                  message: "driver cannot change: create another MemberSet"
                - rule: "(has(self.volumeClaimTemplates) ? self.volumeClaimTemplates.map(t, t.metadata.name) : []) ==
                    (has(oldSelf.volumeClaimTemplates) ? oldSelf.volumeClaimTemplates.map(t, t.metadata.name) : [])"
                  message: "claim templates cannot be added, removed, renamed or reordered: create another MemberSet"
                - rule: "size((has(self.volumeClaimTemplates) ? self.volumeClaimTemplates.map(t, t.metadata.name) : [])) > 0 ||
                    ((has(self.stateless) && self.stateless) || (has(self.driver) && self.driver in
                    [\"nats-leaf\",\"emqx-replicant\",\"rbd-mirror\",\"rbd-admin\"])) || ((!has(self.driver) ||
                    self.driver == 'command') && !(has(self.actions) && has(self.actions.memberLeave)))"
                  message: "a set with a built-in driver or a memberLeave action needs a volume: add one to volumeClaimTemplates"
                - rule: (has(self.stateless) && self.stateless) == (has(oldSelf.stateless) && oldSelf.stateless)
                  message: "stateless cannot change: create another MemberSet"
                - rule: '!((has(self.stateless) && self.stateless) || (has(self.driver) && self.driver in
                    ["nats-leaf","emqx-replicant","rbd-mirror","rbd-admin"])) || size((has(self.volumeClaimTemplates) ?
                    self.volumeClaimTemplates.map(t, t.metadata.name) : [])) == 0'
                  message: "a stateless set has no volumes: remove volumeClaimTemplates"
                - rule: "!has(self.storage) || size((has(self.volumeClaimTemplates) ? self.volumeClaimTemplates.map(t, t.metadata.name) :
                    [])) > 0"
                  message: "this set has no volumes: remove storage"
                - rule: ((has(self.stateless) && self.stateless) || (has(self.driver) && self.driver in
                    ["nats-leaf","emqx-replicant","rbd-mirror","rbd-admin"])) || !has(self.replicas) || (self.replicas
                    >= 1 && self.replicas <= 15)
                  message: "replicas must be 1 to 15 unless the set is stateless: to run no members, set stopped"
                - rule: ((has(self.stateless) && self.stateless) || (has(self.driver) && self.driver in
                    ["nats-leaf","emqx-replicant","rbd-mirror","rbd-admin"])) || !has(self.update) ||
                    !(has(self.update.maxSurge) || has(self.update.maxUnavailable) ||
                    has(self.update.revisionHistoryLimit))
                  message: "update.maxSurge, maxUnavailable and revisionHistoryLimit are for stateless sets: use update.strategy"
                - rule: '!((has(self.stateless) && self.stateless) || (has(self.driver) && self.driver in
                    ["nats-leaf","emqx-replicant","rbd-mirror","rbd-admin"])) || !has(self.update) ||
                    !has(self.update.strategy)'
                  message: "a stateless set has no update.strategy: use update.maxSurge and maxUnavailable"
                - rule: ((has(self.driver) && self.driver in ["nats-leaf","emqx","emqx-replicant"]) || (has(self.actions) &&
                    has(self.actions.drain))) || !has(self.update) || !has(self.update.drainDeadlineSeconds)
                  message: "this set does not drain: remove update.drainDeadlineSeconds, or add actions.drain"
                - rule: ((has(self.stateless) && self.stateless) || (has(self.driver) && self.driver in
                    ["nats-leaf","emqx-replicant","rbd-mirror","rbd-admin"])) || !has(self.dependsOn)
                  message: "only a stateless set can depend on another: remove dependsOn"
                - rule: has(self.dependsOn) || !(has(self.driver) && self.driver in ["nats-leaf","emqx-replicant"])
                  message: "this driver attaches its members to those of another set: name that set in dependsOn"
                - rule: has(self.dependsOn) == has(oldSelf.dependsOn) && (!has(self.dependsOn) || self.dependsOn == oldSelf.dependsOn)
                  message: "dependsOn cannot change: create another MemberSet"
                - rule: (has(self.driver) && self.driver in ["emqx","emqx-replicant","rbd-admin"]) || !has(self.configFrom) ||
                    size(self.configFrom) == 0
                  message: "this driver takes no documents: remove configFrom, and use parameters"
                - rule: (has(self.driver) && self.driver in ["postgres","valkey","etcd","nats","nats-leaf","emqx","emqx-replicant"]) ||
                    !has(self.tls)
                  message: "this driver does not set TLS up for clients: remove tls"
                - rule: "!has(self.dependsOn) || !has(self.tls) || !(has(self.tls.secretName) || has(self.tls.services))"
                  message: "this set has the certificate of the one that it depends on: move tls.secretName and tls.services there"
                - rule: (has(self.driver) && self.driver in ["postgres"]) || !has(self.contents)
                  message: "this driver makes no databases or roles: remove contents"
                - rule: '!(has(self.backup) || (has(self.bootstrap) && has(self.bootstrap.recovery))) || (has(self.driver) && self.driver
                    in ["postgres","valkey","etcd"]) || (has(self.actions) && has(self.actions.backup))'
                  message: "this driver takes no backups: remove backup and bootstrap.recovery, or add actions.backup and actions.restore"
                - rule: "!(has(self.bootstrap) && has(self.bootstrap.recovery)) || has(self.bootstrap.recovery.repository) ||
                    has(self.backup)"
                  message: "a recovery needs a repository: add bootstrap.recovery.repository, or backup"
                - rule: "!(has(self.bootstrap) && has(self.bootstrap.adopt)) || (size((has(self.volumeClaimTemplates) ?
                    self.volumeClaimTemplates.map(t, t.metadata.name) : [])) > 0 && ((!has(self.driver) || self.driver
                    == 'command') || (has(self.driver) && self.driver in [\"postgres\",\"valkey\",\"etcd\"])))"
                  message: "this set cannot take claims over, for its driver or for want of a volume: remove bootstrap.adopt"
                - rule: '!(has(self.bootstrap) && has(self.bootstrap.replicate)) || (has(self.driver) && self.driver in ["postgres"])'
                  message: "this driver follows no server outside Baton: remove bootstrap.replicate"
                - rule: has(self.port) == has(oldSelf.port) && (!has(self.port) || self.port == oldSelf.port)
                  message: "port cannot change: create another MemberSet"
                - rule: "!has(self.durability) || (self.durability == 'Required' && (has(self.driver) && self.driver in
                    [\"postgres\",\"etcd\"])) || (self.durability == 'Preferred' && (has(self.driver) && self.driver in
                    [\"postgres\"])) || (self.durability == 'Async' && (has(self.driver) && self.driver in
                    [\"postgres\",\"valkey\"]))"
                  message: "the driver does not offer this durability: remove it to get the strongest that it has"
                - rule: (has(self.driver) && self.driver in ["postgres","valkey"]) || !has(self.failover) || !has(self.failover.mode) ||
                    self.failover.mode == 'Automatic'
                  message: "Baton does not elect the leader of this engine, so it cannot hold a failover back: remove failover.mode"
                - rule: (has(self.driver) && self.driver in ["postgres","valkey","nats","nats-leaf","emqx","emqx-replicant"]) ||
                    !has(self.parameters) || size(self.parameters) == 0
                  message: "this driver reads parameters only at a start: move them to startupParameters"
                - rule: "!has(self.services) || self.services.all(s, !has(s.roles) || s.roles.all(n, (!has(self.driver) || self.driver ==
                    'command') ? has(self.roles) && self.roles.exists(r, r.name == n) : n in
                    [\"leader\",\"follower\",\"learner\"]))"
                  message: "a service selects a role that is not declared: add it to roles, or correct its name"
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
                template:
                  type: object
                  required:
                    - spec
                  description: The pod of each member, before the agent is added.
                  properties:
                    metadata:
                      description: Changed in place, without a restart.
                      type: object
                      properties:
                        labels:
                          type: object
                          maxProperties: 64
                          x-kubernetes-validations:
                            - rule: self.all(key,
                                key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              message: "a key is not a valid name: write one such as team or example.com/team"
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
                          additionalProperties:
                            type: string
                    spec:
                      type: object
                      required:
                        - containers
                      x-kubernetes-validations:
                        - rule: self.containers.exists(c, c.name == 'engine' && has(c.command) && size(c.command) > 0)
                          message: "name one container 'engine' and give it a command: the agent runs that command as its child"
                      properties:
                        containers:
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                maxLength: 63
                              command:
                                type: array
                                items:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                startupParameters:
                  description: Engine parameters that take effect at a restart.
                  type: object
                  maxProperties: 256
                  additionalProperties:
                    type: string
                    maxLength: 4096
                restartedAt:
                  type: string
                  maxLength: 64
                  description: Any change of this text restarts every member once.
                version:
                  description: "With dependsOn: a member runs only beside a member of that set which has the same version."
                  type: string
                  maxLength: 32
                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                replicas:
                  type: integer
                  minimum: 0
                  maximum: 200
                  description: "How many members to run: 1 to 15, or 0 to 200 where stateless. The default is 3."
                retire:
                  maxItems: 64
                  type: array
                  description: Members to remove, by pod name. Others take their place, up to replicas.
                  items:
                    type: string
                    maxLength: 63
                parameters:
                  description: Engine parameters that are applied without a restart.
                  type: object
                  maxProperties: 256
                  additionalProperties:
                    type: string
                    maxLength: 4096
                durability:
                  description: The default is Preferred for two members, and otherwise the strongest.
                  type: string
                  enum:
                    - Required
                    - Preferred
                    - Async
                stopped:
                  type: boolean
                  description: Removes the pods, and keeps the volumes.
                volumeClaimTemplates:
                  description: The first is mounted at /data.
                  maxItems: 8
                  type: array
                  x-kubernetes-validations:
                    - rule: self.all(a, self.exists_one(b, b.metadata.name == a.metadata.name))
                      message: "two claim templates have the same name: give each its own"
                  items:
                    type: object
                    required:
                      - metadata
                      - spec
                    properties:
                      metadata:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            maxLength: 20
                            pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                            x-kubernetes-validations:
                              - rule: "!self.startsWith('baton-')"
                                message: "names that begin with baton- are Baton's own: choose another"
                      spec:
                        type: object
                        description: The claim of each member. Its size is a minimum, and can grow.
                        x-kubernetes-preserve-unknown-fields: true
                storage:
                  description: For a set with claims. Only the first of them grows by itself.
                  type: object
                  properties:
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
                port:
                  description: The port that clients reach the engine on. The default is the driver's, or the container's first.
                  type: integer
                  minimum: 1
                  maximum: 65535
                  x-kubernetes-validations:
                    - rule: "!(self in [7471, 7472])"
                      message: "ports 7471 and 7472 are the agent's: choose another"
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
                services:
                  description: Services beside those that Baton always makes.
                  maxItems: 16
                  type: array
                  x-kubernetes-validations:
                    - rule: self.all(a, self.exists_one(b, b.name == a.name))
                      message: "two services have the same name: give each its own"
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        maxLength: 20
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                        x-kubernetes-validations:
                          - rule: "!(self in ['main', 'read', 'members'])"
                            message: "main, read and members stand for the Services that Baton makes: choose another name"
                        description: The Service is named after the MemberSet, a '-' and this.
                      roles:
                        description: It selects ready members in these roles, or in any.
                        minItems: 1
                        maxItems: 16
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                      type:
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
                        additionalProperties:
                          type: string
                      ports:
                        description: The default is the engine's port.
                        minItems: 1
                        maxItems: 16
                        type: array
                        x-kubernetes-validations:
                          - rule: self.all(a, self.exists_one(b, b.port == a.port || (has(a.name) && has(b.name) && b.name == a.name)))
                            message: "two ports have the same number or name: give each its own"
                        items:
                          type: object
                          required:
                            - port
                          properties:
                            name:
                              type: string
                              maxLength: 20
                              pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                            port:
                              type: integer
                              minimum: 1
                              maximum: 65535
                            targetPort:
                              type: integer
                              minimum: 1
                              maximum: 65535
                credentials:
                  description: A Secret with a password, and perhaps a username. It must carry the label baton.dev/watch.
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      minLength: 1
                      maxLength: 253
                tls:
                  description: For clients. A set with dependsOn takes only the mode, and has its parent's certificate.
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
                    services:
                      description: Further Services of this namespace that a generated certificate names.
                      maxItems: 32
                      type: array
                      items:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                contents:
                  description: Further databases and their roles, where the driver has such.
                  type: object
                  properties:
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
                dependsOn:
                  description: "For a stateless set: the MemberSet that it needs, and whose keyring it shares."
                  type: string
                  maxLength: 55
                  pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                backup:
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
                    engineVersion:
                      description: A backup is recovered only by the major version that took it.
                      type: string
                      maxLength: 32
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
                        engineVersion:
                          description: A backup is recovered only by the major version that took it.
                          type: string
                          maxLength: 32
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
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  format: int64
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
                selector:
                  description: Selects its pods, for autoscalers.
                  type: string
                  maxLength: 128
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
                record:
                  description: "Where Baton elects: who leads, and under which rule."
                  type: object
                  required:
                    - format
                    - datasetId
                    - epoch
                    - serial
                    - members
                    - copies
                    - earlier
                    - volumes
                    - lineage
                    - change
                  properties:
                    format:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    datasetId:
                      type: string
                      maxLength: 63
                      description: The identity of the data. It outlives this object.
                    epoch:
                      type: integer
                      minimum: 0
                      description: Rises before every choice of a leader.
                      format: int64
                    serial:
                      type: integer
                      minimum: 0
                      description: Rises with every change to this record.
                      format: int64
                    leader:
                      description: Unset while the members are sealed.
                      type: string
                      maxLength: 63
                    members:
                      type: array
                      description: The members that may acknowledge a write.
                      items:
                        type: string
                        maxLength: 63
                    copies:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      description: How many of them hold an acknowledged write, the leader included.
                    earlier:
                      type: array
                      description: Older rules that still bind, until the leader confirms the present one.
                      items:
                        type: object
                        required:
                          - members
                          - copies
                        properties:
                          members:
                            type: array
                            description: The members that may acknowledge a write.
                            items:
                              type: string
                              maxLength: 63
                          copies:
                            type: integer
                            minimum: 1
                            maximum: 2147483647
                            description: How many of them hold an acknowledged write, the leader included.
                    volumes:
                      type: object
                      description: The volume that each member is known by.
                      additionalProperties:
                        type: string
                        maxLength: 63
                    lineage:
                      type: array
                      description: Where each recent epoch began to write.
                      items:
                        type: object
                        required:
                          - epoch
                          - start
                        properties:
                          epoch:
                            type: integer
                            minimum: 0
                            format: int64
                          start:
                            type: string
                            maxLength: 40
                            pattern: ^[0-9]+$
                    change:
                      type: object
                      required:
                        - kind
                        - cause
                        - detail
                        - from
                        - at
                        - streak
                      description: The latest change of leader, finished or not.
                      properties:
                        kind:
                          type: string
                          enum:
                            - Bootstrap
                            - ColdStart
                            - Handover
                            - FailedHandover
                            - Failover
                        cause:
                          type: string
                          maxLength: 63
                          description: One word for why it began.
                        detail:
                          type: string
                          description: The same as a sentence.
                        from:
                          type: string
                          maxLength: 63
                          description: The last member chosen to lead. While its data is intact it holds every acknowledged write.
                        to:
                          description: The member that should lead next, if it can.
                          type: string
                          maxLength: 63
                        avoid:
                          description: The candidate that failed to take over.
                          type: string
                          maxLength: 63
                        lossy:
                          description: The leader was chosen without a full count, under Async durability.
                          type: boolean
                        at:
                          type: string
                          maxLength: 40
                        streak:
                          type: integer
                          minimum: 0
                          description: How many changes of this kind came in a row. It sets the back-off.
                          format: int64
                roster:
                  description: "Where Baton does not elect: who belongs, and what is being asked of the engine."
                  type: object
                  required:
                    - format
                    - datasetId
                    - serial
                    - founders
                    - seats
                  properties:
                    format:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    datasetId:
                      type: string
                      maxLength: 63
                      description: The identity of the data. It outlives this object.
                    serial:
                      type: integer
                      minimum: 0
                      description: Rises with every change to this roster.
                      format: int64
                    founders:
                      type: array
                      description: The members that the group began with.
                      items:
                        type: string
                        maxLength: 63
                    isRecovered:
                      description: Whether every founder begins from one backup.
                      type: boolean
                    seats:
                      type: object
                      description: The members whose engine may run.
                      additionalProperties:
                        type: object
                        required:
                          - isFounder
                          - isJoining
                          - isVoter
                        properties:
                          volumeId:
                            description: The only volume that may run this member. Unset until one is seen.
                            type: string
                            maxLength: 63
                          isFounder:
                            type: boolean
                            description: Whether this volume is one that the group began with.
                          isJoining:
                            type: boolean
                          wasAskedToLeave:
                            description: A removal that was taken back may land all the same.
                            type: boolean
                          isVoter:
                            type: boolean
                            description: As last seen.
                    leader:
                      description: The member that was last seen to lead.
                      type: string
                      maxLength: 63
                    task:
                      description: The one action that is under way, or that failed last.
                      type: object
                      required:
                        - id
                        - action
                        - runner
                        - target
                        - detail
                        - failures
                      properties:
                        id:
                          type: integer
                          minimum: 0
                          format: int64
                        action:
                          type: string
                          enum:
                            - switchover
                            - memberJoin
                            - promote
                            - memberLeave
                        runner:
                          type: string
                          maxLength: 63
                        target:
                          type: string
                          maxLength: 63
                        detail:
                          type: string
                          description: Why it was asked for.
                        failures:
                          type: integer
                          minimum: 0
                          description: How many tasks have failed in a row. It sets the back-off.
                          format: int64
                        failure:
                          description: Set once it has failed. Then nobody runs it.
                          type: object
                          required:
                            - message
                            - at
                            - generation
                          properties:
                            message:
                              type: string
                            at:
                              type: string
                              maxLength: 40
                            generation:
                              type: integer
                              minimum: 0
                              format: int64
                    refounding:
                      description: The last forced failover, which founds the group anew.
                      type: object
                      required:
                        - serial
                        - member
                        - isDone
                      properties:
                        serial:
                          type: integer
                          minimum: 0
                          description: Of the roster that began it.
                          format: int64
                        member:
                          type: string
                          maxLength: 63
                          description: The member whose data is kept.
                        isDone:
                          type: boolean
                          description: Until it is, no engine runs.
                pool:
                  description: "Where it is stateless: who belongs."
                  type: object
                  required:
                    - format
                    - members
                    - next
                  properties:
                    format:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    members:
                      type: array
                      description: A pod is made only for a member that is listed here.
                      items:
                        type: string
                        maxLength: 63
                    outgoing:
                      description: Those that were to be replaced. If they stay after all, the newest go.
                      type: array
                      items:
                        type: string
                        maxLength: 63
                    next:
                      type: integer
                      minimum: 0
                      description: The number of the next member. None is used twice.
                      format: int64
                revisions:
                  description: Where it is stateless, or others depend on it. Oldest first.
                  type: array
                  items:
                    type: object
                    required:
                      - revision
                      - replicas
                      - isProven
                    properties:
                      revision:
                        type: string
                        maxLength: 63
                      replicas:
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                      isProven:
                        type: boolean
                        description: Whether a member has served on it.
                      inputs:
                        type: object
                        description: What that revision was made from.
                        x-kubernetes-preserve-unknown-fields: true
                departures:
                  description: The members that are being cleared to go.
                  type: array
                  items:
                    type: object
                    required:
                      - member
                      - podUid
                      - isForGood
                      - recipients
                    properties:
                      member:
                        type: string
                        maxLength: 63
                      podUid:
                        type: string
                        maxLength: 63
                      isForGood:
                        type: boolean
                        description: Whether the member leaves the set, and is not only restarted.
                      recipients:
                        type: array
                        description: Who takes its sessions. None of them is taken down meanwhile.
                        items:
                          type: string
                          maxLength: 63
                      drainingSince:
                        description: When its deadline began to run. None does while its engine objects.
                        type: string
                        maxLength: 40
                      isOverdue:
                        description: Whether its drain has run out of time.
                        type: boolean
                timedOutDrains:
                  description: The last 16 drains that ran out of time, and so may have lost sessions.
                  type: array
                  items:
                    type: object
                    required:
                      - member
                      - at
                    properties:
                      member:
                        type: string
                        maxLength: 63
                      at:
                        type: string
                        maxLength: 40
                keepers:
                  description: For each version that dependent members run, who stays up for them.
                  type: array
                  items:
                    type: object
                    required:
                      - version
                      - member
                    properties:
                      version:
                        type: string
                        maxLength: 32
                      member:
                        type: string
                        maxLength: 63
                listeners:
                  description: Where the engine says that it takes clients.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - port
                      - protocol
                    properties:
                      name:
                        type: string
                        maxLength: 63
                      port:
                        type: integer
                        minimum: 1
                        maximum: 65535
                      protocol:
                        type: string
                        enum:
                          - TCP
                          - UDP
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
                adoption:
                  type: object
                  required:
                    - format
                    - phase
                    - message
                    - members
                    - services
                  properties:
                    format:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                    phase:
                      type: string
                      enum:
                        - Checking
                        - Refused
                        - AwaitingConsent
                        - Replacing
                        - HandingOver
                        - TakingOver
                        - Done
                      description: Nothing is changed before Replacing. From TakingOver on, the old leader is gone.
                    message:
                      type: string
                    obstacles:
                      type: array
                      items:
                        type: string
                    notes:
                      description: What changes, or is left to do, and is no obstacle.
                      type: array
                      items:
                        type: string
                    unlabelled:
                      description: The objects that still lack the label of consent.
                      type: array
                      items:
                        type: object
                        required:
                          - kind
                          - name
                        properties:
                          kind:
                            type: string
                            enum:
                              - StatefulSet
                              - PersistentVolumeClaim
                              - Service
                          name:
                            type: string
                            maxLength: 253
                    checkedFor:
                      description: The value of the annotation baton.dev/check-again that this answers.
                      type: string
                      maxLength: 63
                    statefulSet:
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
                    members:
                      type: array
                      items:
                        type: object
                        required:
                          - name
                          - claims
                        properties:
                          name:
                            type: string
                            maxLength: 63
                            description: The member that it becomes.
                          claims:
                            type: array
                            items:
                              type: object
                              required:
                                - name
                                - volume
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                volume:
                                  type: string
                                  maxLength: 63
                          pod:
                            description: The old pod.
                            type: object
                            required:
                              - name
                              - uid
                              - address
                            properties:
                              name:
                                type: string
                                maxLength: 253
                              uid:
                                type: string
                                maxLength: 63
                              address:
                                type: string
                                maxLength: 63
                          directory:
                            description: Where the data lies, from the root of the first claim.
                            type: string
                            maxLength: 1024
                          user:
                            description: The uid that owns the data.
                            type: integer
                            format: int64
                          alias:
                            description: The name that the old leader knows it by.
                            type: string
                            maxLength: 63
                    leader:
                      description: The member whose claim the old leader has.
                      type: string
                      maxLength: 63
                    services:
                      type: array
                      items:
                        type: object
                        required:
                          - name
                          - serves
                        properties:
                          name:
                            type: string
                            maxLength: 63
                          serves:
                            type: string
                            enum:
                              - leader
                              - followers
                              - all
                    ports:
                      description: The old pods' ports by name, as Services may name them.
                      type: object
                      additionalProperties:
                        type: integer
                        minimum: -2147483648
                        maximum: 2147483647
                servedEpoch:
                  description: The last epoch whose leader was seen serving.
                  type: integer
                  format: int64
                hasBeenReady:
                  description: Whether its creation is over.
                  type: boolean
                accepted:
                  description: What the spec last asked for while it was not paused.
                  type: object
                  properties:
                    replicas:
                      type: integer
                      minimum: 0
                      maximum: 200
                      description: "How many members to run: 1 to 15, or 0 to 200 where stateless. The default is 3."
                    retire:
                      maxItems: 64
                      type: array
                      description: Members to remove, by pod name. Others take their place, up to replicas.
                      items:
                        type: string
                        maxLength: 63
                    parameters:
                      description: Engine parameters that are applied without a restart.
                      type: object
                      maxProperties: 256
                      additionalProperties:
                        type: string
                        maxLength: 4096
                    durability:
                      description: The default is Preferred for two members, and otherwise the strongest.
                      type: string
                      enum:
                        - Required
                        - Preferred
                        - Async
                    stopped:
                      type: boolean
                      description: Removes the pods, and keeps the volumes.
                hasTurn:
                  description: Whether its rollout has begun, within its window and the limit on rollouts.
                  type: boolean
                replacing:
                  description: The healthy members that the rollout has set out to replace.
                  type: array
                  items:
                    type: object
                    required:
                      - member
                      - podUid
                    properties:
                      member:
                        type: string
                        maxLength: 63
                      podUid:
                        type: string
                        maxLength: 63
                proven:
                  description: The latest revision that an engine came up on. Lost pods return to it while a newer one is on trial.
                  type: object
                  required:
                    - revision
                    - inputs
                  properties:
                    revision:
                      type: string
                      maxLength: 63
                    inputs:
                      type: object
                      description: What that revision was made from.
                      x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: engines.baton.dev
spec:
  group: baton.dev
  scope: Cluster
  names:
    kind: Engine
    plural: engines
    singular: engine
    shortNames:
      - ben
    categories:
      - baton
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Default version
          type: string
          jsonPath: .spec.defaultVersion
        - name: Driver
          type: string
          jsonPath: .spec.components.*.driver
        - name: Port
          type: integer
          jsonPath: .spec.components.*.port
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: "How to run one kind of system. An Engine is code: let only admins write one."
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - defaultVersion
                - versions
                - components
              properties:
                defaultVersion:
                  type: string
                  maxLength: 32
                  pattern: ^[0-9]+(\.[0-9]+){0,3}$
                  description: What a Cluster gets when it names no version.
                versions:
                  minItems: 1
                  maxItems: 128
                  type: array
                  items:
                    type: object
                    required:
                      - version
                      - image
                    properties:
                      version:
                        type: string
                        maxLength: 32
                        pattern: ^[0-9]+(\.[0-9]+){0,3}$
                      image:
                        type: string
                        minLength: 1
                        maxLength: 512
                identityAnnotations:
                  description: The annotations that a Cluster's identity may have. In a value, * is any text, beside $(NAMESPACE) and
                    $(CLUSTER).
                  type: object
                  maxProperties: 16
                  additionalProperties:
                    type: string
                    maxLength: 2048
                components:
                  type: object
                  maxProperties: 8
                  x-kubernetes-validations:
                    - rule: self.all(name, name.matches('^[a-z][a-z0-9]{0,13}$'))
                      message: a component's name is a letter and up to 13 more letters or digits, with no '-'
                    - rule: self.all(a, [self[a]].all(c, !has(c.dependsOn) || (c.dependsOn in self && [self[c.dependsOn]].all(p,
                        !((has(p.stateless) && p.stateless) || (has(p.driver) && p.driver in
                        ["nats-leaf","emqx-replicant","rbd-mirror","rbd-admin"]))))))
                      message: dependsOn must name another component of this Engine, which is not stateless
                    - rule: size(self.filter(a, [self[a]].all(c, has(c.dependsOn)))) <= 1
                      message: only one component may have dependsOn
                    - rule: size(self) > 0
                      message: declare at least one component
                  additionalProperties:
                    type: object
                    required:
                      - command
                      - port
                      - user
                    x-kubernetes-validations:
                      - rule: (!has(self.driver) || self.driver == 'command') || !has(self.actions)
                        message: "a built-in driver has its own actions: remove driver or actions"
                      - rule: "!(!has(self.driver) || self.driver == 'command') || !has(self.roles) || size(self.roles) == 0 ||
                          (has(self.actions) && has(self.actions.roleProbe))"
                        message: "roles are learnt from actions.roleProbe: add it, or remove roles"
                      - rule: "!has(self.actions) || !has(self.actions.switchover) || (has(self.roles) && self.roles.exists(r, has(r.leader) &&
                          r.leader))"
                        message: "actions.switchover needs a role with leader: true"
                      - rule: (!has(self.driver) || self.driver == 'command') || !has(self.stateless)
                        message: "a built-in driver knows whether it is stateless: remove stateless"
                      - rule: "!has(self.stateless) || !self.stateless || ((!has(self.roles) || size(self.roles) == 0) && !(has(self.actions) &&
                          has(self.actions.memberList)))"
                        message: "stateless members have no roles and form no group: remove roles and actions.memberList, or stateless"
                      - rule: "!has(self.driver) || self.driver != 'postgres' || !has(self.roles) || self.roles.all(r, r.name == 'leader' &&
                          (!has(r.leader) || r.leader == true) && (!has(r.voter) || r.voter == true) && (!has(r.access)
                          || r.access == 'ReadWrite') || r.name == 'follower' && (!has(r.leader) || r.leader == false)
                          && (!has(r.voter) || r.voter == true) && (!has(r.access) || r.access != 'ReadWrite'))"
                        message: "roles contradict the postgres driver, whose roles are leader (voter, ReadWrite), follower (voter, ReadOnly):
                          remove roles, or only lower the access of those that do not lead"
                      - rule: "!has(self.driver) || self.driver != 'valkey' || !has(self.roles) || self.roles.all(r, r.name == 'leader' &&
                          (!has(r.leader) || r.leader == true) && (!has(r.voter) || r.voter == true) && (!has(r.access)
                          || r.access == 'ReadWrite') || r.name == 'follower' && (!has(r.leader) || r.leader == false)
                          && (!has(r.voter) || r.voter == true) && (!has(r.access) || r.access != 'ReadWrite'))"
                        message: "roles contradict the valkey driver, whose roles are leader (voter, ReadWrite), follower (voter, ReadOnly):
                          remove roles, or only lower the access of those that do not lead"
                      - rule: "!has(self.driver) || self.driver != 'etcd' || !has(self.roles) || self.roles.all(r, r.name == 'leader' &&
                          (!has(r.leader) || r.leader == true) && (!has(r.voter) || r.voter == true) && (!has(r.access)
                          || r.access == 'ReadWrite') || r.name == 'follower' && (!has(r.leader) || r.leader == false)
                          && (!has(r.voter) || r.voter == true) || r.name == 'learner' && (!has(r.leader) || r.leader ==
                          false) && (!has(r.voter) || r.voter == false) && (!has(r.access) || r.access != 'ReadWrite'))"
                        message: "roles contradict the etcd driver, whose roles are leader (voter, ReadWrite), follower (voter, ReadWrite),
                          learner (no voter, None): remove roles, or only lower the access of those that do not lead"
                      - rule: "!has(self.driver) || self.driver != 'nats' || !has(self.roles) || self.roles.all(r, r.name == 'leader' &&
                          (!has(r.leader) || r.leader == true) && (!has(r.voter) || r.voter == true) && (!has(r.access)
                          || r.access == 'ReadWrite') || r.name == 'follower' && (!has(r.leader) || r.leader == false)
                          && (!has(r.voter) || r.voter == true))"
                        message: "roles contradict the nats driver, whose roles are leader (voter, ReadWrite), follower (voter, ReadWrite):
                          remove roles, or only lower the access of those that do not lead"
                      - rule: "!has(self.driver) || self.driver != 'nats-leaf' || !has(self.roles) || size(self.roles) == 0"
                        message: "the nats-leaf driver has no roles: remove roles"
                      - rule: "!has(self.driver) || self.driver != 'emqx' || !has(self.roles) || size(self.roles) == 0"
                        message: "the emqx driver has no roles: remove roles"
                      - rule: "!has(self.driver) || self.driver != 'emqx-replicant' || !has(self.roles) || size(self.roles) == 0"
                        message: "the emqx-replicant driver has no roles: remove roles"
                      - rule: "!has(self.driver) || self.driver != 'rbd-mirror' || !has(self.roles) || size(self.roles) == 0"
                        message: "the rbd-mirror driver has no roles: remove roles"
                      - rule: "!has(self.driver) || self.driver != 'rbd-admin' || !has(self.roles) || size(self.roles) == 0"
                        message: "the rbd-admin driver has no roles: remove roles"
                      - rule: ((has(self.stateless) && self.stateless) || (has(self.driver) && self.driver in
                          ["nats-leaf","emqx-replicant","rbd-mirror","rbd-admin"])) || !has(self.dependsOn)
                        message: "only a stateless component can depend on another: remove dependsOn"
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
                      parameters:
                        description: The parameters that a Cluster may set.
                        type: object
                        maxProperties: 1024
                        additionalProperties:
                          type: object
                          required:
                            - type
                          properties:
                            type:
                              type: string
                              enum:
                                - integer
                                - number
                                - boolean
                                - string
                            restart:
                              description: A change takes effect only at a restart.
                              type: boolean
                            minimum:
                              type: number
                            maximum:
                              type: number
                            values:
                              description: The only values allowed.
                              maxItems: 64
                              type: array
                              items:
                                type: string
                                maxLength: 63
                            pattern:
                              description: A regular expression that the whole value must match.
                              type: string
                              maxLength: 256
                            example:
                              description: Shown when a value is refused.
                              type: string
                              maxLength: 128
                      extensions:
                        description: The extensions that a Cluster may create.
                        maxItems: 128
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                      grantableRoles:
                        description: The engine's own roles that a Cluster may grant.
                        maxItems: 32
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                      client:
                        description: The engine's own client, which `baton connect` runs in the engine container.
                        minItems: 1
                        maxItems: 64
                        type: array
                        items:
                          type: string
                          maxLength: 4096
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-operations
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - baton.dev
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - operations
          - operations/status
  variables:
    - name: operation
      expression: "object == null ? oldObject : object"
    - name: name
      expression: variables.operation.spec.target.name
    - name: kind
      expression: variables.operation.spec.target.?kind.orValue('Cluster')
    - name: target
      expression: authorizer.group('baton.dev').resource(variables.kind.lowerAscii() +
        's').namespace(request.namespace).name(variables.name)
    - name: mayEdit
      expression: variables.target.check('patch').allowed() || variables.target.check('update').allowed()
  validations:
    - expression: object == null || (oldObject != null && object.spec == oldObject.spec) || variables.mayEdit
      reason: Forbidden
      messageExpression: "'spec.target: you may not edit ' + variables.kind + ' ' + variables.name + ', so you may not run or
        cancel an Operation on it. Ask for the right to patch it.'"
    - expression: object != null || oldObject.?status.?completionTime.hasValue() || variables.mayEdit ||
        variables.target.check('delete').allowed()
      reason: Forbidden
      messageExpression: "'you may not edit ' + variables.kind + ' ' + variables.name + ', so you may not delete an Operation
        on it before that has ended. Ask for the right to patch it.'"
    - expression: request.?subResource.orValue('') != 'status' || variables.target.subresource('status').check('update').allowed()
      reason: Forbidden
      messageExpression: "'status: only who may write the status of ' + variables.kind + ' ' + variables.name + ' may write this.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-operations
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: baton-operations
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-rbd-mirrors
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - baton.dev
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - rbdmirrors
  variables:
    - name: secrets
      expression: "has(object.spec.ceph.secretName) ? [string(object.spec.ceph.secretName)] : ['rook-ceph-mon',
        'rook-ceph-operator-creds']"
  validations:
    - expression: (oldObject != null && object.spec == oldObject.spec) || variables.secrets.all(name,
        authorizer.group('').resource('secrets').namespace(request.namespace).name(name).check('get').allowed())
      reason: Forbidden
      messageExpression: "'spec.ceph: you may not read the Secret ' + variables.secrets.join(' or ') + ', so you may not write
        an RbdMirror that uses its key. Ask a storage admin.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-rbd-mirrors
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: baton-rbd-mirrors
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-deletion-protection
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - baton.dev
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - clusters
  variables: []
  validations:
    - expression: "!oldObject.spec.?deletionProtection.orValue(false)"
      reason: Forbidden
      messageExpression: "'spec.deletionProtection: the Cluster ' + oldObject.metadata.name + ' is protected. Set that to
        false, and delete it again.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-deletion-protection
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: baton-deletion-protection
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-namespace-protection
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: baton.dev/v1alpha1
    kind: Cluster
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - namespaces
  variables: []
  validations:
    - expression: "!params.spec.?deletionProtection.orValue(false)"
      reason: Forbidden
      messageExpression: "'this namespace holds the Cluster ' + params.metadata.name + ', which is protected. Set its
        spec.deletionProtection to false, and delete the namespace again.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-namespace-protection
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: baton-namespace-protection
  validationActions:
    - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups:
      - baton.dev
    resources:
      - backups
      - clusters
      - membersets
      - operations
      - rbdmirrors
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups:
      - baton.dev
    resources:
      - backups
      - clusters
      - operations
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - baton.dev
    resources:
      - membersets
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton-engines
rules:
  - apiGroups:
      - baton.dev
    resources:
      - engines
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: baton-engines
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: baton-engines
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: baton-operator
  namespace: baton-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton:baton-system:served
rules:
  - apiGroups:
      - baton.dev
    resources:
      - operations
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - baton.dev
    resources:
      - clusters
      - rbdmirrors
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - baton.dev
    resources:
      - membersets
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - baton.dev
    resources:
      - backups
    verbs:
      - get
      - list
      - watch
      - create
      - delete
  - apiGroups:
      - baton.dev
    resources:
      - backups/status
      - clusters/status
      - membersets/status
      - operations/status
      - rbdmirrors/status
    verbs:
      - update
  - apiGroups:
      - ""
    resources:
      - pods
      - persistentvolumeclaims
      - secrets
      - services
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - ""
    resources:
      - pods/resize
    verbs:
      - patch
  - apiGroups:
      - ""
    resources:
      - pods/eviction
      - events
    verbs:
      - create
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - networking.k8s.io
    resources:
      - networkpolicies
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - apps
    resources:
      - statefulsets
    verbs:
      - get
      - delete
  - apiGroups:
      - ceph.rook.io
    resources:
      - cephclusters
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
    resourceNames:
      - rook-ceph-mon-endpoints
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: baton:baton-system:served
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: baton:baton-system:served
subjects:
  - kind: ServiceAccount
    name: baton-operator
    namespace: baton-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton:baton-system:cluster
rules:
  - apiGroups:
      - baton.dev
    resources:
      - engines
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - nodes
      - persistentvolumes
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: baton:baton-system:cluster
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: baton:baton-system:cluster
subjects:
  - kind: ServiceAccount
    name: baton-operator
    namespace: baton-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: baton-operator
  namespace: baton-system
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - update
    resourceNames:
      - baton-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: baton-operator
  namespace: baton-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: baton-operator
subjects:
  - kind: ServiceAccount
    name: baton-operator
    namespace: baton-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: baton-operator
  namespace: baton-system
  labels:
    app.kubernetes.io/name: baton-operator
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: baton-operator
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: baton-operator
    spec:
      serviceAccountName: baton-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: baton-operator
      containers:
        - name: operator
          image: baton.invalid/baton:0.1.0
          args:
            - --heap-growing-percent=10
            - --max-semi-space-size=4
            - /baton/operator.cjs
            - --namespace=baton-system
            - --agent-image=baton.invalid/baton:0.1.0
            - --max-concurrent-rollouts=10
          env:
            - name: GLIBC_TUNABLES
              value: glibc.malloc.mmap_threshold=65536
          ports:
            - name: metrics
              containerPort: 8081
          resources:
            requests:
              cpu: 50m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          readinessProbe:
            httpGet:
              path: /ready
              port: 8081
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet:
              path: /live
              port: 8081
            initialDelaySeconds: 10
            timeoutSeconds: 10
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: baton-operator
  namespace: baton-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: baton-operator
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: emqx
spec:
  defaultVersion: "6.2"
  versions:
    - version: 6.2.1
      image: docker.io/emqx/emqx:6.2.1
    - version: 6.2.2
      image: docker.io/emqx/emqx:6.2.2
  components:
    core:
      driver: emqx
      command:
        - /opt/emqx/bin/emqx
      port: 1883
      user: 1000
      application:
        type: mqtt
        scheme: mqtt
        username: app
      parameters:
        evacuation.conn_evict_rate:
          type: integer
          minimum: 1
          maximum: 1000000
        evacuation.sess_evict_rate:
          type: integer
          minimum: 1
          maximum: 1000000
        evacuation.wait_health_check:
          type: integer
          minimum: 0
          maximum: 86400
        evacuation.wait_takeover:
          type: integer
          minimum: 0
          maximum: 86400
        node.max_ports:
          type: integer
          minimum: 1024
          maximum: 134217727
          restart: true
        node.dist_buffer_size:
          type: integer
          minimum: 1
          maximum: 2097151
          restart: true
        mqtt.max_packet_size:
          type: string
          pattern: "[1-9][0-9]{0,5}(KB|MB)"
          example: 1MB
        mqtt.max_qos_allowed:
          type: integer
          minimum: 0
          maximum: 2
        mqtt.max_inflight:
          type: integer
          minimum: 1
          maximum: 65535
        mqtt.max_mqueue_len:
          type: integer
          minimum: 0
          maximum: 10000000
        mqtt.session_expiry_interval:
          type: string
          pattern: (0|[1-9][0-9]{0,5})(ms|s|m|h|d)
          example: 2h
        mqtt.idle_timeout:
          type: string
          pattern: (0|[1-9][0-9]{0,5})(ms|s|m|h|d)
          example: 2h
        mqtt.retain_available:
          type: boolean
        mqtt.wildcard_subscription:
          type: boolean
        mqtt.shared_subscription:
          type: boolean
        retainer.max_payload_size:
          type: string
          pattern: "[1-9][0-9]{0,5}(KB|MB)"
          example: 1MB
        retainer.msg_expiry_interval:
          type: string
          pattern: (0|[1-9][0-9]{0,5})(ms|s|m|h|d)
          example: 2h
        flapping_detect.enable:
          type: boolean
        log.console.level:
          type: string
          values:
            - info
            - notice
            - warning
            - error
    replicant:
      driver: emqx-replicant
      dependsOn: core
      command:
        - /opt/emqx/bin/emqx
      port: 1883
      user: 1000
      parameters:
        evacuation.conn_evict_rate:
          type: integer
          minimum: 1
          maximum: 1000000
        evacuation.sess_evict_rate:
          type: integer
          minimum: 1
          maximum: 1000000
        evacuation.wait_health_check:
          type: integer
          minimum: 0
          maximum: 86400
        evacuation.wait_takeover:
          type: integer
          minimum: 0
          maximum: 86400
        node.max_ports:
          type: integer
          minimum: 1024
          maximum: 134217727
          restart: true
        node.dist_buffer_size:
          type: integer
          minimum: 1
          maximum: 2097151
          restart: true
---
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: etcd
spec:
  defaultVersion: "3.4"
  versions:
    - version: 3.4.23
      image: quay.io/coreos/etcd:v3.4.23
  components:
    etcd:
      driver: etcd
      command:
        - /usr/local/bin/etcd
      env:
        - name: ETCDCTL_ENDPOINTS
          value: https://localhost:2378
        - name: ETCDCTL_CACERT
          value: /run/baton/keyring/ca.crt
        - name: ETCDCTL_CERT
          value: /run/baton/keyring/tls.crt
        - name: ETCDCTL_KEY
          value: /run/baton/keyring/tls.key
      port: 2379
      user: 1000
      application:
        type: etcd
        scheme: http
        username: app
      client:
        - /baton/lib/ld.so
        - --library-path
        - /baton/lib
        - /baton/node
        - --max-semi-space-size=1
        - --v8-pool-size=1
        - --no-opt
        - /baton/agent.cjs
        - client
        - ETCDCTL_PASSWORD
        - ETCDCTL_USER=app
        - /usr/local/bin/etcdctl
      parameters:
        quota-backend-bytes:
          type: integer
          minimum: 16777216
          maximum: 8589934592
          restart: true
        auto-compaction-retention:
          type: string
          pattern: 0|[1-9][0-9]{0,3}[mh]
          example: 30m
          restart: true
        snapshot-count:
          type: integer
          minimum: 100
          maximum: 1000000
          restart: true
        heartbeat-interval:
          type: integer
          minimum: 10
          maximum: 200
          restart: true
        election-timeout:
          type: integer
          minimum: 1000
          maximum: 50000
          restart: true
        max-request-bytes:
          type: integer
          minimum: 1048576
          maximum: 10485760
          restart: true
        max-txn-ops:
          type: integer
          minimum: 128
          maximum: 65536
          restart: true
        log-level:
          type: string
          values:
            - info
            - warn
            - error
          restart: true
---
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: nats
spec:
  defaultVersion: "2.9"
  versions:
    - version: 2.9.10
      image: docker.io/library/nats:2.9.10
  components:
    core:
      driver: nats
      command:
        - /nats-server
      port: 4222
      user: 1000
      application:
        type: nats
        scheme: nats
        username: app
      parameters:
        ping_interval:
          type: string
          pattern: "[1-9][0-9]{0,2}[sm]"
          example: 10s
          restart: true
        ping_max:
          type: integer
          minimum: 1
          maximum: 100
          restart: true
        write_deadline:
          type: string
          pattern: "[1-9][0-9]{0,2}[sm]"
          example: 10s
          restart: true
        max_control_line:
          type: integer
          minimum: 1024
          maximum: 65536
          restart: true
        debug:
          type: boolean
          restart: true
        max_payload:
          type: integer
          minimum: 65536
          maximum: 8388608
          restart: true
        max_pending:
          type: integer
          minimum: 8388608
          maximum: 1073741824
          restart: true
        max_subscriptions:
          type: integer
          minimum: 0
          maximum: 100000000
          restart: true
        max_memory_store:
          type: integer
          minimum: 0
          maximum: 1099511627776
          restart: true
        max_file_store:
          type: integer
          minimum: 1048576
          maximum: 1125899906842624
          restart: true
        allow_lossy_moves:
          type: boolean
    leaf:
      driver: nats-leaf
      dependsOn: core
      command:
        - /nats-server
      port: 4222
      user: 1000
      parameters:
        ping_interval:
          type: string
          pattern: "[1-9][0-9]{0,2}[sm]"
          example: 10s
        ping_max:
          type: integer
          minimum: 1
          maximum: 100
        write_deadline:
          type: string
          pattern: "[1-9][0-9]{0,2}[sm]"
          example: 10s
        max_control_line:
          type: integer
          minimum: 1024
          maximum: 65536
        debug:
          type: boolean
        max_payload:
          type: integer
          minimum: 65536
          maximum: 8388608
          restart: true
        max_pending:
          type: integer
          minimum: 8388608
          maximum: 1073741824
          restart: true
        max_subscriptions:
          type: integer
          minimum: 0
          maximum: 100000000
          restart: true
        max_connections:
          type: integer
          minimum: 16
          maximum: 1000000
---
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: postgres
spec:
  defaultVersion: "15"
  versions:
    - version: "15.20"
      image: docker.io/library/postgres:15.20-bookworm
    - version: "18.6"
      image: docker.io/library/postgres:18.6-bookworm
  components:
    postgres:
      driver: postgres
      command:
        - postgres
      env:
        - name: PGHOST
          value: /run/baton
      port: 5432
      user: 999
      application:
        type: postgresql
        scheme: postgresql
        username: app
        database: app
      client:
        - /baton/lib/ld.so
        - --library-path
        - /baton/lib
        - /baton/node
        - --max-semi-space-size=1
        - --v8-pool-size=1
        - --no-opt
        - /baton/agent.cjs
        - client
        - PGPASSWORD
        - PGHOST=127.0.0.1
        - PGUSER=app
        - PGDATABASE=app
        - PSQL_HISTORY=/dev/null
        - psql
      parameters:
        max_connections:
          type: integer
          minimum: 10
          maximum: 262143
          restart: true
        max_locks_per_transaction:
          type: integer
          minimum: 10
          maximum: 2147483647
          restart: true
        max_prepared_transactions:
          type: integer
          minimum: 0
          maximum: 262143
          restart: true
        max_worker_processes:
          type: integer
          minimum: 0
          maximum: 262143
          restart: true
        max_files_per_process:
          type: integer
          minimum: 64
          maximum: 2147483647
          restart: true
        autovacuum_max_workers:
          type: integer
          minimum: 1
          maximum: 262143
          restart: true
        autovacuum_freeze_max_age:
          type: integer
          minimum: 100000
          maximum: 2000000000
          restart: true
        shared_buffers:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
          restart: true
        wal_buffers:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
          restart: true
        track_activity_query_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
          restart: true
        track_commit_timestamp:
          type: boolean
          restart: true
        work_mem:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        maintenance_work_mem:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        autovacuum_work_mem:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        temp_buffers:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        temp_file_limit:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        effective_cache_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        hash_mem_multiplier:
          type: number
          minimum: 1
          maximum: 1000
        archive_timeout:
          type: string
          pattern: "[1-9][0-9]* ?(s|min|h)?"
          example: 30s
        max_wal_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        min_wal_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        max_slot_wal_keep_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        wal_keep_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        wal_compression:
          type: string
          values:
            - "off"
            - "on"
            - pglz
            - lz4
            - zstd
        checkpoint_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        checkpoint_completion_target:
          type: number
          minimum: 0
          maximum: 1
        bgwriter_delay:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        bgwriter_lru_maxpages:
          type: integer
          minimum: 0
          maximum: 1073741823
        hot_standby_feedback:
          type: boolean
        max_standby_streaming_delay:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        random_page_cost:
          type: number
          minimum: 0
          maximum: 1000000
        seq_page_cost:
          type: number
          minimum: 0
          maximum: 1000000
        effective_io_concurrency:
          type: integer
          minimum: 0
          maximum: 1000
        maintenance_io_concurrency:
          type: integer
          minimum: 0
          maximum: 1000
        default_statistics_target:
          type: integer
          minimum: 1
          maximum: 10000
        max_parallel_workers:
          type: integer
          minimum: 0
          maximum: 1024
        max_parallel_workers_per_gather:
          type: integer
          minimum: 0
          maximum: 1024
        max_parallel_maintenance_workers:
          type: integer
          minimum: 0
          maximum: 1024
        jit:
          type: boolean
        autovacuum:
          type: boolean
        autovacuum_naptime:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        autovacuum_vacuum_cost_delay:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        autovacuum_vacuum_cost_limit:
          type: integer
          minimum: -1
          maximum: 10000
        autovacuum_vacuum_scale_factor:
          type: number
          minimum: 0
          maximum: 100
        autovacuum_vacuum_threshold:
          type: integer
          minimum: 0
          maximum: 2147483647
        autovacuum_analyze_scale_factor:
          type: number
          minimum: 0
          maximum: 100
        autovacuum_analyze_threshold:
          type: integer
          minimum: 0
          maximum: 2147483647
        statement_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        lock_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        deadlock_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        idle_in_transaction_session_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        idle_session_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        tcp_keepalives_idle:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        tcp_keepalives_interval:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        tcp_keepalives_count:
          type: integer
          minimum: 0
          maximum: 2147483647
        default_transaction_isolation:
          type: string
          values:
            - read committed
            - repeatable read
            - serializable
        timezone:
          type: string
        datestyle:
          type: string
        log_line_prefix:
          type: string
        log_timezone:
          type: string
        log_statement:
          type: string
          values:
            - none
            - ddl
            - mod
            - all
        log_min_duration_statement:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        log_autovacuum_min_duration:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        log_temp_files:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        log_checkpoints:
          type: boolean
        log_connections:
          type: boolean
        log_disconnections:
          type: boolean
        log_lock_waits:
          type: boolean
        track_io_timing:
          type: boolean
        track_functions:
          type: string
          values:
            - none
            - pl
            - all
        autovacuum_worker_slots:
          type: integer
          minimum: 1
          maximum: 262143
          restart: true
        autovacuum_vacuum_max_threshold:
          type: integer
          minimum: -1
          maximum: 2147483647
        io_workers:
          type: integer
          minimum: 1
          maximum: 32
        io_combine_limit:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
      extensions:
        - btree_gin
        - btree_gist
        - citext
        - cube
        - fuzzystrmatch
        - hstore
        - intarray
        - isn
        - ltree
        - pg_stat_statements
        - pg_trgm
        - pgcrypto
        - tablefunc
        - unaccent
        - uuid-ossp
      grantableRoles:
        - pg_monitor
        - pg_read_all_data
---
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: valkey
spec:
  defaultVersion: "9"
  versions:
    - version: 9.0.3
      image: docker.io/valkey/valkey:9.0.3
    - version: 9.1.0
      image: docker.io/valkey/valkey:9.1.0
  components:
    valkey:
      driver: valkey
      command:
        - valkey-server
      env:
        - name: PATH
          value: /run/baton/bin:/usr/local/bin:/usr/bin:/bin
      port: 6379
      user: 999
      application:
        type: redis
        scheme: redis
        username: default
      client:
        - /baton/lib/ld.so
        - --library-path
        - /baton/lib
        - /baton/node
        - --max-semi-space-size=1
        - --v8-pool-size=1
        - --no-opt
        - /baton/agent.cjs
        - client
        - VALKEYCLI_AUTH
        - /usr/local/bin/valkey-cli
        - -s
        - /run/baton/valkey.sock
      parameters:
        io-threads:
          type: integer
          minimum: 1
          maximum: 128
          restart: true
        tcp-backlog:
          type: integer
          minimum: 0
          maximum: 2147483647
          restart: true
        maxmemory:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        maxmemory-policy:
          type: string
          values:
            - noeviction
            - allkeys-lru
            - allkeys-lfu
            - allkeys-random
            - volatile-lru
            - volatile-lfu
            - volatile-random
            - volatile-ttl
        maxmemory-samples:
          type: integer
          minimum: 1
          maximum: 64
        maxmemory-eviction-tenacity:
          type: integer
          minimum: 0
          maximum: 100
        maxmemory-clients:
          type: string
          pattern: "[0-9]+(%|[kKmMgG]?[bB]?)"
          example: 10%
        lfu-decay-time:
          type: integer
          minimum: 0
          maximum: 2147483647
        lfu-log-factor:
          type: integer
          minimum: 0
          maximum: 2147483647
        active-expire-effort:
          type: integer
          minimum: 1
          maximum: 10
        activedefrag:
          type: boolean
        lazyfree-lazy-eviction:
          type: boolean
        lazyfree-lazy-expire:
          type: boolean
        lazyfree-lazy-server-del:
          type: boolean
        lazyfree-lazy-user-del:
          type: boolean
        lazyfree-lazy-user-flush:
          type: boolean
        appendfsync:
          type: string
          values:
            - everysec
            - always
        auto-aof-rewrite-min-size:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        auto-aof-rewrite-percentage:
          type: integer
          minimum: 0
          maximum: 2147483647
        repl-backlog-size:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        maxclients:
          type: integer
          minimum: 64
          maximum: 2147483647
        timeout:
          type: integer
          minimum: 0
          maximum: 2147483647
        tcp-keepalive:
          type: integer
          minimum: 0
          maximum: 2147483647
        client-query-buffer-limit:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        client-output-buffer-limit:
          type: string
          pattern: ((normal|replica|pubsub)( [0-9]+[kmg]?b?){2} [0-9]+( |$))+
          example: replica 1gb 256mb 60
        proto-max-bulk-len:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        busy-reply-threshold:
          type: integer
          minimum: 0
          maximum: 2147483647
        tracking-table-max-keys:
          type: integer
          minimum: 0
          maximum: 2147483647
        notify-keyspace-events:
          type: string
          pattern: "[KEg$lshzxetdmnA]*"
          example: Ex
        hash-max-listpack-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        hash-max-listpack-value:
          type: integer
          minimum: 0
          maximum: 2147483647
        list-max-listpack-size:
          type: integer
          minimum: -5
          maximum: 2147483647
        list-compress-depth:
          type: integer
          minimum: 0
          maximum: 2147483647
        set-max-intset-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        set-max-listpack-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        set-max-listpack-value:
          type: integer
          minimum: 0
          maximum: 2147483647
        zset-max-listpack-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        zset-max-listpack-value:
          type: integer
          minimum: 0
          maximum: 2147483647
        stream-node-max-bytes:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        stream-node-max-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        hll-sparse-max-bytes:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        loglevel:
          type: string
          values:
            - debug
            - verbose
            - notice
            - warning
        latency-monitor-threshold:
          type: integer
          minimum: 0
          maximum: 2147483647
        commandlog-execution-slower-than:
          type: integer
          minimum: -1
          maximum: 2147483647
        commandlog-slow-execution-max-len:
          type: integer
          minimum: 0
          maximum: 2147483647
