// Which Secrets a pod is given.
import type { PodSpec } from '../../api/objects.js';

export interface SecretUse {
  name: string;
  keys: string[];
  optional: boolean;
}

interface Reference {
  name?: string;
  key?: string;
  items?: { key: string }[];
  optional?: boolean;
}

export function secretUses(spec: PodSpec | undefined): SecretUse[] {
  const containers = [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])];
  const references: (Reference | undefined)[] = [
    ...containers.flatMap(({ env = [] }) => env.map(({ valueFrom }) => valueFrom?.secretKeyRef)),
    ...containers.flatMap(({ envFrom }) => (envFrom ?? []).map(({ secretRef }) => secretRef)),
    ...(spec?.volumes ?? []).flatMap(({ secret, projected }) => [
      secret && { ...secret, name: secret.secretName },
      ...(projected?.sources ?? []).map((source) => source.secret),
    ]),
  ];
  return references.flatMap((reference) => {
    const { name, key, items, optional } = reference ?? {};
    return name
      ? [{ name, keys: key ? [key] : (items ?? []).map((item) => item.key), optional: optional ?? false }]
      : [];
  });
}
