# The least that can be backed up: each member keeps one file.
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: notebook
spec:
  defaultVersion: '1'
  versions: [{ version: '1', image: 'docker.io/valkey/valkey:9.1.0' }]
  components:
    notes:
      command: [valkey-server, --save, '']
      port: 6379
      user: 999
      actions:
        backup:
          exec: { command: [cat, $(BATON_DATA_DIRECTORY)/note] }
        restore:
          exec: { command: [sh, -c, 'cat > "$BATON_DATA_DIRECTORY/note"'] }
