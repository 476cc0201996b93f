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
