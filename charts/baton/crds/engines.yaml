# Written by `npm run generate`. Edit the TypeScript under src/.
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
