# Written by `npm run generate`. Edit the TypeScript under src/.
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
