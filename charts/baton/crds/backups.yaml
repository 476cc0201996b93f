# Written by `npm run generate`. Edit the TypeScript under src/.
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
