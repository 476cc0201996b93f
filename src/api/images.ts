/** The prefix comes before the whole name, host included. An image that is already on its host is left alone. */
export function withRegistry(image: string, registry: string | undefined): string {
  const [first = '', ...rest] = image.split('/');
  if (!registry || first === registry.split('/')[0]) return image;
  if (rest.length === 0) return `${registry}/docker.io/library/${image}`;
  return /[.:]|^localhost$/.test(first) ? `${registry}/${image}` : `${registry}/docker.io/${image}`;
}
