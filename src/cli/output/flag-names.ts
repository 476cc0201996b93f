/** The operator names a field where the user of a verb has a flag. */
export const withFlags = (message: string): string =>
  message.replaceAll('failover.acceptDataLoss', '--accept-data-loss');
