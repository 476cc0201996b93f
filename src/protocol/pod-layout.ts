/** What the operator puts into a member's pod, and the agent finds there. */

export const CONTROL_PORT = 7471;
export const STATUS_PORT = 7472;
export const READY_PATH = '/ready';

export const PATH = {
  data: '/data',
  /** The agent's own folder on the first claim. */
  state: '/data/.baton',
  /** The agent, its Node and its init, copied from the operator's image. */
  programs: '/baton',
  /** In memory, so that a full disk cannot block a change of configuration. */
  run: '/run/baton',
  /** The keyring as the kubelet mounts it, a minute behind its Secret, and the agent's copy, which engines use. */
  mountedKeyring: '/etc/baton/keyring',
  keyring: '/run/baton/keyring',
  /** The Secret that the MemberSet names, with a file for each key. */
  credentials: '/etc/baton/credentials',
} as const;

export const POD_DIRECTORIES = {
  runDirectory: PATH.run,
  keyringDirectory: PATH.keyring,
  credentialsDirectory: PATH.credentials,
};

/** Node runs through its own loader, so the engine's image needs no C library that suits it. */
const LOADER = [`${PATH.programs}/lib/ld.so`, '--library-path', `${PATH.programs}/lib`];

/** It reaps orphans, and passes signals on to the command that follows. */
export const INIT_COMMAND = [...LOADER, `${PATH.programs}/init`, '--'];

export const NODE_COMMAND = [...LOADER, `${PATH.programs}/node`];

/** All three flags save memory. The agent has no hot loop to optimise. */
export const AGENT_COMMAND = [
  ...NODE_COMMAND,
  '--max-semi-space-size=1',
  '--v8-pool-size=1',
  '--no-opt',
  `${PATH.programs}/agent.cjs`,
];

/** It moves data between the engine and a bucket. It collects its own garbage, which is mostly buffers. */
export const COURIER_COMMAND = [
  ...NODE_COMMAND,
  '--max-semi-space-size=1',
  '--v8-pool-size=1',
  '--no-opt',
  '--expose-gc',
  `${PATH.programs}/courier.cjs`,
];

/** Runs a command with the application's password in that variable. NAME=VALUE may come before the command. */
export const withPasswordIn = (variable: string): string[] => [...AGENT_COMMAND, 'client', variable];

/** Where the container of an action's own image listens. It runs `agent serve-actions SOCKET`. */
export const actionSocket = (imageDigest: string): string => `${PATH.run}/actions-${imageDigest}.sock`;

/** All that a pod has of its set's keyring. */
export const KEYRING_FILE = {
  /** Two authorities while one succeeds the other. */
  authority: 'ca.crt',
  certificate: 'tls.crt',
  key: 'tls.key',
  /** What clients see, and the authorities that it may be from. */
  servingAuthority: 'serving-ca.crt',
  servingCertificate: 'serving.crt',
  servingKey: 'serving.key',
  /** Never renewed. Drivers derive from it the secrets that members share. */
  secret: 'shared.key',
  /** Rises with every change. */
  serial: 'serial',
} as const;

/** The common names of a set's two certificates. Only the operator's may give orders. */
export const OPERATOR_IDENTITY = 'baton-operator';
export const MEMBER_IDENTITY = 'baton-member';

export const ENV = {
  member: 'BATON_MEMBER',
  /** A member's host is its name, a dot and this. */
  domain: 'BATON_DOMAIN',
  /** The same for the members of the set that this one depends on. It also resolves to all of them. */
  parentDomain: 'BATON_PARENT_DOMAIN',
  address: 'BATON_ADDRESS',
  podUid: 'BATON_POD_UID',
  driver: 'BATON_DRIVER',
  port: 'BATON_PORT',
  tlsMode: 'BATON_TLS_MODE',
  dataDirectory: 'BATON_DATA_DIRECTORY',
  /** The claim that holds its data, if it has one. */
  claim: 'BATON_CLAIM',
  /** Set on a claim that Baton did not make: where the data was found, from its root. */
  adopted: 'BATON_ADOPTED',
  startupParameters: 'BATON_STARTUP_PARAMETERS',
  /** The images that this pod can run actions in, separated by spaces. */
  actionImages: 'BATON_ACTION_IMAGES',
} as const;

/** How long a leader whose pod is being deleted keeps serving while it waits for a handover. */
export const HANDOVER_ON_EXIT_MS = 20_000;
/** How long a member whose pod is being deleted may go on draining. */
export const DRAIN_ON_EXIT_MS = 45_000;
export const TERMINATION_GRACE_SECONDS = 60;
