apiVersion: v2
name: baton
description: A Kubernetes operator for replicated stateful systems
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.31.0-0'
