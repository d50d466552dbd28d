import { Fields, isMapping, isScalar, type Mapping, UNSET } from './fields.js';

/** `configs` or `secrets` as a mapping. Older manifests list `{KEY: value}`, `{name, value}` or `KEY=value`. */
export function variablesIn(spec: Fields, key: string): Mapping {
  const entries = spec.list(key).flatMap((item): [string, unknown][] => {
    const [, name, value] = (typeof item === 'string' && /^([^=]+)=(.*)$/s.exec(item)) || [];
    if (name) return [[name, value]];
    if (!isMapping(item)) return spec.refuse(key, 'must be a mapping of names to values');
    const isPair = Array.isArray(spec.get(key)) && isScalar(item.name) && Object.keys(item).length > 1;
    if (!isPair) return Object.entries(item);
    const pair = new Fields(item, spec.pathOf(`${key}.${String(item.name)}`), spec.warn);
    pair.knows(['name', 'env', 'value', 'generate']);
    return [[pair.text('env') ?? pair.requiredText('name'), item.generate ? { generate: item.generate } : item.value]];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== UNSET));
}
