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
                components:
                  type: object
                  maxProperties: 8
                  x-kubernetes-validations:
                    - rule: self.all(name, name.matches('^[a-z][a-z0-9]{0,13}$'))
                      message: a component's name is a letter and up to 13 more letters or digits, with no '-'
                    - rule: size(self) > 0
                      message: declare at least one component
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
