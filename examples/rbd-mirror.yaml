apiVersion: baton.dev/v1alpha1
kind: RbdMirror
metadata:
  name: dr
spec:
  count: 2
  # With Rook, write ceph: { rookCluster: rook-ceph } and leave the image out.
  ceph: { secretName: ceph }
  image: quay.io/ceph/ceph:v16.2.15
