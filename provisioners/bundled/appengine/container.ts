// The parts of a manifest that describe the container: ports, volumes, command and probes.
import { type Fields, isScalar, type Mapping } from '../../../sdk/flow/index.js';
import { objectName } from '../../../sdk/names.js';
import { type Mount, type Port, readSize } from '../workload.js';

const DEFAULT_SIZE = '1Gi';
const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'];
const TIMINGS = ['initialDelaySeconds', 'periodSeconds', 'timeoutSeconds', 'successThreshold', 'failureThreshold'];
const HANDLERS = ['httpGet', 'tcpSocket', 'exec', 'grpc'];
const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/gs;
const WORD = new RegExp(`(?:${QUOTED.source}|[^\\s"'\\\\])+`, 'gs');

export function readPorts(spec: Fields): Port[] {
  const ports: Port[] = [];
  for (const fields of spec.mappings('ports', 'port')) {
    fields.knows(['name', 'port', 'protocol']);
    const port = fields.integer('port', 1, 65535) ?? fields.refuse('port', 'is required');
    const protocol = readProtocol(fields);
    if (ports.some((other) => other.port === port && other.protocol === protocol)) {
      fields.warn(`${fields.path} repeats port ${port}, and is ignored.`);
      continue;
    }
    const name = fields.has('name') ? objectName(fields.requiredText('name')) : undefined;
    const isFree = name && !ports.some((other) => other.name === name);
    ports.push({ name: isFree ? name : objectName(protocol, String(port)), port, protocol });
  }
  return ports;
}

function readProtocol(port: Fields): string {
  const protocol = port.text('protocol')?.toUpperCase() ?? 'TCP';
  if (['TCP', 'UDP', 'SCTP'].includes(protocol)) return protocol;
  port.warn(`${port.pathOf('protocol')} "${port.text('protocol')}" is read as TCP.`);
  return 'TCP';
}

export function readMounts(spec: Fields): Mount[] {
  const mounts: Mount[] = [];
  for (const volume of spec.mappings('volumes')) {
    const mountPath = volume.knows(['name', 'size', 'mountPath', 'subPath']).requiredText('mountPath');
    if (mounts.some((other) => other.mountPath === mountPath)) {
      volume.warn(`${volume.path} is ignored, because an earlier volume is mounted at ${mountPath}.`);
      continue;
    }
    const name = volume.text('name') ?? objectName(mountPath);
    const size = readSize(volume, 'size') ?? mounts.find((other) => other.name === name)?.size ?? DEFAULT_SIZE;
    mounts.push({ name, size, mountPath, subPath: volume.text('subPath') });
  }
  return mounts;
}

/** A list, or one text that is split at spaces outside quotes. No shell sees it. */
export function readWords(spec: Fields, key: string): string[] | undefined {
  if (!spec.has(key)) return undefined;
  if (!isScalar(spec.get(key))) return spec.texts(key);
  const text = spec.requiredText(key);
  if (text.replace(WORD, '').trim()) spec.refuse(key, 'has a quote that is not closed. Write it as a list of words');
  return (text.match(WORD) ?? []).map((word) =>
    word.replace(
      QUOTED,
      (_, double?: string, single?: string, escaped?: string) =>
        double?.replace(/\\(["\\])/g, '$1') ?? single ?? escaped ?? '',
    ),
  );
}

/** The original never read probes, so published ones are untried. One that cannot be used does not stop an install. */
export function readProbes(spec: Fields): Mapping {
  const probes: Mapping = {};
  for (const group of spec.mappings('probes')) {
    for (const kind of PROBES.filter((kind) => group.has(kind))) {
      try {
        probes[kind] = readProbe(group.mapping(kind), kind);
      } catch (error) {
        spec.warn(`${(error as Error).message} The probe is left out.`);
      }
    }
    group.knows(PROBES);
  }
  return probes;
}

function readProbe(probe: Fields, kind: string): Mapping {
  probe.knows([...TIMINGS, ...HANDLERS]);
  const [handler, second] = HANDLERS.filter((key) => probe.has(key));
  if (!handler || second) throw new Error(`${probe.path} needs exactly one of ${HANDLERS.join(', ')}.`);
  const most = (key: string): number => (key === 'successThreshold' && kind !== 'readinessProbe' ? 1 : 2 ** 31 - 1);
  const timings = TIMINGS.map((key) => [key, probe.integer(key, 0, most(key))] as const);
  return { ...Object.fromEntries(timings), [handler]: readHandler(probe.mapping(handler), handler) };
}

function readHandler(fields: Fields, handler: string): Mapping {
  if (handler === 'exec') {
    return { command: readWords(fields.knows(['command']), 'command') ?? fields.refuse('command', 'is required') };
  }
  const written = fields.requiredText('port');
  const port = /^[a-z]/.test(written) && handler !== 'grpc' ? written : fields.integer('port', 1, 65535);
  if (handler === 'grpc') return { port, service: fields.knows(['port', 'service']).text('service') };
  if (handler === 'tcpSocket') return { port, host: fields.knows(['port', 'host']).text('host') };
  fields.knows(['port', 'host', 'path', 'scheme', 'httpHeaders']);
  const httpHeaders = fields
    .mappings('httpHeaders')
    .map((header) => ({ name: header.requiredText('name'), value: header.text('value') ?? '' }));
  const scheme = fields.text('scheme')?.toUpperCase();
  return { port, host: fields.text('host'), path: fields.text('path'), scheme, httpHeaders };
}
