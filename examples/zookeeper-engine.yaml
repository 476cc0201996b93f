# ZooKeeper under the command driver. docs/engines/zookeeper.md explains it.
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: zookeeper
spec:
  defaultVersion: '3.8'
  versions:
    # Debian's zookeeper package and a JRE. The lab builds this image; anywhere else, name your own.
    - { version: 3.8.0, image: 'baton.local/zookeeper:3.8.0' }
  components:
    zookeeper:
      port: 2181
      user: 1000
      # A JVM sizes its threads and buffers once.
      sizedAtStart: [cpu, memory]
      env:
        # Debian's jar does not name netty-codec, without which the first TLS connection silently ends the election port.
        - name: CLASSPATH
          value: /usr/share/java/zookeeper.jar:/usr/share/java/netty-codec.jar:/usr/share/java/slf4j-simple.jar
        # A member's address changes with its pod, so no name is cached.
        - name: JVM_FLAGS
          value: >-
            -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError -Xms16m
            -Dsun.net.inetaddr.ttl=0 -Dsun.net.inetaddr.negative.ttl=0

      client:
        - bash
        - -c
        - >-
          exec java $JVM_FLAGS -Xmx32m -Dorg.slf4j.simpleLogger.defaultLogLevel=off
          org.apache.zookeeper.ZooKeeperMain -server "127.0.0.1:$BATON_PORT" "$@"
        - zkCli

      roles:
        - { name: leader, leader: true }
        # A follower passes writes on to the leader.
        - { name: follower, access: ReadWrite }
        - { name: observer, voter: false, access: None }

      parameters:
        heapMegabytes: { type: integer, restart: true, minimum: 32, maximum: 65536 }
        tickTime: { type: integer, restart: true, minimum: 100, maximum: 10000 }
        initLimit: { type: integer, restart: true, minimum: 2, maximum: 10000 }
        syncLimit: { type: integer, restart: true, minimum: 2, maximum: 1000 }
        maxSessionTimeout: { type: integer, restart: true, minimum: 20000, maximum: 3600000 }
        maxClientCnxns: { type: integer, restart: true, minimum: 0, maximum: 100000 }
        snapCount: { type: integer, restart: true, minimum: 100, maximum: 10000000 }
        autopurge.snapRetainCount: { type: integer, restart: true, minimum: 3, maximum: 1000 }

      command:
        - bash
        - -ec
        - |
          set -o pipefail
          umask 077
          cd "$BATON_DATA_DIRECTORY"
          id=$((BATON_ORDINAL + 1))
          echo "$id" > myid

          # ZooKeeper stores its members in a file that zoo.cfg names, and cannot start from one that leaves it out.
          members=$(sed -n 's/^dynamicConfigFile=//p' zoo.cfg 2> /dev/null || true)
          if ! grep -qs "^server\.$id=" "$members"; then
            # A newcomer calls itself an observer, so that it cannot vote before it has heard who the members are.
            if [[ $BATON_JOINING == false && $members != *.dynamic.* ]]
            then names=$BATON_FOUNDERS own=participant
            else names=$BATON_MEMBERS own=observer
            fi
            members=$PWD/first-members
            for name in $names; do
              [[ $name == "$BATON_MEMBER" ]] && kind=$own || kind=participant
              echo "server.$((${name##*-} + 1))=$name.$BATON_DOMAIN:2888:3888:$kind;$BATON_PORT"
            done > "$members.new"
            sync "$members.new" && mv "$members.new" "$members"
          fi

          # Only the superuser may reconfigure. Its password is new at each start, and never leaves the pod.
          secret=$(head -c 24 /dev/urandom | basenc --base16)
          echo "$secret" > "$BATON_RUN_DIRECTORY/superuser"
          digest=$(printf 'super:%s' "$secret" | sha1sum | head -c 40 | tr a-f A-F | basenc -d --base16 | base64)
          cat "$BATON_KEYRING_DIRECTORY"/tls.{key,crt} > "$BATON_RUN_DIRECTORY/member.pem"

          # Of two lines with the same name, the later counts.
          cat - "$BATON_PARAMETERS_FILE" > zoo.cfg.new << END
          dataDir=$PWD
          dynamicConfigFile=$members
          reconfigEnabled=true
          standaloneEnabled=false
          quorumListenOnAllIPs=true
          DigestAuthenticationProvider.superDigest=super:$digest
          sslQuorum=true
          ssl.quorum.keyStore.location=$BATON_RUN_DIRECTORY/member.pem
          ssl.quorum.trustStore.location=$BATON_KEYRING_DIRECTORY/ca.crt
          ssl.quorum.keyStore.type=PEM
          ssl.quorum.trustStore.type=PEM
          ssl.quorum.hostnameVerification=false
          admin.enableServer=false
          4lw.commands.whitelist=srvr,conf,ruok,mntr
          cnxTimeout=1000
          fastleader.maxNotificationInterval=1000
          preAllocSize=8192
          autopurge.purgeInterval=1
          heapMegabytes=256
          tickTime=500
          initLimit=60
          syncLimit=10
          maxSessionTimeout=40000
          END
          sync zoo.cfg.new && mv zoo.cfg.new zoo.cfg

          # ZooKeeper would log two lines for each probe.
          exec java $JVM_FLAGS "-Xmx$(sed -n 's/^heapMegabytes=//p' zoo.cfg | tail -n 1)m" \
            -Dzookeeper.jmx.log4j.disable=true -Dorg.slf4j.simpleLogger.showDateTime=true \
            -Dorg.slf4j.simpleLogger.log.org.apache.zookeeper.server.NIOServerCnxn=error \
            org.apache.zookeeper.server.quorum.QuorumPeerMain "$PWD/zoo.cfg"

      # There is no logSync, since a member answers only once it has the leader's log, and no promote: a newcomer
      # follows without a vote until memberJoin gives it one. ZooKeeper has no way to pass the lead.
      actions:
        roleProbe:
          exec:
            command:
              - bash
              - -ec
              - |
                ask() { exec 3<> "/dev/tcp/127.0.0.1/$BATON_PORT"; printf "$1" >&3; IFS= read -rd '' answer <&3 || true; }
                ask srvr
                [[ $answer =~ Mode:\ ([a-z]+) ]] || { echo "$answer"; exit 1; }
                role=${BASH_REMATCH[1]}
                # A member with no vote calls itself a follower too.
                ask conf
                [[ $answer == *membership:* ]] || { echo "$answer"; exit 1; }
                [[ $answer == *"=$BATON_HOST:2888:3888:participant"* ]] || role=observer
                echo "$role $(< "$BATON_DATA_DIRECTORY/version-2/currentEpoch")"
        memberList:
          exec:
            command:
              - bash
              - -ec
              - |
                exec 3<> "/dev/tcp/127.0.0.1/$BATON_PORT"
                printf conf >&3
                sed -nE 's/^server\.[0-9]+=([^:]+):.*:participant.*/\1 voter/p; s/^server\.[0-9]+=([^:]+):.*:observer.*/\1 learner/p' <&3
        memberJoin:
          timeoutSeconds: 120
          exec:
            command:
              - bash
              - -ec
              - &reconfigure |
                id=$((BATON_TARGET_ORDINAL + 1))
                change="-remove $id"
                if [[ $0 == join ]]; then
                  change="-add server.$id=$BATON_TARGET_HOST:2888:3888:participant;$BATON_PORT"
                  # A voter that is still copying would count against the majority.
                  echo "waiting for $BATON_TARGET to follow"
                  follows='exec 3<> "/dev/tcp/$BATON_TARGET_HOST/$BATON_PORT"; printf srvr >&3; grep -q "^Mode: follower" <&3'
                  until timeout --foreground 2 bash -ec "$follows" 2> /dev/null; do sleep 0.2; done
                fi
                verdict=$(printf 'addauth digest super:%s\nreconfig %s\n' "$(< "$BATON_RUN_DIRECTORY/superuser")" "$change" |
                  java $JVM_FLAGS -Xmx32m -Dorg.slf4j.simpleLogger.defaultLogLevel=off \
                    org.apache.zookeeper.ZooKeeperMain -server "127.0.0.1:$BATON_PORT" 2>&1) || true
                # The client may echo what it was told.
                grep -vE 'addauth|^(Connecting|Welcome|JLine|WATCHER|WatchedEvent|server\.|\[zk:)' <<< "$verdict"
                # Removing the leader ends every connection before the answer. Baton goes by memberList anyway.
                [[ $verdict == *'Committed new configuration'* || ($0 == leave && $verdict == *ConnectionLoss*) ]]
              - join
        memberLeave:
          exec:
            command: [bash, -ec, *reconfigure, leave]
