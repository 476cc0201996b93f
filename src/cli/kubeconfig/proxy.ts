import type { Agent, AgentOptions } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { CliError } from '../errors.ts';

export const bareHost = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** As for kubectl: loopback is never proxied, and NO_PROXY lists domains, addresses and ranges. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const proxy = server.protocol === 'https:' ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  const exceptions = ['localhost', '127.0.0.0/8', '::1', ...(env.NO_PROXY || env.no_proxy || '').split(',')];
  if (!proxy || exceptions.some((entry) => covers(entry.trim().toLowerCase(), server))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function covers(entry: string, server: URL): boolean {
  const host = bareHost(server);
  const [address = '', bits] = entry.split('/');
  const family = isIP(address);
  if (family !== 0 && bits !== undefined) {
    const type = family === 4 ? 'ipv4' : 'ipv6';
    const range = new BlockList();
    if (/^\d+$/.test(bits) && Number(bits) <= (family === 4 ? 32 : 128)) range.addSubnet(address, Number(bits), type);
    return range.check(host, type);
  }
  const port = server.port || (server.protocol === 'https:' ? '443' : '80');
  const domain = entry.replace(/^\*\./, '.');
  const suffix = domain.startsWith('.') ? domain : `.${domain}`;
  return entry === '*' || [host, `${server.hostname}:${port}`].some((name) => name === domain || name.endsWith(suffix));
}

export async function poolsThrough(proxy: string): Promise<(options: AgentOptions) => Agent> {
  const scheme = URL.canParse(proxy) ? new URL(proxy).protocol : undefined;
  if (scheme === 'socks5:' || scheme === 'socks5h:') {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // kubectl has the proxy resolve the server's name under either scheme.
    return (options) => new SocksProxyAgent(proxy.replace(/^socks5:/i, 'socks5h:'), options);
  }
  // The address is not quoted, since it may hold a password.
  if (scheme !== 'http:' && scheme !== 'https:')
    throw new CliError("the proxy's URL must begin with http://, https:// or socks5://");
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return (options) => new HttpsProxyAgent(proxy, options);
}
