export const engineAmong = <T extends { name: string }>(containers: T[] | undefined): T | undefined =>
  containers?.find(({ name }) => name === 'engine');
