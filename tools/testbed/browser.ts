import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { chromium } from 'playwright-core';
import { debianRoot } from '../lab/programs/debian.ts';

const PACKAGES = { 'chromium-headless-shell': null, 'chromium-common': null, 'fonts-dejavu-core': null };
/** These are loaded only for a GPU. */
const UNUSED = ['libgl1-mesa-dri', 'libllvm15'];

/** Debian's Chromium, from the lab's cache. It can look up no name. */
export async function openBrowser(): Promise<Browser> {
  const root = await debianRoot(PACKAGES, UNUSED);
  const fonts = join(root, 'fonts.conf');
  const families = { 'system-ui': 'DejaVu Sans', monospace: 'DejaVu Sans Mono' };
  const aliases = Object.entries(families).map(
    ([name, family]) => `<alias><family>${name}</family><prefer><family>${family}</family></prefer></alias>`,
  );
  const folders = `<dir>${root}/usr/share/fonts</dir><cachedir>${root}/font-cache</cachedir>`;
  writeFileSync(fonts, `<fontconfig>${folders}${aliases.join('')}</fontconfig>`);
  const libraries = ['lib/x86_64-linux-gnu', 'usr/lib/x86_64-linux-gnu', 'usr/lib/x86_64-linux-gnu/pulseaudio'];
  return chromium.launch({
    executablePath: join(root, 'usr/lib/chromium/chromium-headless-shell'),
    args: ['--disable-gpu', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    env: { LD_LIBRARY_PATH: libraries.map((folder) => join(root, folder)).join(':'), FONTCONFIG_FILE: fonts },
  });
}
