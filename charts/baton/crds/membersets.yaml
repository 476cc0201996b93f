# Written by `npm run generate`. Edit the TypeScript under src/.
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
        - name: Epoch
          type: integer
          jsonPath: .status.record.epoch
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
          properties:
            spec:
              type: object
              required:
                - driver
                - template
                - volumeClaimTemplates
                - port
              properties:
                driver:
                  type: string
                  enum:
                    - postgres
                  description: The built-in driver that the agent runs the engine with.
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: "driver cannot change: create another MemberSet"
                replicas:
                  type: integer
                  minimum: 1
                  maximum: 15
                  description: How many members to run. The default is 3.
                template:
                  type: object
                  required:
                    - spec
                  description: The pod of each member, before the agent is added.
                  properties:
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
                volumeClaimTemplates:
                  minItems: 1
                  maxItems: 1
                  type: array
                  description: The data volume, mounted at /data.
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
                            enum:
                              - data
                      spec:
                        type: object
                        description: The claim of each member. Its size is a minimum, and can grow.
                        x-kubernetes-preserve-unknown-fields: true
                port:
                  type: integer
                  minimum: 1
                  maximum: 65535
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: "port cannot change: create another MemberSet"
                  description: The port that clients and members reach the engine on.
                parameters:
                  description: Engine parameters that are applied without a restart.
                  type: object
                  maxProperties: 256
                  additionalProperties:
                    type: string
                    maxLength: 4096
                credentials:
                  description: A Secret of Baton's with the password of the application's user.
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      minLength: 1
                      maxLength: 253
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
                record:
                  description: Who leads, and under which rule. It changes only by compare-and-swap.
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
                servedEpoch:
                  description: The last epoch whose leader was seen serving.
                  type: integer
                  format: int64
                hasBeenReady:
                  description: Whether its creation is over.
                  type: boolean
                replacing:
                  description: The healthy member that the rollout has set out to replace.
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
