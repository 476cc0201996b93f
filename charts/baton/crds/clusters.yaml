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
          description: "One database or broker: an engine, a version and its components."
          required:
            - spec
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 40
              message: "metadata.name is too long for the Services named after it: give the Cluster a name of at most 40 characters"
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
              message: "metadata.name becomes part of Service names: start it with a letter, and use only a-z, 0-9 and '-'"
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
                        minimum: 1
                        maximum: 15
                        description: How many members to run. The default is 3.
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
                      resources:
                        description: For the engine and its agent together.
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
                      durability:
                        description: The default is Preferred for two members, and otherwise Required.
                        type: string
                        enum:
                          - Required
                          - Preferred
                          - Async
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
                        properties:
                          strategy:
                            description: Serial, the default, replaces one member at a time.
                            type: string
                            enum:
                              - Serial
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
                restartedAt:
                  type: string
                  maxLength: 64
                  description: Any change of this text restarts every member once.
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
                    - Deleting
                observedGeneration:
                  type: integer
                  format: int64
                message:
                  description: What Baton is doing or waiting for, if anything.
                  type: string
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
                      additionalProperties:
                        type: object
                        required:
                          - driver
                          - command
                          - port
                          - user
                          - application
                        properties:
                          driver:
                            type: string
                            enum:
                              - postgres
                            description: The built-in driver that the agent runs the engine with.
                          command:
                            minItems: 1
                            maxItems: 64
                            type: array
                            description: The engine's command, which the agent runs.
                            items:
                              type: string
                              maxLength: 4096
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
                          user:
                            type: integer
                            minimum: 1
                            maximum: 2147483647
                            description: The uid and gid that the image runs the engine as.
                          application:
                            type: object
                            required:
                              - type
                              - scheme
                              - username
                            description: What the application's Secret holds beside the password and the address.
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
                highestVersionRun:
                  description: Downgrades are judged against this.
                  type: string
                  maxLength: 32
                  pattern: ^[0-9]+(\.[0-9]+){0,3}$
                components:
                  type: object
                  additionalProperties:
                    type: object
                    required:
                      - members
                      - durability
                      - replicas
                      - readyReplicas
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
