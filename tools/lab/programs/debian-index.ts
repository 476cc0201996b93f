export interface DebianPackage {
  name: string;
  version: string;
  /** The shared-library packages that it depends on. Of alternatives, the first. */
  libraries: string[];
}

/** Reads what `apt-cache show` prints, which lists each package's newest version first. */
export function parsePackages(text: string): DebianPackage[] {
  return text.split('\n\n').flatMap((stanza) => {
    const field = (name: string): string | undefined => new RegExp(`^${name}: (.*)$`, 'm').exec(stanza)?.[1];
    const [name, version] = [field('Package'), field('Version')];
    if (name === undefined || version === undefined) return [];
    const libraries = [field('Pre-Depends'), field('Depends')]
      .flatMap((list) => list?.split(',') ?? [])
      .map((dependency) => dependency.trim().replace(/[\s:].*/, ''))
      .filter((dependency) => /^(lib|zlib)/.test(dependency) && !dependency.endsWith('-perl'));
    return [{ name, version, libraries }];
  });
}

/** Whether a Debian version, such as `1:15.20-0+deb12u1`, packages the upstream version `15` or `15.20`. */
export function isRelease(debianVersion: string, upstream: string): boolean {
  const version = debianVersion.replace(/^\d+:/, '');
  return version.startsWith(upstream) && !/\d/.test(version.charAt(upstream.length));
}
