export function differenceOf(actual, fresh, path = ''): string | undefined {
  if (typeof actual !== 'object' || typeof fresh !== 'object') {
    return actual === fresh ? undefined : `${path} is ${JSON.stringify(actual)}, not ${JSON.stringify(fresh)}`;
  }
  return Object.keys({ ...actual, ...fresh })
    .map((key) => differenceOf(actual[key], fresh[key], `${path}/${key}`))
    .find(Boolean);
}
