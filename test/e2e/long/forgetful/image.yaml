name: baton.local/forgetful:1.6
packages:
  memcached: null
