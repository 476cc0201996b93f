import { expect, it } from 'vitest';
import { isRelease, parsePackages } from './debian-index.ts';

it('keeps only the shared libraries among the dependencies', () => {
  const text = `Package: server
Version: 1:2.0-1
Pre-Depends: libc6 (>= 2.34)
Depends: debconf | debconf-2.0, libssl3:any | libssl1, libjson-perl, zlib1g (>= 1:1.1.4)
Recommends: libextra1

`;
  expect(parsePackages(text)).toEqual([
    { name: 'server', version: '1:2.0-1', libraries: ['libc6', 'libssl3', 'zlib1g'] },
  ]);
});

it.each([
  ['15.20-0+deb12u1', '15.20', true],
  ['15.20-0+deb12u1', '15', true],
  ['15.20-0+deb12u1', '15.2', false],
  ['5:7.0.15-1', '7.0', true],
  ['1.34.3', '1.34.3', true],
  ['', '1.6', false],
])('judges whether "%s" is release %s', (version, upstream, expected) => {
  expect(isRelease(version, upstream)).toBe(expected);
});
