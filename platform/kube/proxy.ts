// Which proxy leads to the API server, by kubectl's rules. npm's libraries for NO_PROXY know no address ranges, which is
// how clusters are usually listed there.
import { BlockList, isIP } from 'node:net';
import { UserError } from '../errors.js';

const NEVER_PROXIED = ['127.0.0.0/8', '::1'];

/** `configured` is the kubeconfig's `proxy-url`, to which NO_PROXY does not apply. */
export function proxyFor(server: URL, configured?: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  if (configured) return checked(configured, "The kubeconfig's proxy-url");
  const read = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const [variable, defaultPort] = server.protocol === 'https:' ? ['HTTPS_PROXY', '443'] : ['HTTP_PROXY', '80'];
  const [proxy, host] = [read(variable), server.hostname.replace(/^\[|\]$/g, '')];
  if (!proxy || host === 'localhost') return undefined;
  const exceptions = [...NEVER_PROXIED, ...read('NO_PROXY').toLowerCase().split(',')];
  if (exceptions.some((entry) => covers(entry.trim(), host, server.port || defaultPort))) return undefined;
  return checked(proxy.includes('://') ? proxy : `http://${proxy}`, variable);
}

/** The message leaves the URL out, since it may have a password. */
function checked(proxy: string, source: string): string {
  if (/^(https?|socks(4a?|5h?)?):\/\//.test(proxy) && URL.canParse(proxy)) return proxy;
  throw new UserError(`${source} is not a URL that begins with http://, https:// or socks5://.`);
}

/** `example.com` covers that name and those beneath it. `.example.com` and `*.example.com` cover only those beneath. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, bracketed, plain, onlyPort = port] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(entry) ?? [];
  const name = bracketed ?? plain ?? entry;
  if (!name || onlyPort !== port) return false;
  if (isIP(host)) return isInRange(host, name);
  return host === name || host.endsWith(`.${name.replace(/^\*?\./, '')}`);
}

/** `range` is one address, or a range in CIDR notation. */
function isInRange(address: string, range: string): boolean {
  const [family, width] = isIP(address) === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const [, base = range, bits = width] = /^(.+)\/(\d+)$/.exec(range) ?? [];
  if (isIP(base) !== isIP(address) || Number(bits) > width) return false;
  const list = new BlockList();
  list.addSubnet(base, Number(bits), family);
  return list.check(address, family);
}
